package checks

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/source"
)

// invalidJSON is the finding for an annotation that should hold JSON. Stray commas have a fix.
func invalidJSON(annotation source.Place, failure *source.JSONError, effect string) finding {
	f := finding{
		at: failure.At, effect: effect, help: "write strict JSON: double quotes, no comments, no trailing commas",
		message: fmt.Sprintf("annotation %q is not valid JSON: %s", annotation.Name, failure.Reason),
	}
	var deletions [][]edit.Edit
	for _, comma := range failure.TrailingCommas {
		f.help, deletions = "remove each comma before a closing bracket", append(deletions, edit.Delete(comma))
	}
	f.fix = fix{description: "remove the trailing commas", safe: true, edits: edit.All(deletions...)}
	return f
}

func examplesAt(csv *bundle.CSV) source.Place {
	usual := csv.AnnotationAt("alm-examples")
	return usual.Or(csv.AnnotationAt("olm.examples")).Or(usual)
}

var csvExamplesInvalid = rule{
	id: "csv-examples-invalid", severity: Error, needs: needsSummary, fixable: true,
	summary: "`alm-examples` is not a JSON list of the operator's own resources.",
	explain: `The console offers the resources in ´alm-examples´ as templates. The annotation must be a JSON list of objects, each with
the ´apiVersion´ and ´kind´ of an API that the CSV owns. The standard validators refuse anything else.`,
	check: func(p *pass) {
		at := examplesAt(p.CSV)
		for _, result := range p.matching(&csvValidator, "invalid example", "error decoding example", "example must have") {
			examples, failure := at.JSON()
			switch gvk, isForeign := result.BadValue.(schema.GroupVersionKind); {
			case failure != nil:
				p.report(invalidJSON(at, failure, "the console offers no examples, and "+sdkRefuses))
			case isForeign:
				p.report(foreignExample(examples, gvk))
			default:
				lacksKind := func(example source.Place) bool { return example.Key("kind").Text() == "" }
				items := append(slices.Collect(examples.Items()), examples)
				p.report(finding{
					at: items[max(slices.IndexFunc(items, lacksKind), 0)], effect: sdkRefuses, help: "write a list of objects that each have an apiVersion and a kind",
					message: fmt.Sprintf("annotation %q is not a list of objects with a kind", at.Name),
				})
			}
		}
	},
}

func foreignExample(examples source.Place, gvk schema.GroupVersionKind) finding {
	apiVersion, at := gvk.GroupVersion().String(), examples
	for example := range examples.Items() {
		if example.Key("kind").Text() == gvk.Kind && example.Key("apiVersion").Text() == apiVersion {
			at = example.Key("apiVersion")
			break
		}
	}
	return finding{
		at: at, effect: sdkRefuses, help: "correct its apiVersion and kind, list that version under customresourcedefinitions.owned, or remove the example",
		message: fmt.Sprintf("an example in alm-examples is a %q of %q, which the CSV does not own", gvk.Kind, apiVersion),
	}
}

var csvExamplesMissing = rule{
	id: "csv-examples-missing", severity: Note, needs: needsSummary,
	summary: "An API that the operator provides has no example.",
	explain: `Without an example in the CSV's ´alm-examples´, the console's form for a resource starts empty. The SDK warns about this,
and about a CSV that has both ´alm-examples´ and ´olm.examples´, of which only the first is read.`,
	check: func(p *pass) {
		var kinds []string
		for _, result := range p.matching(&csvValidator, "provided API should have") {
			if gvk, isGVK := result.BadValue.(schema.GroupVersionKind); isGVK {
				kinds = append(kinds, gvk.Kind+" "+gvk.Version)
			}
		}
		if len(p.matching(&csvValidator, "annotations not found", "example annotations not found")) > 0 {
			for _, owned := range p.CSV.Spec.CustomResourceDefinitions.Owned {
				kinds = append(kinds, owned.Kind+" "+owned.Version)
			}
		}
		if len(kinds) > 0 {
			p.report(finding{
				at: examplesAt(p.CSV).AtKey(), message: "alm-examples has no example of " + listed(kinds, "or"), identity: strings.Join(kinds, ","),
				effect: "the console's form for the resource starts empty", help: "add one to alm-examples; in an SDK project, to config/samples/",
			})
		}
		if len(p.matching(&csvValidator, "both `alm-examples`")) > 0 {
			p.report(finding{at: p.CSV.AnnotationAt("olm.examples").AtKey(), message: `"olm.examples" is not read, since the CSV has alm-examples too`, help: "move its examples to alm-examples"})
		}
	},
}

