package checks

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/target"
)

var csvRules = []*rule{
	&csvName, &csvReleaseName, &csvRequiredField, &csvSchemaInvalid, &csvStrategyInvalid, &csvInstallModes, &csvUnknownField,
	&csvExamplesInvalid, &csvExamplesMissing, &csvAnnotationCase, &csvAnnotationJSON, &csvPropertiesAnnotation,
	&relatedImageInvalid, &validatorError,
}

var csvName = rule{
	id: "csv-name", severity: Error, needs: needsSummary,
	summary: "The CSV's name, or the one that it replaces, cannot be used as an object's name and a label value.",
	explain: `OLM creates an object with the CSV's name, and labels all that it installs with ´olm.owner=NAME´. So the name must be
a lower-case DNS subdomain of at most 63 characters, without the ´+´ of a version's build part. A CSV also cannot
replace itself.`,
	check: func(p *pass) {
		for _, result := range p.matching(&csvValidator, "metadata.name ", "spec.replaces ") {
			path, _, _ := strings.Cut(result.Detail, " ")
			reason, _, _ := strings.Cut(result.Detail, " (e.g. ")
			p.report(finding{
				at: p.CSV.At().Follow(path), message: "the CSV's " + oneLine(reason),
				effect: "the API server refuses the CSV, or the olm.owner label of each object that OLM makes for it",
				help:   "use at most 63 lower-case letters, digits, dashes and dots, as in NAME.v1.2.0",
			})
		}
		if p.CSV.Name != "" && p.CSV.Spec.Replaces == p.CSV.Name {
			p.report(finding{
				at: p.CSV.At("spec", "replaces"), message: fmt.Sprintf("the CSV %q replaces itself", p.CSV.Name),
				effect: "the channel has no head, and opm refuses the catalog", help: "name the previous version's CSV, or remove replaces",
			})
		}
	},
}

const substitutesForKey = "olm.substitutesFor"

var csvReleaseName = rule{
	id: "csv-release-name", severity: Error, needs: needsEverything,
	summary: "A CSV with `spec.release` has the wrong name, or also has `olm.substitutesFor`.",
	explain: `´spec.release´ numbers the rebuilds of one version. Such a CSV must be called ´PACKAGE-vVERSION-RELEASE´, and cannot
also use ´olm.substitutesFor´, the older way to say the same.`,
	check: func(p *pass) {
		for _, result := range p.matching(&bundleValidator, "bundle name with release") {
			p.report(finding{at: p.CSV.At("metadata", "name"), message: oneLine(result.Detail), effect: "the standard validators refuse the bundle", help: "use the expected name, or remove spec.release"})
		}
		for _, result := range p.matching(&registryValidator, `bundle "`) {
			p.report(finding{at: p.CSV.AnnotationAt(substitutesForKey).AtKey(), message: oneLine(result.Detail), effect: "opm refuses the bundle", help: "remove one of the two"})
		}
	},
}

var csvRequiredField = rule{
	id: "csv-required-field", severity: Error, yieldsTo: []string{"field-type-invalid"},
	summary: "The CSV lacks a required field.",
	explain: `A CSV needs an ´apiVersion´, a ´displayName´ and an ´install´ with its ´strategy´. The standard validators refuse it
without them, and so does the API server.`,
	check: func(p *pass) {
		for _, result := range p.matching(&csvValidator, "required field missing", "'apiVersion' is missing") {
			path := jsonPathOf(result.Field)
			p.report(finding{at: p.CSV.At().Follow(path), message: fmt.Sprintf("the CSV has no %q", path), effect: sdkRefuses, help: "set " + path})
		}
	},
}

// jsonPathOf turns the Go field names of the validator's result into the CSV's own. A result without any is about apiVersion.
func jsonPathOf(goPath string) string {
	var steps []string
	current := reflect.TypeFor[v1alpha1.ClusterServiceVersion]()
	for name := range strings.SplitSeq(goPath, ".") {
		step, found := current.FieldByName(name)
		if !found {
			return "apiVersion"
		}
		tag, _, _ := strings.Cut(step.Tag.Get("json"), ",")
		steps, current = append(steps, tag), step.Type
	}
	return strings.Join(steps, ".")
}

