//go:build conformance

package conformance

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/olmlint/olmlint/internal/apiserver"
)

const generatedPods = 2000

var strictestFirst = []psa.Level{psa.LevelRestricted, psa.LevelBaseline, psa.LevelPrivileged}

// enforcing holds the namespaces made so far. They stay: with no controller, a deletion never ends.
var enforcing = struct {
	sync.Mutex
	namespaces map[psa.LevelVersion]string
}{namespaces: map[psa.LevelVersion]string{}}

func namespaceEnforcing(t *testing.T, enforce psa.LevelVersion) string {
	t.Helper()
	enforcing.Lock()
	defer enforcing.Unlock()
	if name, found := enforcing.namespaces[enforce]; found {
		return name
	}
	namespace := &corev1.Namespace{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{
			Name:   strings.NewReplacer(":", "-", ".", "-").Replace(enforce.String()),
			Labels: enforceLabels(enforce),
		},
	}
	if refused := server.submit(t, http.MethodPost, collection(namespace), namespace, nil); refused != nil {
		t.Fatalf("creating namespace %s: %s", namespace.Name, refused)
	}
	enforcing.namespaces[enforce] = namespace.Name
	return namespace.Name
}

func enforceLabels(enforce psa.LevelVersion) map[string]string {
	return map[string]string{psa.EnforceLevelLabel: string(enforce.Level), psa.EnforceVersionLabel: enforce.Version.String()}
}

// podSecurityVerdict asks whether the template's pod is admitted under a policy, and ends the test if the pod is invalid.
// The server takes a version newer than itself for its own.
func podSecurityVerdict(t *testing.T, template *corev1.PodTemplateSpec, enforce psa.LevelVersion) refusal {
	t.Helper()
	pod := podOf(template)
	pod.Namespace = namespaceEnforcing(t, enforce)
	refused := server.dryRun(t, pod)
	if refused != nil && !strings.Contains(refused.String(), "violates PodSecurity") {
		t.Fatalf("invalid pod: %s\n%s", refused, encode(t, pod))
	}
	return refused
}

// strictestLevel is the strictest level of that version at which the server admits the template's pod.
func strictestLevel(t *testing.T, template *corev1.PodTemplateSpec, version psa.Version) psa.Level {
	t.Helper()
	for _, level := range strictestFirst {
		if podSecurityVerdict(t, template, psa.LevelVersion{Level: level, Version: version}) == nil {
			return level
		}
	}
	t.Fatalf("no level admits %s", encode(t, template))
	return ""
}

func TestGeneratedPodsAreValidAndSpanTheLevels(t *testing.T) {
	t.Parallel()
	templates, counts := securityTemplates(generatedPods), map[psa.Level]int{}
	for _, template := range templates {
		deployment := deploymentOf(template)
		if refused := server.dryRun(t, deployment); refused != nil {
			t.Fatalf("invalid Deployment: %s\n%s", refused, encode(t, deployment))
		}
		if errs := append(apiserver.Deployment(deployment), apiserver.Pod(template)...); len(errs) > 0 {
			t.Errorf("false refusal: %v\n%s", errs.ToAggregate(), encode(t, deployment))
		}
		counts[strictestLevel(t, template, psa.LatestVersion())]++
	}
	t.Log(counts)
	for _, level := range strictestFirst {
		if counts[level] < len(templates)/6 {
			t.Errorf("only %d of %d pods are %s", counts[level], len(templates), level)
		}
	}
}

// A new check or version in the Pod Security library fails this test until the generator has a change for it.
func TestGeneratedPodsReachEveryCheck(t *testing.T) {
	t.Parallel()
	templates := securityTemplates(generatedPods)
	for _, check := range policy.DefaultChecks() {
		var previous []bool
		for _, version := range check.Versions {
			var allowed []bool
			for _, template := range templates {
				allowed = append(allowed, version.CheckPod(&template.ObjectMeta, &template.Spec).Allowed)
			}
			if previous == nil && (!slices.Contains(allowed, true) || !slices.Contains(allowed, false)) {
				t.Errorf("%s at %s gives every pod the same verdict", check.ID, version.MinimumVersion)
			}
			if slices.Equal(allowed, previous) {
				t.Errorf("no pod tells %s at %s from the version before", check.ID, version.MinimumVersion)
			}
			previous = allowed
		}
	}
}

func TestPinnedVersionsReachTheServer(t *testing.T) {
	t.Parallel()
	pod := barePod(newRandom())
	pod.restrict()
	pod.Spec.SecurityContext.RunAsUser = new(int64(0)) // Restricted has forbidden this since v1.23.
	for minor, want := range map[int]psa.Level{22: psa.LevelRestricted, 23: psa.LevelBaseline} {
		if got := strictestLevel(t, pod.PodTemplateSpec, psa.MajorMinorVersion(1, minor)); got != want {
			t.Errorf("at v1.%d the pod is %s, want %s", minor, got, want)
		}
	}
}
