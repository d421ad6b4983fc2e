package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var webhookRulesForbidden = rule{
	id: "webhook-rules-forbidden", severity: Error,
	summary: "A webhook's rules cover resources that OLM protects.",
	explain: `A broken webhook must not be able to block its own removal, so OLM refuses rules for all API groups (´*´), for its
own group, and for webhook configurations. List the groups and resources that the webhook needs.

Classic OLM protects ´operators.coreos.com´, and OLMv1 ´olm.operatorframework.io´. In ´admissionregistration.k8s.io´ both
refuse ´*´. Classic OLM otherwise looks only for the two kinds' names, so the real, plural resource names pass there;
OLMv1 refuses those too.`,
	check: func(p *pass) {
		for w := range webhookDefinitions(p) {
			for i, admissionRule := range w.Rules {
				checkProtectedResources(p, w, admissionRule.Rule, w.at.Field("rules").Item(i))
			}
		}
	},
}

func checkProtectedResources(p *pass, w webhookDefinition, covered admissionv1.Rule, at source.Place) {
	// classicText is classic OLM's message, or empty where it has no objection.
	refuse := func(at source.Place, what, classicText string, onV1 bool) {
		var effects olmEffects
		if classicText != "" {
			effects.classic = "the CSV fails with InvalidWebhookDescription: webhook rules cannot include " + classicText
		}
		if onV1 && !w.isConversion() {
			effects.v1 = olmV1Refuses("contains forbidden rule")
		}
		p.reportUnder(effects, finding{
			at: at, on: w.isInstalledOn,
			message: fmt.Sprintf("%s has a rule for %s, which OLM forbids", w, what),
			help:    "list only the API groups and resources that the webhook needs, and leave this one out",
		})
	}
	for i, group := range covered.APIGroups {
		switch group {
		case "*":
			refuse(at.Field("apiGroups").Item(i), "all API groups", "all groups", true)
		case "operators.coreos.com":
			refuse(at.Field("apiGroups").Item(i), fmt.Sprintf("API group %q", group), "the OLM group", false)
		case "olm.operatorframework.io":
			refuse(at.Field("apiGroups").Item(i), fmt.Sprintf("API group %q", group), "", true)
		}
	}
	if !slices.Contains(covered.APIGroups, admissionv1.GroupName) {
		return
	}
	for i, resource := range covered.Resources {
		at, what := at.Field("resources").Item(i), fmt.Sprintf("%q in %s", resource, admissionv1.GroupName)
		switch singular := strings.TrimSuffix(strings.ToLower(resource), "s"); {
		case resource == "*" || resource == "MutatingWebhookConfiguration" || resource == "ValidatingWebhookConfiguration":
			refuse(at, what, "MutatingWebhookConfiguration or ValidatingWebhookConfiguration resources", true)
		case singular == "mutatingwebhookconfiguration" || singular == "validatingwebhookconfiguration":
			refuse(at, what, "", true)
		}
	}
}

var webhookNameInvalid = rule{
	id: "webhook-name-invalid", severity: Error,
	summary: "A webhook's generateName is repeated, or is no valid name.",
	explain: `´generateName´ becomes the name of an admission webhook, so it must be a lower-case domain name of at least three
parts, such as ´vwidget.example.com´. Classic OLM also puts it in a label, which holds at most 63 characters. OLMv1
wants a valid domain name for a conversion webhook too.

Classic OLM needs the names to be unique in the CSV, and OLMv1 within each type of webhook. Give each webhook its own
name, for example with the prefixes ´v´, ´m´ and ´c´.`,
	check: func(p *pass) {
		type typedName struct {
			kind v1alpha1.WebhookAdmissionType
			name string
		}
		byName, byType := map[string]webhookDefinition{}, map[typedName]bool{}
		for w := range webhookDefinitions(p) {
			checkWebhookName(p, w)
			if first, repeated := byName[w.GenerateName]; !repeated {
				byName[w.GenerateName] = w
			} else if w.GenerateName != "" || !w.isAdmission() {
				reportRepeatedWebhookName(p, first, w, byType[typedName{w.Type, w.GenerateName}])
			}
			byType[typedName{w.Type, w.GenerateName}] = true
		}
	},
}

func reportRepeatedWebhookName(p *pass, first, w webhookDefinition, withinType bool) {
	effects := olmEffects{classic: "the CSV fails with: CSV contains repeated WebhookDescription name"}
	if withinType {
		effects.v1 = olmV1Refuses("duplicate webhook")
	}
	p.reportUnder(effects, finding{
		at: w.at.Field("generateName"), on: w.isInstalledOn,
		message: fmt.Sprintf("two webhooks have the generateName %q", w.GenerateName),
		related: []related{{first.at.Field("generateName"), "first used here"}},
		help:    "give each webhook its own generateName",
	})
}