var csvSchemaInvalid = rule{
	id: "csv-schema-invalid", severity: Error, yieldsTo: []string{"*"},
	summary: "The API server refuses the CSV itself, by the schema of its CRD.",
	explain: `Classic OLM creates the CSV as a custom resource, which must pass its CRD's schema. That schema refuses a missing
required field, an unknown webhook type, and a list that repeats an environment variable, a port or a mount path.
A repeat is a warning on OLMv1 and on classic OLM with an older schema, where the last entry may simply win.`,
	check: func(p *pass) {
		for _, err := range apiserver.CSV(p.CSV.ClusterServiceVersion) {
			at := p.CSV.At().Follow(err.Field)
			f := finding{
				at: at, help: refusalHelp(err), on: target.ClassicOLM.On,
				message: fmt.Sprintf("%s of the CSV breaks the CSV's schema: %s", fieldName(at), refusalText(err)),
				effect:  fmt.Sprintf("the InstallPlan fails with: ClusterServiceVersion.operators.coreos.com %q is invalid", p.CSV.Name),
			}
			if err.Type == field.ErrorTypeDuplicate {
				lenient := f
				lenient.severity, lenient.on, f.on = Warning, target.CSVListKeys.Off, target.CSVListKeys.On
				lenient.effect = "one entry hides the other, and newer OLM refuses the CSV"
				p.report(lenient)
			}
			p.report(f)
		}
	},
}

var csvStrategyInvalid = rule{
	id: "csv-strategy-invalid", severity: Error,
	summary: "`spec.install.strategy` is not `deployment`.",
	explain: `´deployment´ is the only install strategy that classic OLM has. OLMv1 does not read the field.`,
	check: func(p *pass) {
		if strategy := p.CSV.Spec.InstallStrategy.StrategyName; strategy != "" && strategy != v1alpha1.InstallStrategyNameDeployment {
			p.report(finding{
				at: p.CSV.At("spec", "install", "strategy"), on: target.ClassicOLM.On,
				message: fmt.Sprintf("the CSV's install strategy is %q, which OLM does not have", strategy),
				effect:  "the install fails with: unrecognized install strategy", help: "set strategy to deployment",
			})
		}
	},
}

var installModeNames = []string{"OwnNamespace", "SingleNamespace", "MultiNamespace", "AllNamespaces"}

var csvInstallModes = rule{
	id: "csv-install-modes", severity: Error, needs: needsSummary, yieldsTo: []string{"field-type-invalid"},
	summary: "The CSV supports no install mode, or lists one twice.",
	explain: `OLM matches ´spec.installModes´ against the OperatorGroup. With no supported mode the operator can be installed
nowhere, and classic OLM fails a CSV that lists a mode twice. A mode that OLM does not know is a warning: it is
ignored, so the mode that was meant is unsupported.`,
	check: func(p *pass) {
		at := p.CSV.At("spec", "installModes")
		if len(p.matching(&csvValidator, "install modes not found", "none of InstallModeTypes")) > 0 {
			p.report(finding{at: at, message: "the CSV supports none of the installModes", effect: "the CSV fails with: UnsupportedOperatorGroup", help: "set supported: true for at least one mode"})
		}
		seen := map[string]bool{}
		for i, mode := range p.CSV.Spec.InstallModes {
			name := string(mode.Type)
			if seen[name] {
				p.report(finding{
					at: at.Item(i).Field("type"), on: target.ClassicOLM.On, message: fmt.Sprintf("the CSV lists the install mode %q twice", name),
					effect: "the CSV fails with: InstallMode list contains duplicates", help: "remove one of the two",
				})
			} else if mode.Supported && !slices.Contains(installModeNames, name) {
				p.report(finding{
					at: at.Item(i).Field("type"), severity: Warning, message: fmt.Sprintf("the CSV supports the unknown install mode %q%s", name, nearest.Hint(name, installModeNames)),
					effect: "OLM ignores it", help: "use " + listed(installModeNames, "or"),
				})
			}
			seen[name] = true
		}
	},
}

var relatedImageInvalid = rule{
	id: "related-image-invalid", severity: Error,
	summary: "An entry of `relatedImages` is empty, or is no image reference.",
	explain: `Mirroring tools copy each related image for clusters without internet access, and stop at one that they cannot parse.
Write ´HOST/NAME:TAG´ or ´HOST/NAME@sha256:DIGEST´, without a scheme such as ´oci://´.`,
	check: func(p *pass) {
		for _, result := range p.matching(&bundleValidator, "relatedImages[") {
			at := p.CSV.At().Follow(fmt.Sprint(result.BadValue))
			_, reason, _ := strings.Cut(result.Detail, "] ")
			p.report(finding{
				at: at, message: "an entry of relatedImages " + oneLine(reason),
				effect: "the standard validators refuse the bundle, and it cannot be mirrored", help: "write HOST/NAME:TAG or HOST/NAME@sha256:DIGEST, or remove the entry",
			})
		}
	},
}
