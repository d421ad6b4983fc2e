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
	id: "crd-invalid", severity: Error, needs: needsObjects,
	summary: "The API server refuses a CRD for its names, versions or conversion.",
	explain: `The verdict comes from the API server's own validation. The name must be ´PLURAL.GROUP´, exactly one version must be the
storage version, and a group under ´k8s.io´ needs an approval annotation. The standard validators refuse the same.`,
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

func reportCRDRefusals(p *pass, ofSchema bool) {
	for object := range p.CRDs() {
		for _, err := range object.CRD.Refusals {
			if strings.Contains(err.Field, "openAPIV3Schema") != ofSchema || isCostSummary(err, object.CRD.Refusals) {
				continue
			}
			f := refusedObject(object, err)
			f.at = locateInCRD(object, err.Field)
			f.message = fmt.Sprintf("the API server refuses %s: %s: %s", object, strings.TrimPrefix(f.at.Path(), "spec."), refusalText(err))
			if object.APIVersion == bundle.CRDv1beta1 || err.Field == "metadata.namespace" { // Only today's validation is at hand.
				f.message, f.effect = fmt.Sprintf("the standard validators refuse %s: %s", object, strings.TrimPrefix(refusalText(err), string(err.Type)+": ")), sdkRefuses
			}
			if strings.Contains(err.Field, "x-kubernetes-validations") || strings.Contains(err.Detail, "x-kubernetes-validations") {
				f.on = target.CRDValidationRules.On
			}
			p.reportAbout(object, f)
		}
	}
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
