package podsecurity

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/source"
)

// Requirement is a field of a container's securityContext whose absence the restricted level may refuse.
type Requirement struct {
	// Field is its path within securityContext, and Value the YAML of a value that passes.
	Field, Value string
	// written is the same as a map.
	written source.Node

	isSet func(effective *corev1.SecurityContext) bool
	set   func(*corev1.SecurityContext)
}

// The requirements, in the order of the server's message.
var (
	NoEscalation = &Requirement{
		"allowPrivilegeEscalation", "false", source.MapOf("allowPrivilegeEscalation", source.BoolOf(false)),
		func(c *corev1.SecurityContext) bool { return c.AllowPrivilegeEscalation != nil },
		func(c *corev1.SecurityContext) { c.AllowPrivilegeEscalation = new(false) },
	}
	DropAll = &Requirement{
		"capabilities.drop", "[ALL]", source.MapOf("capabilities", source.MapOf("drop", source.ListOf(source.StringOf("ALL")))),
		func(c *corev1.SecurityContext) bool {
			return c.Capabilities != nil && slices.Contains(c.Capabilities.Drop, "ALL")
		},
		func(c *corev1.SecurityContext) {
			added := cmp.Or(c.Capabilities, &corev1.Capabilities{}).Add
			c.Capabilities = &corev1.Capabilities{Add: added, Drop: []corev1.Capability{"ALL"}}
		},
	}
	NonRoot = &Requirement{
		"runAsNonRoot", "true", source.MapOf("runAsNonRoot", source.BoolOf(true)),
		func(c *corev1.SecurityContext) bool { return c.RunAsNonRoot != nil },
		func(c *corev1.SecurityContext) { c.RunAsNonRoot = new(true) },
	}
	Seccomp = &Requirement{
		"seccompProfile.type", "RuntimeDefault", source.MapOf("seccompProfile", source.MapOf("type", source.StringOf("RuntimeDefault"))),
		func(c *corev1.SecurityContext) bool { return c.SeccompProfile != nil },
		func(c *corev1.SecurityContext) {
			c.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
		},
	}

	requirements = []*Requirement{NoEscalation, DropAll, NonRoot, Seccomp}
)

// Fill sets the field in an effective context that lacks it.
func (r *Requirement) Fill(effective *corev1.SecurityContext) {
	if !r.isSet(effective) {
		r.set(effective)
	}
}

// Effective is a container's security context with what it inherits from its pod. It shares what its fields point to.
func Effective(pod *corev1.PodSpec, c *corev1.Container) corev1.SecurityContext {
	var context corev1.SecurityContext
	if c.SecurityContext != nil {
		context = *c.SecurityContext
	}
	if inherited := pod.SecurityContext; inherited != nil {
		context.RunAsUser = cmp.Or(context.RunAsUser, inherited.RunAsUser)
		context.RunAsNonRoot = cmp.Or(context.RunAsNonRoot, inherited.RunAsNonRoot)
		context.SeccompProfile = cmp.Or(context.SeccompProfile, inherited.SeccompProfile)
		context.SELinuxOptions = cmp.Or(context.SELinuxOptions, inherited.SELinuxOptions)
	}
	return context
}

// Mutate returns a pod in which each container has its effective context, as change leaves it.
// Change may replace the context's fields, but not what they point to.
func Mutate(pod *corev1.PodTemplateSpec, change func(effective *corev1.SecurityContext)) *corev1.PodTemplateSpec {
	mutated := *pod
	for _, containers := range []*[]corev1.Container{&mutated.Spec.InitContainers, &mutated.Spec.Containers} {
		*containers = slices.Clone(*containers)
		for i := range *containers {
			c := &(*containers)[i]
			c.SecurityContext = new(Effective(&pod.Spec, c))
			change(c.SecurityContext)
		}
	}
	return &mutated
}

// Harden returns a pod with every requirement that it lacks filled in, but for some.
func Harden(pod *corev1.PodTemplateSpec, except ...*Requirement) *corev1.PodTemplateSpec {
	return Mutate(pod, func(context *corev1.SecurityContext) {
		for _, r := range requirements {
			if !slices.Contains(except, r) {
				r.Fill(context)
			}
		}
	})
}
