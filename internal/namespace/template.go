package namespace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/schemacheck"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// The CSV annotations that suggest a namespace.
const (
	NameKey     = "operatorframework.io/suggested-namespace"
	TemplateKey = "operatorframework.io/suggested-namespace-template"
)

// Suggestion is what a CSV says about its namespace.
type Suggestion struct {
	// NameAt and TemplateAt are the two annotations. Either may be missing.
	NameAt, TemplateAt source.Place
	// Template is the template if it takes effect, and Meant is as much of it as can be read, even if it does not.
	Template, Meant Object
	Defects         []Defect
}

// DefectKind says what is wrong with a template.
type DefectKind uint8

// The console drops a template with any defect but the last, for which the API server refuses the Namespace.
const (
	NotString DefectKind = iota
	NotJSON
	NotObject
	Nameless
	Refused
)

// Defect is one reason why a template does not take effect.
type Defect struct {
	Kind DefectKind
	At   source.Place
	// Reason continues "the namespace template".
	Reason string
	// TrailingCommas are all that stands between a NotJSON template and JSON, if that is so.
	TrailingCommas []source.Place
}

var checkSchema = schemacheck.Checker("namespace-template.schema.json")

// suggestionOf counts a template without a name if one of the targets would name it.
func suggestionOf(csv *bundle.CSV, targets []target.Target) Suggestion {
	s := Suggestion{NameAt: csv.AnnotationAt(NameKey), TemplateAt: csv.AnnotationAt(TemplateKey)}
	if !s.TemplateAt.Exists() {
		return s
	}
	s.readTemplate()
	if len(s.Defects) == 0 || s.lacksOnlyName() && s.PlainName() != "" && slices.ContainsFunc(targets, target.ConsoleNamesTemplate.On) {
		s.Template = s.Meant
	}
	return s
}

func (s *Suggestion) readTemplate() {
	if kind := s.TemplateAt.Kind(); kind != source.String && kind != source.Null {
		s.Meant, s.Defects = readObject(s.TemplateAt), []Defect{{Kind: NotString, At: s.TemplateAt, Reason: fmt.Sprintf("is %s, not a string that holds JSON", kind)}}
	} else if strings.TrimSpace(s.TemplateAt.Text()) == "" {
		s.Defects = []Defect{{Kind: NotJSON, At: s.TemplateAt.AtKey(), Reason: "is empty"}}
	} else if root, failure := s.TemplateAt.JSON(); failure != nil {
		s.Meant = readObject(s.TemplateAt.YAML())
		s.Defects = []Defect{{NotJSON, failure.At, "is not valid JSON: " + failure.Reason, failure.TrailingCommas}}
	} else {
		s.Meant = readObject(root)
		s.Defects = s.Meant.Defects()
	}
}

func (s *Suggestion) lacksOnlyName() bool {
	return len(s.Defects) == 1 && s.Defects[0].Kind == Nameless
}

// IsBroken reports whether there is a template that takes no effect.
func (s *Suggestion) IsBroken() bool { return s.TemplateAt.Exists() && !s.Template.Exists() }

// PlainName is the value of suggested-namespace, or empty if that is no valid name.
func (s *Suggestion) PlainName() string {
	if s.NameAt.Kind() != source.String || !IsName(s.NameAt.Text()) {
		return ""
	}
	return s.NameAt.Text()
}

// Name is the name that the console offers, or empty.
func (s *Suggestion) Name() string { return cmp.Or(s.Template.Name, s.PlainName()) }

// WinningNameAt is the place of Name.
func (s *Suggestion) WinningNameAt() source.Place {
	if s.Template.Name != "" {
		return s.Template.At.Key("metadata").Key("name")
	}
	return s.NameAt
}

// IsName reports whether a namespace can have that name.
func IsName(name string) bool { return len(content.IsDNS1123Label(name)) == 0 }

// NameRule says what IsName asks for.
const NameRule = "at most 63 lower-case letters, digits and '-', with no '-' at either end"

