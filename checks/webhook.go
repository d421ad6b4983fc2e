package checks

import (
	"fmt"
	"iter"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var webhookRules = []*rule{
	&webhookCertVolumeDangling, &webhookCertSecretMissing, &webhookCertPath, &webhookCertPathAssumed, &webhookCertMountCollision,
	&webhookDeploymentMissing, &webhookPortMismatch, &webhookServiceName, &webhookServiceSelector,
	&webhookRulesForbidden, &webhookNameInvalid,
	&webhookInvalid, &webhookConversionInstallMode, &webhookConversionCRD, &webhookUnsupported,
}

// webhookDefinition is an entry of webhookdefinitions, whether or not a target installs it.
type webhookDefinition struct {
	*v1alpha1.WebhookDescription
	at source.Place
}

func (w webhookDefinition) String() string { return fmt.Sprintf("webhook %q", w.GenerateName) }

func (w webhookDefinition) isConversion() bool { return w.Type == v1alpha1.ConversionWebhook }

func (w webhookDefinition) isAdmission() bool {
	return w.Type == v1alpha1.ValidatingAdmissionWebhook || w.Type == v1alpha1.MutatingAdmissionWebhook
}

// isInstalledOn leaves the targets that do not know the webhook's type to webhook-unsupported.
func (w webhookDefinition) isInstalledOn(t target.Target) bool {
	return t.Has(target.Webhooks) && (!w.isConversion() || t.Has(target.ConversionWebhooks))
}

func webhookDefinitions(p *pass) iter.Seq[webhookDefinition] {
	return func(yield func(webhookDefinition) bool) {
		written := p.CSV.Spec.WebhookDefinitions
		for i := range written {
			if !yield(webhookDefinition{&written[i], p.CSV.At("spec", "webhookdefinitions").Item(i)}) {
				return
			}
		}
	}
}

// eachServingDeployment visits the deployments of the plans that install all of the CSV's endpoints.
// On the others the mounts are wrong for a reason that webhook-unsupported gives.
func eachServingDeployment(p *pass, check func(*install.Plan, *install.Deployment)) {
	endpoints := len(p.CSV.Spec.WebhookDefinitions) + len(p.CSV.Spec.APIServiceDefinitions.Owned)
	p.eachPlan(func(plan *install.Plan) {
		for i := 0; i < len(plan.Deployments) && len(plan.Endpoints) == endpoints; i++ {
			check(plan, plan.Deployments[i])
		}
	})
}

// olmEffects is what a fault leads to under each OLM. One that accepts the bundle has none.
type olmEffects struct{ classic, v1 string }

// reportUnder reports a finding on the targets whose OLM has an effect for it.
func (p *pass) reportUnder(effects olmEffects, f finding) {
	report := func(olm target.Feature, effect string) {
		own := f
		own.effect = effect
		own.on = func(t target.Target) bool { return effect != "" && t.Has(olm) && (f.on == nil || f.on(t)) }
		p.report(own)
	}
	report(target.ClassicOLM, effects.classic)
	report(target.OLMv1, effects.v1)
}

// olmV1Refuses words a refusal as the ClusterExtension's Progressing condition shows it.
func olmV1Refuses(text string) string { return "OLMv1 refuses the bundle: " + text }

// csvFailsOrLoops words a failure to write a webhook, which classic OLM swallowed for most of its life.
func csvFailsOrLoops(text string) string {
	return fmt.Sprintf("the CSV fails with: %s; older OLM installs it again for ever, with: %s", text, reinstallMessage)
}

const reinstallMessage = "calculated deployment install is bad"

// failedCalls says what follows when the API server cannot reach an endpoint.
func failedCalls(e *install.Endpoint) string {
	switch {
	case e.Webhook == nil:
		return "the APIService never becomes available, so the CSV does not succeed"
	case e.Webhook.Type == v1alpha1.ConversionWebhook:
		return "the operator installs, but resources cannot be read or written in another version: conversion webhook failed"
	case e.Webhook.FailurePolicy != nil && *e.Webhook.FailurePolicy == "Ignore":
		return "the operator installs, but the webhook is never reached, so requests pass unchecked (failurePolicy: Ignore)"
	}
	return "the operator installs, but the requests that the webhook covers are rejected: failed calling webhook"
}