var csvAnnotationCase = rule{
	id: "csv-annotation-case", severity: Error, needs: needsSummary, fixable: true,
	summary: "One of OLM's annotations is written in the wrong case.",
	explain: `Annotation keys are case-sensitive, so OLM ignores ´olm.skiprange´ and the like. For ´olm.skipRange´ this means that
the upgrades that it promises are never offered.`,
	check: func(p *pass) {
		for _, result := range p.matching(&csvValidator, "provided annotation ") {
			words := strings.Fields(result.Detail) // provided annotation WRONG uses wrong case and should be RIGHT instead
			wrong, right := words[2], words[len(words)-2]
			at := p.CSV.AnnotationAt(wrong)
			p.report(finding{
				at: at.AtKey(), message: fmt.Sprintf("annotation %q is in the wrong case, so OLM ignores it", wrong),
				effect: "the setting has no effect, and " + sdkRefuses, help: "write it as " + right,
				fix: fix{description: "rename it to " + right, edits: edit.Rename(at, right)},
			})
		}
	},
}

// consoleAnnotations are those that the console parses as JSON.
var consoleAnnotations = []struct {
	key   string
	shape source.Kind
	// crashes means that consoles without a late patch trust any valid JSON to be an array.
	crashes bool
	lost    string
}{
	{"operators.openshift.io/valid-subscription", source.List, true, "does not show which subscription the operator needs"},
	{"operators.openshift.io/infrastructure-features", source.List, true, "does not list the operator under those features"},
	{"operators.operatorframework.io/internal-objects", source.List, false, "shows the internal resources to users"},
	{"console.openshift.io/plugins", source.List, false, "does not offer to enable the plugins"},
	{"operatorframework.io/initialization-resource", source.Map, false, "does not ask the user to create the resource"},
}

var csvAnnotationJSON = rule{
	id: "csv-annotation-json", severity: Warning, needs: needsSummary, fixable: true,
	summary: "An annotation that the console reads as JSON is malformed, or has the wrong shape.",
	explain: `OpenShift's console parses some annotations of the CSV as JSON, and ignores one that it cannot use.
´operators.openshift.io/valid-subscription´, ´operators.openshift.io/infrastructure-features´,
´operators.operatorframework.io/internal-objects´ and ´console.openshift.io/plugins´ must each be an array of strings,
even with one entry. ´operatorframework.io/initialization-resource´ must be an object.

For the first two, valid JSON of another shape, such as ´false´, is an error: on OpenShift 4.12 to 4.17 it has crashed
the OperatorHub page for all users of the catalog.`,
	check: func(p *pass) {
		for _, annotation := range consoleAnnotations {
			at := p.CSV.AnnotationAt(annotation.key)
			if at.Kind() != source.String || strings.TrimSpace(at.Text()) == "" {
				continue
			}
			value, failure := at.JSON()
			f := finding{at: at, effect: "the console " + annotation.lost, help: `write a JSON array of strings, such as '["one"]'`}
			isNoString := func(item source.Place) bool { return item.Kind() != source.String }
			switch {
			case failure != nil && strings.ContainsAny(strings.TrimSpace(at.Text())[:1], "[{"):
				f = invalidJSON(at, failure, f.effect)
			case value.Kind() == annotation.shape && !slices.ContainsFunc(slices.Collect(value.Items()), isNoString):
				continue
			case annotation.shape == source.Map:
				f.message, f.help = fmt.Sprintf("annotation %q is not a JSON object", at.Name), "write the resource as one JSON object"
			default:
				f.message = fmt.Sprintf("annotation %q is not a JSON array of strings", at.Name)
			}
			if annotation.crashes && value.Kind() != source.Null && value.Kind() != source.List {
				f.severity, f.effect = Error, "older consoles crash on the whole OperatorHub page with: reduce is not a function"
			}
			p.report(f)
		}
	},
}

var csvPropertiesAnnotation = rule{
	id: "csv-properties-annotation", severity: Note, needs: needsSummary,
	summary: "Properties are in the CSV's `olm.properties` annotation instead of `metadata/properties.yaml`.",
	explain: `Both places work. The SDK warns about the annotation, which is kept for old bundles, and recommends the file.`,
	check: func(p *pass) {
		if len(p.matching(&csvValidator, "found olm.properties annotation")) > 0 {
			p.report(finding{at: p.CSV.AnnotationAt(bundle.PropertiesAnnotation).AtKey(), message: `the CSV keeps properties in the annotation "olm.properties"`, help: "move them to metadata/properties.yaml"})
		}
	},
}
