package checks

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var crdInvalid = rule{
	id: "crd-invalid", severity: Error, needs: needsObjects, fixable: true, yieldsTo: []string{"webhook-conversion-crd"},
	summary: "The API server refuses a CRD for its names, versions or conversion.",
	explain: `The verdict comes from the API server's own validation. The name must be ´PLURAL.GROUP´, exactly one version must be the
storage version, and a group under ´k8s.io´ needs an approval annotation. The standard validators refuse the same.

They also hold a ´v1beta1´ CRD to these rules, and to ´preserveUnknownFields: false´, which old clusters did not. That
is an error too, but ´olmlint matrix´ does not count it as a failure.`,
	check: func(p *pass) { reportCRDRefusals(p, false) },
}

var crdSchemaInvalid = rule{
	id: "crd-schema-invalid", severity: Error, needs: needsObjects,
	summary: "The API server refuses a CRD for its schema.",
	explain: `The verdict comes from the API server's own validation, whose schema errors the SDK throws away. Each version needs a
structural schema, in which every field has a ´type´. Defaults must pass their own schema, patterns must be RE2, and
´uniqueItems´ is not allowed. From Kubernetes 1.25, each CEL rule must compile and stay within its cost budget, which
often needs ´maxItems´ or ´maxLength´ on the fields that it reads.`,
	check: func(p *pass) { reportCRDRefusals(p, true) },
}

var crdCELUnsupported = rule{
	id: "crd-cel-unsupported", severity: Error, needs: needsObjects, fixable: true,
	summary: "A CRD's validation rule uses a CEL function that the target does not have yet.",
	explain: `Kubernetes adds CEL libraries release by release, and takes each in new CRDs one release later: quantities and optional
values from 1.29, sets from 1.30, IP addresses from 1.31, formats from 1.32, macros with two variables from 1.33,
semantic versions from 1.34, and more list functions from 1.35. An older server refuses the whole CRD. One before 1.25
drops all rules, and takes it.`,
	check: func(p *pass) {
		for object := range p.CRDs() {
			need := object.CRD.CEL
			if need.KubernetesMinor == 0 {
				continue
			}
			works := func(t target.Target) bool { return t.KubernetesMinor() >= need.KubernetesMinor }
			p.reportAbout(object, finding{
				at: need.In(object), on: func(t target.Target) bool { return t.Has(target.CRDValidationRules) && !works(t) },
				message: fmt.Sprintf("a validation rule of %s uses CEL that the API server takes only from Kubernetes 1.%d", object, need.KubernetesMinor),
				effect:  "the API server refuses the CRD with: compilation failed",
				help:    fmt.Sprintf("write the rule without the newer functions, or set minKubeVersion to 1.%d.0", need.KubernetesMinor),
				fix:     narrowRange(p, works),
			})
		}
	},
}

func reportCRDRefusals(p *pass, ofSchema bool) {
	for object := range p.CRDs() {
		for _, err := range object.CRD.Refusals {
			if strings.Contains(err.Field, "openAPIV3Schema") != ofSchema || isCostSummary(err, object.CRD.Refusals) {
				continue
			}
			f := refusedObject(object, err)
			f.at = locateInCRD(object, err.Field)
			f.message = fmt.Sprintf("the API server refuses %s: %s: %s", object, strings.TrimPrefix(f.at.Path(), "spec."), refusalText(err))
			switch {
			case object.APIVersion == bundle.CRDv1beta1:
				f = refusedBetaCRD(object, err, f)
			case err.Field == "metadata.namespace": // The server drops it.
				f = metadataFinding(object, err)
			}
			if strings.Contains(err.Field, "x-kubernetes-validations") || strings.Contains(err.Detail, "x-kubernetes-validations") {
				f.on = target.CRDValidationRules.On
			}
			p.reportAbout(object, f)
		}
	}
}

// refusedBetaCRD rewords a finding of the standard validator, which holds a v1beta1 CRD to the rules of v1.
// Where v1beta1 is gone, api-removed says all.
func refusedBetaCRD(object *bundle.Object, err *field.Error, f finding) finding {
	api, _ := target.APIOf(object.APIVersion, object.Kind)
	f.message, f.effect = fmt.Sprintf("the standard validators refuse %s: %s", object, oneLine(err.Detail)), sdkRefuses
	f.on = func(t target.Target) bool { return t.Serves(api) }
	if err.Field == "spec.preserveUnknownFields" {
		f.help = "set spec.preserveUnknownFields to false, since v1beta1 defaults it to true; or migrate to " + bundle.CRDv1
	}
	f.stillWorks = err.Field == "spec.preserveUnknownFields" || strings.Contains(err.Field, "api-approved")
	return f
}

// isCostSummary tells the errors about a schema's total CEL cost, where a single rule is over its own budget already.
func isCostSummary(err *field.Error, all field.ErrorList) bool {
	isOverBudget := func(e *field.Error) bool { return strings.HasPrefix(e.Detail, "estimated rule cost exceeds") }
	return strings.Contains(err.Detail, "cost total") && slices.ContainsFunc(all, isOverBudget)
}

// locateInCRD undoes the server's internal form, in which what all versions share stands once, directly under spec.
func locateInCRD(object *bundle.Object, path string) source.Place {
	if object.APIVersion == bundle.CRDv1 {
		path = strings.NewReplacer(
			"spec.validation.", "spec.versions[0].schema.", "spec.subresources", "spec.versions[0].subresources",
			"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns", "spec.selectableFields", "spec.versions[0].selectableFields",
			"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig",
			"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions",
		).Replace(path)
	}
	return object.At.Follow(path)
}