// Defects checks a parsed template. It leaves the values of Pod Security labels to Mislabels.
func (o Object) Defects() []Defect {
	if o.At.Kind() != source.Map {
		return []Defect{{Kind: NotObject, At: o.At, Reason: fmt.Sprintf("is %s, not a JSON object", o.At.Kind())}}
	}
	var defects []Defect
	for _, violation := range checkSchema(o.At) {
		defects = append(defects, defectOf(violation))
	}
	for _, entry := range o.Entries {
		if defect, isBad := entry.syntaxDefect(); isBad {
			defects = append(defects, defect)
		}
	}
	return slices.Concat(defects, finalizerDefects(o.At.Key("metadata").Key("finalizers")), finalizerDefects(o.At.Key("spec").Key("finalizers")))
}

func finalizerDefects(list source.Place) []Defect {
	standard := []string{string(corev1.FinalizerKubernetes), metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents}
	var defects []Defect
	has := map[string]bool{}
	for at := range list.Items() {
		name := at.Text()
		has[name] = true
		isQualified := strings.Contains(name, "/") && len(content.IsLabelKey(name)) == 0
		if at.Kind() == source.String && !isQualified && !slices.Contains(standard, name) {
			reason := fmt.Sprintf("has the finalizer %q, which is neither a standard one nor of the form example.com/name", name)
			defects = append(defects, Defect{Kind: Refused, At: at, Reason: reason})
		}
	}
	if list.Parent().Name == "metadata" && has[metav1.FinalizerOrphanDependents] && has[metav1.FinalizerDeleteDependents] {
		defects = append(defects, Defect{Kind: Refused, At: list, Reason: `has the finalizers "orphan" and "foregroundDeletion", which exclude each other`})
	}
	return defects
}

func defectOf(v schemacheck.Violation) Defect {
	at, holder := v.At, v.At.Parent().Name
	isName := at.Name == "name" && holder == "metadata"
	refused := func(format string, args ...any) Defect {
		return Defect{Kind: Refused, At: at, Reason: fmt.Sprintf(format, args...)}
	}
	switch {
	case v.Keyword == "required", isName && at.Kind() < source.List && at.Text() == "":
		return Defect{Kind: Nameless, At: at, Reason: "has no metadata.name"}
	case holder == "labels", holder == "annotations":
		return refused("gives %s %q %s, not a string", strings.TrimSuffix(holder, "s"), at.Name, at.Kind())
	case v.Keyword == "enum":
		return refused("has %s %s, not %q", at.Name, at.Node.AppendJSON(nil), TypeField[at.Name])
	case v.Keyword == "pattern":
		return refused("has the name %q, but a name is %s", at.Text(), NameRule)
	case v.Keyword == "maxLength":
		return refused("sets metadata.%s, which a new object must not have", at.Name)
	}
	return refused("has a bad %s: %s", cmp.Or(at.Name, "item in "+holder), v.Message)
}

// TypeField holds the two fields that make an object a Namespace.
var TypeField = map[string]string{"apiVersion": "v1", "kind": "Namespace"}

func (e Entry) syntaxDefect() (Defect, bool) {
	key := e.Name
	if e.Section == Annotation {
		key = strings.ToLower(key)
	}
	_, isPodSecurity := meantLabel(e.Name)
	if e.Section == Label && isPodSecurity {
		return Defect{}, false
	}
	if reasons := content.IsLabelKey(key); len(reasons) > 0 {
		return Defect{Kind: Refused, At: e.At.AtKey(), Reason: fmt.Sprintf("has the malformed %s key %q: %s", e.Section, e.Name, withoutExample(reasons[0]))}, true
	}
	if reasons := content.IsLabelValue(e.Value); e.Section == Label && e.At.Kind() == source.String && len(reasons) > 0 {
		return Defect{Kind: Refused, At: e.At, Reason: fmt.Sprintf("gives label %q the malformed value %q: %s", e.Name, e.Value, withoutExample(reasons[0]))}, true
	}
	return Defect{}, false
}

func withoutExample(reason string) string {
	reason, _, _ = strings.Cut(reason, " (e.g.")
	return reason
}
