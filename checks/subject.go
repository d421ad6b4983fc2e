package checks

import (
	"slices"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/target"
)

// subject is a bundle under check, with the models that its rules share. One goroutine uses it at a time.
type subject struct {
	*bundle.Bundle
	settings *settings
	choices  []target.Choice

	plans      map[install.Generation]*install.Plan
	verdicts   upstreamVerdicts
	namespaces namespaceModel
	upgrades   upgradeModel
}

func newSubject(b *bundle.Bundle, s *settings) *subject {
	choices := target.FirmChoices(s.targets)
	if len(choices) == 0 {
		choices = b.DefaultTargets()
	}
	if b.CSV == nil || len(b.CSV.Spec.WebhookDefinitions)+len(b.CSV.Spec.APIServiceDefinitions.Owned) == 0 {
		choices = slices.DeleteFunc(choices, func(c target.Choice) bool { return c.Standing == target.AssumedForCertificates })
	}
	return &subject{Bundle: b, settings: s, choices: choices, plans: map[install.Generation]*install.Plan{}}
}

// plan is what OLM submits on a target. The bundle must have a CSV.
func (s *subject) plan(t target.Target) *install.Plan {
	generation := install.GenerationOf(t)
	if s.plans[generation] == nil {
		s.plans[generation] = install.New(s.CSV, generation)
	}
	return s.plans[generation]
}

// anyPlan serves a rule that reads only what is the same on every target, such as Deployment.Written.
func (s *subject) anyPlan() *install.Plan { return s.plan(s.choices[0].Target) }
