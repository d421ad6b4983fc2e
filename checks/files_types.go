package checks

import (
	"fmt"
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/decode"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/source"
)

var fieldTypeInvalid = rule{
	id: "field-type-invalid", severity: Error, needs: needsSummary, fixable: true,
	summary: "A field has a value of the wrong type, such as a number where a string must be.",
	explain: `OLM decodes each manifest into its Go type by way of JSON, where ´8080´ is not ´"8080"´. The SDK turns such values into
strings, and so passes the bundle. Mind YAML's other spellings: ´yes´, ´no´, ´on´, ´off´, ´y´ and ´n´ are booleans to
Kubernetes, and ´1.20´ is the number 1.2.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			for _, mismatch := range object.Mismatches {
				if !isAnnotationValue(mismatch.At) {
					p.report(mismatchFinding(object, mismatch, fieldName(mismatch.At)))
				}
			}
		}
	},
}

var annotationNotString = rule{
	id: "annotation-not-string", severity: Error, needs: needsSummary, fixable: true,
	summary: "An annotation or label is a boolean, a number or a map instead of a string.",
	explain: `Annotations and labels are strings. In a manifest, an unquoted ´true´ or ´4.20´ keeps opm and OLM from decoding the
object. In ´metadata/annotations.yaml´ the value is turned into a string, but as YAML reads it: ´4.20´ becomes
´"4.2"´, and ´yes´ becomes ´"true"´. There it is an error if that changes one of the bundle's own settings, and
otherwise a warning. Quote the value.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			for _, mismatch := range object.Mismatches {
				at := mismatch.At
				isTemplate := at.Path() == "metadata.annotations."+namespace.TemplateKey && object.Kind == bundle.CSVKind
				if isAnnotationValue(at) && !isTemplate { // namespace-template-invalid has more to say.
					p.report(mismatchFinding(object, mismatch, fmt.Sprintf("%s %q", strings.TrimSuffix(at.Parent().Name, "s"), at.Name)))
				}
			}
		}
		for at := range p.Annotations.Entries() {
			if at.Kind() != source.String && at.Kind() != source.Null {
				p.report(unquotedBundleAnnotation(at))
			}
		}
	},
}

func isAnnotationValue(at source.Place) bool {
	holder := at.Parent()
	return (holder.Name == "annotations" || holder.Name == "labels") && holder.Parent().Name == "metadata" && at.Index < 0
}

// fieldName is the last two steps of a place's path, such as env[PORT].value.
func fieldName(at source.Place) string {
	above := at.Parent()
	for above.Index >= 0 && above.File != nil {
		above = above.Parent()
	}
	return strings.TrimPrefix(strings.TrimPrefix(at.Path(), above.Parent().Path()), ".")
}

func mismatchFinding(object *bundle.Object, mismatch decode.Mismatch, name string) finding {
	at := mismatch.At
	f := finding{
		at:      at,
		message: fmt.Sprintf("%s of %s is %s, but must be %s", name, object, at.Kind(), mismatch.Want),
		effect:  fmt.Sprintf("opm or OLM cannot decode the %s, and says: cannot unmarshal", object.Kind),
		help:    fmt.Sprintf("write it as %s", mismatch.Want),
	}
	switch {
	case mismatch.Want == source.Null:
		f.message, f.help = fmt.Sprintf("%s of %s cannot be read: %s", name, object, oneLine(mismatch.Reason)), "correct the value"
	case mismatch.Want == source.String && at.Kind() < source.String:
		f.help, f.fix = quoteAdvice(at)
	case at.Kind() == source.String && mismatch.Want < source.String:
		f.help = "remove the quotes, and write it as " + mismatch.Want.String()
	}
	return f
}

func quoteAdvice(at source.Place) (help string, mend fix) {
	return fmt.Sprintf("put the value in quotes: %q", at.Written().Text()), fix{description: "quote the value", safe: true, edits: edit.Quote(at)}
}

func unquotedBundleAnnotation(at source.Place) finding {
	f := finding{at: at, message: fmt.Sprintf("annotation %q is %s, but must be a string", at.Name, at.Kind())}
	if at.Kind() > source.String {
		f.effect, f.help = "opm and OLM cannot decode the bundle's annotations", "write it as one string; channels have commas between them"
		return f
	}
	f.severity, f.effect = Warning, "a tool that reads the file strictly refuses it"
	f.help, f.fix = quoteAdvice(at)
	if written := at.Written().Text(); written != at.Text() {
		f.message += fmt.Sprintf(": %s is read as %s", written, at.Text())
		f.effect = fmt.Sprintf("the annotation silently becomes %q", at.Text())
		if at.Name == bundle.OpenShiftVersionsKey || strings.HasPrefix(at.Name, "operators.operatorframework.io.bundle.") {
			f.severity = Error
		}
	}
	return f
}
