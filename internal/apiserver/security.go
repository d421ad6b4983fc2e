package apiserver

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

const (
	podSeccompKey          = "seccomp.security.alpha.kubernetes.io/pod"
	containerSeccompPrefix = "container.seccomp.security.alpha.kubernetes.io/"
)

var sysctlPattern = sync.OnceValue(func() *regexp.Regexp {
	const segment = `[a-z0-9]([-_a-z0-9]*[a-z0-9])?`
	return regexp.MustCompile(`^(` + segment + `[./])*` + segment + `$`)
})

func privileged(context *corev1.SecurityContext) bool {
	return context != nil && ptr.Deref(context.Privileged, false)
}

func (c *checker) securityContext(path *field.Path, context *corev1.SecurityContext) {
	if context == nil {
		return
	}
	c.linuxID(path.Child("runAsUser"), context.RunAsUser)
	c.linuxID(path.Child("runAsGroup"), context.RunAsGroup)
	c.seccompProfile(path.Child("seccompProfile"), context.SeccompProfile)
	if ptr.Deref(context.AllowPrivilegeEscalation, true) {
		return
	}
	path = path.Child("allowPrivilegeEscalation")
	if privileged(context) {
		c.add(field.Invalid(path, false, "cannot set `allowPrivilegeEscalation` to false and `privileged` to true"))
	} else if context.Capabilities != nil && slices.Contains(context.Capabilities.Add, "CAP_SYS_ADMIN") { // SYS_ADMIN passes.
		c.add(field.Invalid(path, false, "cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN"))
	}
}

func (c *checker) podSecurityContext(path *field.Path, spec *corev1.PodSpec) {
	if spec.HostPID && ptr.Deref(spec.ShareProcessNamespace, false) {
		c.add(field.Invalid(path.Child("shareProcessNamespace"), true, "ShareProcessNamespace and HostPID cannot both be enabled"))
	}
	context, path := spec.SecurityContext, path.Child("securityContext")
	if context == nil {
		return
	}
	c.linuxID(path.Child("runAsUser"), context.RunAsUser)
	c.linuxID(path.Child("runAsGroup"), context.RunAsGroup)
	c.linuxID(path.Child("fsGroup"), context.FSGroup)
	for i := range context.SupplementalGroups {
		c.linuxID(path.Child("supplementalGroups").Index(i), &context.SupplementalGroups[i])
	}
	c.seccompProfile(path.Child("seccompProfile"), context.SeccompProfile)
	names := sets.New[string]()
	for i, sysctl := range context.Sysctls {
		if at := path.Child("sysctls").Index(i).Child("name"); c.required(at, sysctl.Name, sysctlName) {
			c.unique(at, sysctl.Name, names)
		}
	}
}

func sysctlName(name string) []string {
	if len(name) > 253 || !sysctlPattern().MatchString(name) {
		return []string{"must have at most 253 characters and match regex " + sysctlPattern().String()}
	}
	return nil
}

// linuxID checks a user or a group: both have the same range.
func (c *checker) linuxID(path *field.Path, id *int64) {
	if id != nil {
		invalid(c, path, *id, validation.IsValidUserID(*id))
	}
}

func (c *checker) seccompProfile(path *field.Path, profile *corev1.SeccompProfile) {
	if profile == nil || !c.require(path.Child("type"), profile.Type != "") || !oneOf(c, path.Child("type"), profile.Type,
		corev1.SeccompProfileTypeLocalhost, corev1.SeccompProfileTypeRuntimeDefault, corev1.SeccompProfileTypeUnconfined) {
		return
	}
	path = path.Child("localhostProfile")
	switch local, file := profile.Type == corev1.SeccompProfileTypeLocalhost, profile.LocalhostProfile; {
	case local && file == nil:
		c.add(field.Required(path, "must be set when seccomp type is Localhost"))
	case local:
		c.matches(path, *file, descendingPath)
	case file != nil:
		c.add(field.Invalid(path, *file, "can only be set when seccomp type is Localhost"))
	}
}

// securityAnnotations checks the annotations that came before the seccomp and AppArmor fields.
func (c *checker) securityAnnotations(path *field.Path, annotations map[string]string, containers sets.Set[string]) {
	for _, key := range sortedKeys(annotations) {
		container, appArmor := strings.CutPrefix(key, "container.apparmor.security.beta.kubernetes.io/")
		switch {
		case appArmor && !containers.Has(container):
			c.add(field.Invalid(path.Key(key), container, "container not found"))
		case appArmor:
			c.optional(path.Key(key), annotations[key], appArmorAnnotation)
		case key == podSeccompKey, strings.HasPrefix(key, containerSeccompPrefix):
			c.matches(path.Key(key), annotations[key], seccompAnnotation)
		}
	}
}

// seccompAgreement refuses a profile that one pod or container gives differently as an annotation and as a field.
func (c *checker) seccompAgreement(path *field.Path, template *corev1.PodTemplateSpec) {
	agree := func(owner *field.Path, key string, profile *corev1.SeccompProfile) {
		annotation, found := template.Annotations[key]
		if found && profile != nil && len(seccompAnnotation(annotation)) == 0 && contradicts(profile, annotation) {
			c.add(field.Forbidden(owner.Child("securityContext", "seccompProfile"), "seccomp profile in annotation and field must match"))
		}
	}
	if context := template.Spec.SecurityContext; context != nil {
		agree(path, podSeccompKey, context.SeccompProfile)
	}
	for at, container := range allContainers(path, &template.Spec) {
		if context := container.SecurityContext; context != nil {
			agree(at, containerSeccompPrefix+container.Name, context.SeccompProfile)
		}
	}
}

// contradicts is false for a malformed profile, which has its own error.
func contradicts(profile *corev1.SeccompProfile, annotation string) bool {
	switch profile.Type {
	case corev1.SeccompProfileTypeUnconfined:
		return annotation != "unconfined"
	case corev1.SeccompProfileTypeRuntimeDefault:
		return annotation != "runtime/default" && annotation != "docker/default"
	case corev1.SeccompProfileTypeLocalhost:
		return profile.LocalhostProfile != nil && annotation != "localhost/"+*profile.LocalhostProfile
	}
	return false
}

func appArmorAnnotation(profile string) []string {
	if profile == "runtime/default" || profile == "unconfined" || strings.HasPrefix(profile, "localhost/") {
		return nil
	}
	return []string{"invalid AppArmor profile name"}
}

func seccompAnnotation(profile string) []string {
	if file, local := strings.CutPrefix(profile, "localhost/"); local {
		return descendingPath(file)
	}
	if profile == "runtime/default" || profile == "docker/default" || profile == "unconfined" {
		return nil
	}
	return []string{"must be a valid seccomp profile"}
}
