package checks

import (
	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/target"
)

// namespaceModel holds a subject's template and admitted pods, each worked out on first use.
type namespaceModel struct {
	operator *namespace.Operator
	// group is kept by the first bundle of a shared namespace, for the list that starts at groupOf.
	group   *namespace.Group
	groupOf **subject
}

// tenant is the bundle as its namespace sees it.
func (s *subject) tenant() *namespace.Operator {
	if s.namespaces.operator == nil {
		s.namespaces.operator = namespace.NewOperator(s.Bundle, target.TargetsOf(s.choices), s.plan)
	}
	return s.namespaces.operator
}

// podSecurity maps each target with Pod Security admission to the strictest level that admits every pod.
func (s *subject) podSecurity() map[string]string {
	levels := map[string]string{}
	for _, choice := range s.choices {
		if !choice.Has(target.PodSecurity) {
			continue
		}
		if pods := s.tenant().Pods(choice.Target); len(pods) > 0 {
			levels[choice.String()] = string(pods.Level(api.LatestVersion()))
		}
	}
	return levels
}

// podsOn gathers the pods of all the targets that have a feature, for advice that must hold on each of them.
func (p *pass) podsOn(feature target.Feature) namespace.Pods {
	var pods namespace.Pods
	for _, choice := range p.targets {
		if choice.Has(feature) {
			pods = append(pods, p.tenant().Pods(choice.Target)...)
		}
	}
	return pods
}

// eachTarget runs a check for each target that has a feature, the last first; its reports apply to that target.
// Where the reports merge, the advice for the newest release is kept.
func (p *pass) eachTarget(feature target.Feature, check func(target.Target)) {
	all := p.scope
	for i := len(all) - 1; i >= 0; i-- {
		if p.scope = all[i : i+1]; all[i].Has(feature) {
			check(all[i].Target)
		}
	}
	p.scope = all
}

// reportWorst reports one fault whose wording depends on how bad it is, which may differ between targets.
// It keeps the findings of the highest rank, so that the fault is not reported twice. A rank of 0 is no finding.
func (p *pass) reportWorst(feature target.Feature, judge func(target.Target) (f finding, rank int)) {
	findings, ranks, worst := map[target.Target]finding{}, map[target.Target]int{}, 1
	p.eachTarget(feature, func(t target.Target) {
		findings[t], ranks[t] = judge(t)
		worst = max(worst, ranks[t])
	})
	p.eachTarget(feature, func(t target.Target) {
		if ranks[t] == worst {
			p.report(findings[t])
		}
	})
}
