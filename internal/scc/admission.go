package scc

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/target"
)

// RequiredAnnotation on a pod makes one SCC the only candidate.
const RequiredAnnotation = "openshift.io/required-scc"

// Request is the setting in which a pod is created.
type Request struct {
	Target target.Target
	Site   Site
	// Grant is that of the pod's service account.
	Grant Grant
}

// Admission is what becomes of a pod.
type Admission struct {
	// Arriving is the pod that goes on to Pod Security admission: as its SCC leaves it, or unchanged if there is none.
	Arriving *corev1.PodTemplateSpec
	// SCC is the default SCC that takes the pod, or empty.
	SCC string
	// Refused means that SCCs apply, and that no usable one takes the pod.
	Refused bool
	// Uncertain means that an SCC outside the model may take the pod, and fill in other fields.
	Uncertain bool
}

// Admit gives a pod to the first usable SCC that allows all of it.
func (r Request) Admit(pod *corev1.PodTemplateSpec) Admission {
	isWindows := pod.Spec.OS != nil && pod.Spec.OS.Name == corev1.Windows
	if !r.Site.appliesSCCs(r.Target) || isWindows && r.Target.Has(target.SCCSetsNonRoot) {
		return Admission{Arriving: pod}
	}
	uncertain := r.Grant.Unknown
	if required := r.required(pod); required != "" && bitOf(required) == 0 {
		uncertain = true
	}
	for _, p := range r.candidates(pod) {
		if p.admits(pod) {
			return Admission{Arriving: p.mutate(pod), SCC: p.name, Uncertain: uncertain}
		}
	}
	return Admission{Arriving: pod, Refused: !uncertain, Uncertain: uncertain}
}

func (r Request) required(pod *corev1.PodTemplateSpec) string {
	if !r.Target.Has(target.SCCRequiredAnnotation) {
		return ""
	}
	return pod.Annotations[RequiredAnnotation]
}

func (r Request) candidates(pod *corev1.PodTemplateSpec) []provider {
	var usable []provider
	required := r.required(pod)
	for _, c := range defaults {
		if (required == "" || required == c.name) && r.Grant.allows(r.Target, c.name) {
			usable = append(usable, provider{c, r.Site, r.Target})
		}
	}
	return usable
}

// Refusal explains why no SCC takes a pod.
type Refusal struct {
	// Required is the SCC that the pod's annotation asks for, or empty.
	Required string
	// Nearest is the usable SCC that objects to the fewest settings, and Settings are those.
	// Both are empty if the required SCC is of no use to the pod whatever it sets.
	Nearest  string
	Settings []podsecurity.Setting
	// Fitting is the default SCC to grant: the first that takes the pod, among those of the strictest level.
	Fitting string
}

// Explain is for a deployment whose pod was refused.
func (r Request) Explain(d *install.Deployment) Refusal {
	refusal := Refusal{Required: r.required(d.Pod), Fitting: r.fitting(d.Pod)}
	settings := podsecurity.Settings(d)
	// Seccomp goes last, as only old releases refuse it: the first setting is then the same on all.
	slices.SortStableFunc(settings, func(a, b podsecurity.Setting) int {
		return strings.Count(a.Field, "seccomp") - strings.Count(b.Field, "seccomp")
	})
	for _, p := range r.candidates(d.Pod) {
		if !p.admits(podsecurity.Bare(d.Pod, "")) {
			continue
		}
		refused := slices.DeleteFunc(slices.Clone(settings), func(s podsecurity.Setting) bool { return p.admits(s.Alone) })
		if refusal.Nearest == "" || len(refused) < len(refusal.Settings) {
			refusal.Nearest, refusal.Settings = p.name, refused
		}
	}
	return refusal
}

func (r Request) fitting(pod *corev1.PodTemplateSpec) string {
	var best *constraints
	for _, c := range defaults {
		if r.Target.HasSCC(c.name) && (best == nil || podsecurity.IsStricter(c.level, best.level)) && (provider{c, r.Site, r.Target}).admits(pod) {
			best = c
		}
	}
	return best.name // The privileged SCC takes any pod.
}
