package checks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/pkg/registry"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/source"
)

var annotationsInvalid = rule{
	id: "annotations-invalid", severity: Error, needs: needsFiles,
	summary: "`metadata/annotations.yaml` is missing, or lacks or misstates a required annotation.",
	explain: `The file names the bundle's media type, its two directories, its package and its channels, and may name a default
channel. opm and the SDK refuse a bundle without them, and opm a package
whose name is no DNS label. opm splits the channels at commas and does not trim, so a blank
after a comma becomes part of a channel's name; that is a warning. So is a manifests directory other than
´manifests/´, which only classic OLM follows.`,
	check: func(p *pass) {
		if p.Annotations.Kind() != source.Map {
			reportMissingAnnotations(p)
			return
		}
		required := [][2]string{
			{bundle.MediaTypeKey, "registry+v1"}, {bundle.ManifestsKey, "manifests/"}, {bundle.MetadataKey, "metadata/"},
			{bundle.PackageKey, "the package's name"}, {bundle.ChannelsKey, "the channels, with commas between them"},
		}
		for _, pair := range required {
			key, value := pair[0], pair[1]
			at := p.Annotations.Key(key)
			mayBeEmpty := key == bundle.ManifestsKey || key == bundle.MetadataKey
			if !at.Exists() || isBlank(at) && !mayBeEmpty {
				p.report(finding{at: at, message: fmt.Sprintf("annotation %q is missing or empty", key), effect: "opm and the SDK refuse the bundle", help: "set it to " + value})
			}
		}
		reportAnnotationValues(p)
	},
}

func isBlank(at source.Place) bool {
	return at.Exists() && at.Kind() <= source.String && at.Text() == ""
}

func reportMissingAnnotations(p *pass) {
	isUnknown := func(file *bundle.File) bool {
		return isMeantAsMetadata(file) && (file.Unreadable != nil || slices.ContainsFunc(file.Documents, func(d source.Document) bool { return d.Error != nil }))
	}
	lacksDir := slices.ContainsFunc(p.Dirs, func(d bundle.Dir) bool { return d.Name == bundle.MetadataDir && d.Err != nil })
	if lacksDir || slices.ContainsFunc(p.Metadata, isUnknown) {
		return // Reported as that.
	}
	at := p.Annotations
	if i := slices.IndexFunc(p.Metadata, func(file *bundle.File) bool { return strings.HasPrefix(file.Name, "annotations.") }); i >= 0 {
		at = at.Or(p.Metadata[i].At(0))
	}
	p.report(finding{
		at: at, message: `no file in metadata/ has a map called "annotations"`, effect: "opm stops with: Could not find annotations file",
		help: "write metadata/annotations.yaml, with the bundle's annotations under the key annotations",
	})
}

func reportAnnotationValues(p *pass) {
	if at := p.Annotations.Key(bundle.MediaTypeKey); at.Text() != "" && at.Text() != "registry+v1" {
		p.report(finding{at: at, message: fmt.Sprintf("the bundle's media type (mediatype.v1) is %q", at.Text()), effect: sdkRefuses, help: "set it to registry+v1"})
	}
	if p.Package != "" && len(validation.IsDNS1123Label(p.Package)) > 0 {
		p.report(finding{
			at: p.Annotations.Key(bundle.PackageKey), message: fmt.Sprintf("the package name %q is not a DNS label, but OLM makes names and labels of it", p.Package),
			effect: "opm validate refuses the catalog with: invalid package name", help: "use at most 63 lower-case letters, digits and dashes",
		})
	}
	if at := p.Annotations.Key(bundle.DefaultChannelKey); isBlank(at) {
		p.report(finding{at: at, message: fmt.Sprintf("annotation %q is empty", at.Name), effect: sdkRefuses, help: "name a channel, or remove the annotation"})
	}
	if at := p.Annotations.Key(bundle.ManifestsKey); at.Text() != "" && strings.Trim(at.Text(), "./") != bundle.ManifestsDir {
		p.report(finding{
			at: at, severity: Warning, message: fmt.Sprintf("the manifests are said to be in %q, but opm and OLMv1 always read manifests/", at.Text()),
			effect: "classic OLM looks there in the image, and cannot unpack the bundle if it is missing", help: "set it to manifests/",
		})
	}
	at := p.Annotations.Key(bundle.ChannelsKey)
	for channel := range strings.SplitSeq(at.Text(), ",") {
		if at.Text() != "" && (channel == "" || channel != strings.TrimSpace(channel)) {
			p.report(finding{
				at: at, severity: Warning, message: fmt.Sprintf("channel %q is empty or has a blank in its name", channel),
				effect: "the bundle goes into another channel than was meant", help: "put only a comma between the channels",
			})
		}
	}
}

var dependencyTypes = []string{registry.GVKType, registry.PackageType, registry.LabelType, registry.ConstraintType}

