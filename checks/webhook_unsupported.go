package checks

import (
	"fmt"

	"github.com/olmlint/olmlint/internal/target"
)

var webhookUnsupported = rule{
	id: "webhook-unsupported", severity: Error, fixable: true,
	summary: "A target's OLM does not install the bundle's webhooks or API services.",
	explain: `Classic OLM installs admission webhooks from 0.15.0 (OpenShift 4.5), and conversion webhooks from 0.17.0
(OpenShift 4.6). Before 0.15.0 it ignores ´webhookdefinitions´, and the operator runs with no webhook and no certificate.
Raise the supported range.

OLMv1 installs webhooks from 1.6 (OpenShift 4.21), and refuses such a bundle before that, unless a feature gate was
turned on. No version of OLMv1 takes a bundle that owns an API service.`,
	check: func(p *pass) {
		reportUnsupportedWebhooks(p)
		if owned := p.CSV.Spec.APIServiceDefinitions.Owned; len(owned) > 0 {
			p.reportUnder(olmEffects{v1: olmV1Refuses("apiServiceDefintions are not supported")}, finding{
				at:      p.CSV.At("spec", "apiservicedefinitions", "owned"),
				message: fmt.Sprintf("the CSV owns API service %q, and OLMv1 installs none", owned[0].GetName()),
				help:    "let the operator register the APIService itself, or install the bundle with classic OLM",
			})
		}
	},
}

func reportUnsupportedWebhooks(p *pass) {
	if len(p.CSV.Spec.WebhookDefinitions) == 0 || !p.anyTarget(target.ConversionWebhooks.Off) {
		return
	}
	needed := target.Webhooks
	conversion, found := firstConvertingWebhook(p)
	if found && conversion.isConversion() {
		needed = target.ConversionWebhooks
		p.report(finding{
			at:      conversion.at.Field("type"),
			message: fmt.Sprintf("%s is a ConversionWebhook, a type that old OLM does not know", conversion),
			effect:  "the CRDs get no conversion webhook, if the CSV is accepted at all",
			help:    "support only OpenShift 4.6 (OLM 0.17.0) and later",
			on:      func(t target.Target) bool { return t.Has(target.Webhooks) && !t.Has(needed) },
			fix:     narrowRange(p, needed.On),
		})
	}
	at := p.CSV.At("spec", "webhookdefinitions")
	p.reportUnder(olmEffects{classic: "OLM ignores webhookdefinitions: the operator gets no Service, no certificate and no calls"}, finding{
		at: at, on: target.Webhooks.Off, fix: narrowRange(p, needed.On),
		message: "the CSV defines webhooks, which old OLM does not install",
		help:    "support only OpenShift 4.5 (OLM 0.15.0) and later",
	})
	p.reportUnder(olmEffects{v1: olmV1Refuses("webhookDefinitions are not supported")}, finding{
		at: at, on: target.Webhooks.Off,
		message: "the CSV defines webhooks, which early OLMv1 does not install",
		help:    "require OLMv1 1.6 (OpenShift 4.21) or later, or install the bundle with classic OLM",
	})
}