func checkWebhookName(p *pass, w webhookDefinition) {
	var reason string
	var effects olmEffects
	switch name := w.GenerateName; {
	case len(validation.IsDNS1123Subdomain(name)) > 0:
		reason = "is no lower-case domain name"
		if effects.v1 = olmV1Refuses("has invalid name"); w.isAdmission() {
			effects.classic = csvFailsOrLoops("webhooks[0].name: Invalid value")
		}
	case !w.isAdmission():
		return
	case strings.Count(name, ".") < 2:
		const text = "should be a domain with at least three segments separated by dots"
		reason, effects = "has fewer than three parts", olmEffects{csvFailsOrLoops(text), "the install fails: " + text}
	case len(name) > validation.DNS1123LabelMaxLength:
		reason, effects.classic = "is too long for the label that classic OLM puts it in", csvFailsOrLoops("must be no more than 63 characters")
	default:
		return
	}
	p.reportUnder(effects, finding{
		at: w.at.Field("generateName"), on: w.isInstalledOn,
		message: fmt.Sprintf("the generateName of %s %s", w, reason),
		help:    "use a name like vwidget.example.com: lower case, three or more parts, at most 63 characters",
	})
}

var webhookInvalid = rule{
	id: "webhook-invalid", severity: Error,
	summary: "The API server refuses the webhook configuration that OLM makes from a definition.",
	explain: `OLM copies a definition's fields into a webhook configuration, or into the conversion settings of a CRD, without
checking them. The API server then refuses values such as ´sideEffects: Some´, a timeout above 30 seconds, a path with no
leading slash, or a wildcard beside other entries.

OLM 0.26.0 and later fail the CSV with the server's message. Older versions only log it, and install again for ever.
Correct the field that the finding names.

Before OLM 0.16.1 and OpenShift 4.6, a fault in ´sideEffects´ or ´admissionReviewVersions´ is a warning, since the older
webhook API was laxer about both.`,
	check: func(p *pass) {
		for w := range webhookDefinitions(p) {
			for _, refusal := range apiserver.Webhook(w.WebhookDescription) {
				reportWebhookRefusal(p, w, refusal)
			}
			if w.ContainerPort != 0 && len(validation.IsValidPortNum(int(w.ContainerPort))) > 0 {
				reportWebhookRefusal(p, w, field.Invalid(field.NewPath("containerPort"), w.ContainerPort, "must be between 1 and 65535"))
			}
			if !w.isAdmission() && !w.isConversion() {
				p.reportUnder(olmEffects{v1: "OLMv1 installs the bundle without this webhook, and says nothing"}, finding{
					at: w.at.Field("type"), on: w.isInstalledOn,
					message: fmt.Sprintf("%s has the unknown type %q", w, w.Type),
					help:    "set type to ValidatingAdmissionWebhook, MutatingAdmissionWebhook or ConversionWebhook",
				})
			}
		}
	},
}

func reportWebhookRefusal(p *pass, w webhookDefinition, refusal *field.Error) {
	f := finding{
		at:      w.at.Follow(refusal.Field),
		message: fmt.Sprintf("the API server refuses %s: %s", w, refusal),
		help:    "correct " + refusal.Field,
	}
	if !f.at.Exists() {
		f.help = "set " + refusal.Field
	}
	effects := olmEffects{csvFailsOrLoops(refusal.Error()), "the install fails: " + refusal.Error()}
	if breaksCSVSchema(w, refusal.Field) {
		effects.classic = ""
	}
	wasLaxer := refusal.Field == "sideEffects" || strings.HasPrefix(refusal.Field, "admissionReviewVersions")
	f.on = func(t target.Target) bool { return w.isInstalledOn(t) && (!wasLaxer || t.Has(target.StrictWebhooks)) }
	p.reportUnder(effects, f)
	f.severity, f.on = Warning, w.isInstalledOn
	p.reportUnder(effects, f)
}

// breaksCSVSchema tells the faults for which classic OLM cannot even create the CSV. Another rule reports those.
func breaksCSVSchema(w webhookDefinition, field string) bool {
	return field == "containerPort" || field == "sideEffects" && w.SideEffects == nil || field == "admissionReviewVersions" && w.AdmissionReviewVersions == nil
}
