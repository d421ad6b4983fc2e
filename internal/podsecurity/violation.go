package podsecurity

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
)

// Violation is one reason why a policy refuses a pod: a value that it forbids, or the fields that one container lacks.
type Violation struct {
	// Cause is a clause that names the Deployment, the container and the fields.
	Cause string
	At    source.Place
	// Lacks is empty for a forbidden value. Else At is the container's securityContext, which may be missing.
	Lacks []*Requirement
	// Refusal is the server's message about a pod with this fault and no other.
	Refusal string
}

// Violations explains why the policy refuses a deployment's pod, given the pod as it reaches Pod Security admission.
// The evaluator judges whole pods, so it is shown one pod for each suspect, which is sound in all else.
func (p Policy) Violations(d *install.Deployment, arriving *corev1.PodTemplateSpec) []Violation {
	if p.Admits(arriving) {
		return nil
	}
	var violations []Violation
	for _, setting := range Settings(d) {
		if probe := Harden(setting.Alone); !p.Admits(probe) {
			violations = append(violations, Violation{Cause: setting.String(), At: setting.At, Refusal: p.Refusal(probe)})
		}
	}
	if violations = append(violations, p.omissions(d, arriving)...); len(violations) > 0 {
		return violations
	}
	reasons := p.evaluate(arriving)
	return []Violation{{Cause: d.String() + " runs with " + reasons.ForbiddenReason(), At: d.At, Refusal: p.Refusal(arriving)}}
}

// omissions lists all that a container lacks as it is written, but only if it still lacks something on arrival.
// So the cause is the same on every cluster that refuses the container.
func (p Policy) omissions(d *install.Deployment, arriving *corev1.PodTemplateSpec) []Violation {
	required := slices.DeleteFunc(slices.Clone(requirements), func(r *Requirement) bool { return p.Admits(Harden(Bare(arriving, ""), r)) })
	lacking := func(pod *corev1.PodSpec, c *corev1.Container) []*Requirement {
		context := Effective(pod, c)
		return slices.DeleteFunc(slices.Clone(required), func(r *Requirement) bool { return r.isSet(&context) })
	}
	var violations []Violation
	arrived := slices.Concat(arriving.Spec.InitContainers, arriving.Spec.Containers)
	for i, c := range slices.Collect(d.Containers()) {
		if still := lacking(&arriving.Spec, &arrived[i]); len(still) > 0 {
			v := Violation{At: c.At.Field("securityContext"), Lacks: lacking(&d.Pod.Spec, c.Container)}
			v.Cause = ownerOf(d, c) + " lacks " + v.Wanted() + " in its securityContext"
			v.Refusal = p.Refusal(Harden(Bare(arriving, c.Name), still...))
			violations = append(violations, v)
		}
	}
	return violations
}

// Wanted lists the fields that the container lacks, with their values.
func (v Violation) Wanted() string {
	fields := make([]string, len(v.Lacks))
	for i, r := range v.Lacks {
		fields[i] = r.Field + "=" + r.Value
	}
	return strings.Join(fields, ", ")
}

// Addition is the map to merge into the container's securityContext.
func (v Violation) Addition() source.Node {
	addition := source.Node{Kind: source.Map}
	for _, r := range v.Lacks {
		addition.Children = append(addition.Children, r.written.Children...)
	}
	return addition
}
