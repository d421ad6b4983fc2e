//go:build conformance

package conformance

import (
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
)

const futureMinor = serverMinor + 10

// pins has every version that the server knows, one from its future, and latest.
func pins() []psa.Version {
	versions := []psa.Version{psa.LatestVersion(), psa.MajorMinorVersion(1, futureMinor)}
	for minor := range serverMinor + 1 {
		versions = append(versions, psa.MajorMinorVersion(1, minor))
	}
	return versions
}

// podTrial is a pod in a namespace that enforces a policy.
type podTrial struct {
	template *corev1.PodTemplateSpec
	enforce  psa.LevelVersion
}

func TestProductPodSecurity(t *testing.T) {
	t.Parallel()
	var trials []podTrial
	versions, r := pins(), newRandom()
	for i, template := range securityTemplates(generatedPods) {
		// The privileged level admits anything, so it gets the smallest share.
		level := pick(r, psa.LevelRestricted, psa.LevelRestricted, psa.LevelBaseline, psa.LevelBaseline, psa.LevelPrivileged)
		trials = append(trials, podTrial{template, psa.LevelVersion{Level: level, Version: versions[i%len(versions)]}})
	}
	for i, v := range compareEnforcement(t, trials) {
		checkLevel(t, v, trials[i].template)
	}
	t.Logf("levels compared %d", len(trials))
}

// Few pods depend on the pin. This finds some that do, and tries each on both sides of the version that decides.
func TestProductPinnedVersions(t *testing.T) {
	t.Parallel()
	var trials []podTrial
	for _, template := range securityTemplates(generatedPods) {
		for _, level := range []psa.Level{psa.LevelRestricted, psa.LevelBaseline} {
			for _, minor := range turningPoints(t, template, level) {
				trials = append(trials, podTrial{template, pinned(level, minor-1)}, podTrial{template, pinned(level, minor)})
			}
		}
	}
	compareEnforcement(t, trials)
}

func pinned(level psa.Level, minor int) psa.LevelVersion {
	return psa.LevelVersion{Level: level, Version: psa.MajorMinorVersion(1, minor)}
}

// turningPoints lists the versions at which the library's verdict changes, also those newer than the server.
func turningPoints(t *testing.T, template *corev1.PodTemplateSpec, level psa.Level) []int {
	evaluator, err := podEvaluator()
	must(t, err)
	admits := func(minor int) bool {
		return policy.AggregateCheckResults(evaluator.EvaluatePod(pinned(level, minor), &template.ObjectMeta, &template.Spec)).Allowed
	}
	var minors []int
	for minor := 1; minor <= futureMinor; minor++ {
		if admits(minor-1) != admits(minor) {
			minors = append(minors, minor)
		}
	}
	return minors
}

var podEvaluator = sync.OnceValues(func() (policy.Evaluator, error) { return policy.NewEvaluator(policy.DefaultChecks(), nil) })

func compareEnforcement(t *testing.T, trials []podTrial) []verdict {
	w := newWorkshop(t)
	for _, trial := range trials {
		w.draft().deploying(deploymentOf(trial.template)).suggesting(templateWith(enforceLabels(trial.enforce))).write()
	}
	pods, verdicts := newAgreement(t), lint(t, w.dirs)
	for i, trial := range trials {
		pod := podOf(trial.template)
		pod.Namespace = namespaceEnforcing(t, trial.enforce)
		pods.check(verdicts[i].predicts("psa-enforce-violation"), podSecurityVerdict(t, trial.template, trial.enforce), pod)
	}
	return verdicts
}

// checkLevel holds the report's podSecurity against the strictest level at which the server admits all the pods.
func checkLevel(t *testing.T, v verdict, templates ...*corev1.PodTemplateSpec) {
	t.Helper()
	want := psa.LevelRestricted
	for _, template := range templates {
		if level := strictestLevel(t, template, psa.LatestVersion()); psa.CompareLevels(level, want) < 0 {
			want = level
		}
	}
	if v.podSecurity != string(want) {
		t.Errorf("%s: podSecurity is %q, but the server's is %q\n%s", v.dir, v.podSecurity, want, encode(t, templates))
	}
}
