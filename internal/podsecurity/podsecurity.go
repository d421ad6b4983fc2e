// Package podsecurity asks Kubernetes' own Pod Security evaluator about pods, and finds the fields behind its answers.
package podsecurity

import (
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/olmlint/olmlint/internal/target"
)

// Levels run from the strictest to the loosest.
var Levels = []api.Level{api.LevelRestricted, api.LevelBaseline, api.LevelPrivileged}

var evaluator = sync.OnceValue(func() policy.Evaluator {
	e, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		panic(err) // The library's own checks are valid.
	}
	return e
})

// Unpinned is a level at whatever version the cluster has.
func Unpinned(level api.Level) api.LevelVersion {
	return api.LevelVersion{Level: level, Version: api.LatestVersion()}
}

// IsStricter reports whether level a refuses more than b.
func IsStricter(a, b api.Level) bool { return api.CompareLevels(a, b) > 0 }

// Policy is what a namespace's labels ask for, as one cluster applies it.
type Policy struct {
	labelled, applied api.LevelVersion
}

// On caps the version at the target's own. The library's "latest" would hold an old cluster to checks that it lacks.
func On(t target.Target, labelled api.LevelVersion) Policy {
	p := Policy{labelled, labelled}
	if own := api.MajorMinorVersion(1, t.KubernetesMinor()); own.Older(labelled.Version) {
		p.applied.Version = own
	}
	return p
}

func (p Policy) evaluate(pod *corev1.PodTemplateSpec) policy.AggregateCheckResult {
	return policy.AggregateCheckResults(evaluator().EvaluatePod(p.applied, &pod.ObjectMeta, &pod.Spec))
}

// Admits reports whether a pod passes every check.
func (p Policy) Admits(pod *corev1.PodTemplateSpec) bool { return p.evaluate(pod).Allowed }

// Refusal is the end of the API server's message about a pod that fails, from the word PodSecurity on.
func (p Policy) Refusal(pod *corev1.PodTemplateSpec) string {
	result := p.evaluate(pod)
	return fmt.Sprintf("PodSecurity %q: %s", p.labelled.String(), result.ForbiddenDetail())
}

// Newest is a level as the newest Kubernetes defines it.
func Newest(level api.Level) Policy { return Policy{Unpinned(level), Unpinned(level)} }
