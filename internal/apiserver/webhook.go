package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/util/webhook"
)

// Webhook returns what the server would refuse in the webhook configuration, or the CRD's conversion stanza,
// that OLM makes from w. Paths are relative to w. Names, ports and conversionCRDs are left to the caller.
func Webhook(w *v1alpha1.WebhookDescription) field.ErrorList {
	var c checker
	switch w.Type {
	case v1alpha1.MutatingAdmissionWebhook:
		nilOrOneOf(&c, field.NewPath("reinvocationPolicy"), w.ReinvocationPolicy,
			admissionv1.IfNeededReinvocationPolicy, admissionv1.NeverReinvocationPolicy)
		c.admissionWebhook(w)
	case v1alpha1.ValidatingAdmissionWebhook:
		c.admissionWebhook(w)
	case v1alpha1.ConversionWebhook:
	default:
		return nil // OLM makes nothing from it, and CSV reports the type.
	}
	c.reviewVersions(field.NewPath("admissionReviewVersions"), w.AdmissionReviewVersions)
	// With a valid Service in the other arguments, only the path can be at fault.
	if errs := webhook.ValidateWebhookService(nil, "namespace", "name", w.WebhookPath, 443); len(errs) > 0 {
		c.add(field.Invalid(field.NewPath("webhookPath"), *w.WebhookPath, errs[0].Detail))
	}
	return c.errs
}

func (c *checker) admissionWebhook(w *v1alpha1.WebhookDescription) {
	if path := field.NewPath("sideEffects"); w.SideEffects == nil {
		c.add(field.Required(path, "must specify one of None, NoneOnDryRun"))
	} else {
		oneOf(c, path, *w.SideEffects, admissionv1.SideEffectClassNone, admissionv1.SideEffectClassNoneOnDryRun)
	}
	if seconds := w.TimeoutSeconds; seconds != nil && (*seconds < 1 || *seconds > 30) {
		c.add(field.Invalid(field.NewPath("timeoutSeconds"), *seconds, "the timeout value must be between 1 and 30 seconds"))
	}
	nilOrOneOf(c, field.NewPath("failurePolicy"), w.FailurePolicy, admissionv1.Fail, admissionv1.Ignore)
	nilOrOneOf(c, field.NewPath("matchPolicy"), w.MatchPolicy, admissionv1.Equivalent, admissionv1.Exact)
	c.selector(field.NewPath("objectSelector"), w.ObjectSelector)
	for i, rule := range w.Rules {
		c.admissionRule(field.NewPath("rules").Index(i), rule)
	}
}

func (c *checker) reviewVersions(path *field.Path, versions []string) {
	switch {
	case len(versions) == 0:
		c.add(field.Required(path, "must specify one of v1, v1beta1"))
	case !slices.Contains(versions, "v1") && !slices.Contains(versions, "v1beta1"):
		c.add(field.Invalid(path, versions, "must include at least one of v1, v1beta1"))
	default:
		seen := sets.New[string]()
		for i, version := range versions {
			if c.matches(path.Index(i), version, validation.IsDNS1035Label) && repeated(seen, version) {
				c.add(field.Invalid(path.Index(i), version, "duplicate version"))
			}
		}
	}
}

func (c *checker) admissionRule(path *field.Path, rule admissionv1.RuleWithOperations) {
	wildcardList(c, path.Child("operations"), rule.Operations, "operations")
	for i, operation := range rule.Operations {
		oneOf(c, path.Child("operations").Index(i), operation,
			admissionv1.OperationAll, admissionv1.Connect, admissionv1.Create, admissionv1.Delete, admissionv1.Update)
	}
	wildcardList(c, path.Child("apiGroups"), rule.APIGroups, "API groups")
	wildcardList(c, path.Child("apiVersions"), rule.APIVersions, "API versions")
	for i, version := range rule.APIVersions {
		c.require(path.Child("apiVersions").Index(i), version != "")
	}
	c.ruleResources(path.Child("resources"), rule.Resources)
	nilOrOneOf(c, path.Child("scope"), rule.Scope, admissionv1.AllScopes, admissionv1.ClusterScope, admissionv1.NamespacedScope)
}

// wildcardList is a list that must have items, and in which * must stand alone.
func wildcardList[T ~string](c *checker, path *field.Path, items []T, noun string) {
	if c.require(path, len(items) > 0) && len(items) > 1 && slices.Contains(items, "*") {
		c.add(field.Invalid(path, items, "if '*' is present, must not specify other "+noun))
	}
}

// ruleResources depends on order as the server does: a wildcard excludes only what comes after it.
func (c *checker) ruleResources(path *field.Path, resources []string) {
	if c.require(path, len(resources) > 0) && len(resources) > 1 && slices.Contains(resources, "*/*") {
		c.add(field.Invalid(path, resources, "if '*/*' is present, must not specify other resources"))
		return
	}
	earlier, lastPlain := sets.New[string](), ""
	for i, resource := range resources {
		parent, subresource, nested := strings.Cut(resource, "/")
		overlap := func(wildcard string) {
			c.add(field.Invalid(path.Index(i), resource, fmt.Sprintf("if '%s' is present, must not specify %s", wildcard, resource)))
		}
		switch {
		case !c.require(path.Index(i), resource != ""):
		case !nested:
			lastPlain = resource
		case earlier.Has(parent + "/*"):
			overlap(parent + "/*")
		case earlier.Has("*/" + subresource):
			overlap("*/" + subresource)
		}
		earlier.Insert(resource)
	}
	if earlier.Has("*") && lastPlain != "*" {
		c.add(field.Invalid(path, resources, "if '*' is present, must not specify other resources without subresources"))
	}
}