var dependenciesInvalid = rule{
	id: "dependencies-invalid", severity: Error, needs: needsFiles,
	summary: "A dependency has an unknown type, or an incomplete or malformed value.",
	explain: `A dependency is an ´olm.package´ with ´packageName´ and a ´version´ range, an ´olm.gvk´ with ´group´, ´version´ and
´kind´, an ´olm.label´ with ´label´, or an ´olm.constraint´. operator-registry's own checks decide. They refuse a
constraint without ´cel´, although OLM also takes ´all´, ´any´, ´not´, ´gvk´ and ´package´; that is a warning.`,
	check: func(p *pass) {
		if kind := p.Dependencies.Kind(); kind != source.List && kind != source.Null {
			p.report(finding{at: p.Dependencies, message: fmt.Sprintf("dependencies is %s, but must be a list", kind), effect: "opm skips the file, so the dependencies are lost", help: "start each dependency with a dash"})
		}
		for at := range p.Dependencies.Items() {
			kind, value := at.Field("type"), at.Field("value")
			if !slices.Contains(dependencyTypes, kind.Text()) {
				p.report(finding{
					at: kind, message: fmt.Sprintf("a dependency has the unknown type %q%s", kind.Text(), nearest.Hint(kind.Text(), dependencyTypes)),
					effect: sdkRefuses, help: "use " + listed(dependencyTypes, "or"),
				})
			} else if err := validateDependency(kind.Text(), value); err != nil {
				p.report(dependencyFinding(kind.Text(), value, err))
			}
		}
	},
}

func validateDependency(kind string, value source.Place) error {
	if !value.Exists() {
		return errors.New("it has no value")
	}
	dependency := registry.Dependency{Type: kind, Value: value.Node.AppendJSON(nil)}
	switch typed := dependency.GetTypeValue().(type) {
	case registry.GVKDependency:
		return errors.Join(typed.Validate()...)
	case registry.PackageDependency:
		return errors.Join(typed.Validate()...)
	case registry.LabelDependency:
		return errors.Join(typed.Validate()...)
	case registry.CelConstraint:
		return errors.Join(typed.Validate()...)
	}
	return errors.New("its value is not a map of strings")
}

func dependencyFinding(kind string, value source.Place, err error) finding {
	f := finding{
		at: value, effect: sdkRefuses, help: "complete the value; `olmlint explain dependencies-invalid` lists the fields",
		message: fmt.Sprintf("a dependency of type %q is invalid: %s", kind, oneLine(strings.ReplaceAll(err.Error(), "\n", "; "))),
	}
	isSet := func(form string) bool { return value.Field(form).Exists() }
	switch {
	case kind == registry.PackageType && isSet("version"):
		f.at, f.message = value.Field("version"), fmt.Sprintf("%s (package %q, version %q)", f.message, value.Field("packageName").Text(), value.Field("version").Text())
		f.help = `name the package, and write version as a range of full versions, such as ">=1.2.0 <2.0.0"`
	case kind == registry.ConstraintType && !isSet("cel") && slices.ContainsFunc([]string{"all", "any", "not", "gvk", "package"}, isSet):
		f.severity, f.message = Warning, "OLM accepts this olm.constraint, but operator-sdk refuses one without cel"
		f.help = "move it to metadata/properties.yaml, if the bundle must pass the SDK"
	}
	return f
}

var propertiesInvalid = rule{
	id: "properties-invalid", severity: Error, needs: needsSummary, fixable: true,
	summary: "The bundle's properties are not a list of types and values.",
	explain: `Properties come from ´metadata/properties.yaml´ and from JSON in the CSV's ´olm.properties´ annotation. Each has a
´type´ and a ´value´. opm drops a list that it cannot read, and with it settings such as ´olm.maxOpenShiftVersion´.
OLMv1 refuses the bundle.`,
	check: func(p *pass) {
		const effect = "the catalog gets none of the properties, and OLMv1 refuses the bundle"
		lists := []source.Place{p.MetadataAt("properties")}
		if at := p.CSV.AnnotationAt(bundle.PropertiesAnnotation); at.Kind() == source.String && at.Text() != "" {
			list, failure := at.JSON()
			if lists = append(lists, list); failure != nil {
				p.report(invalidJSON(at, failure, effect))
			}
		}
		for _, list := range lists {
			if list.Kind() != source.List && list.Kind() != source.Null {
				p.report(finding{at: list, message: fmt.Sprintf("the properties (olm.properties) are %s, but must be a list", list.Kind()), effect: effect, help: "write a list of entries that each have a type and a value"})
			}
			for item := range list.Items() {
				if item.Field("type").Text() == "" || !item.Field("value").Exists() {
					p.report(finding{at: item, message: "a property lacks its type or its value", effect: "opm validate refuses the catalog that holds it", help: "give it both"})
				}
			}
		}
	},
}
