package scc

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/target"
)

// provider is one SCC in one namespace of one release, as in apiserver-library-go's sccmatching.
type provider struct {
	*constraints
	site   Site
	target target.Target
}

// admits judges the pod as it is written: whatever an SCC fills in, it also allows.
func (p provider) admits(pod *corev1.PodTemplateSpec) bool {
	if p.allowsAll {
		return true
	}
	spec := &pod.Spec
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			if !p.admitsContainer(pod, &containers[i]) {
				return false
			}
		}
	}
	for i := range spec.Volumes {
		if kind := podsecurity.VolumeType(&spec.Volumes[i]); !p.target.SCCsAllowVolume(kind) && !slices.Contains(p.volumes, kind) {
			return false
		}
	}
	context := cmp.Or(spec.SecurityContext, &corev1.PodSecurityContext{})
	return (!p.needsUserNamespace || spec.HostUsers != nil && !*spec.HostUsers) &&
		(p.hostNetwork || !spec.HostNetwork) &&
		(p.hostProcesses || !spec.HostPID && !spec.HostIPC) &&
		p.site.groups(p.fsGroups).holds(context.FSGroup) &&
		!slices.ContainsFunc(context.SupplementalGroups, func(id int64) bool { return !p.site.groups(p.groups).holds(&id) }) &&
		p.admitsSELinux(context.SELinuxOptions) &&
		p.admitsSeccomp(context.SeccompProfile, pod.Annotations[corev1.SeccompPodAnnotationKey]) &&
		p.admitsSysctls(context.Sysctls)
}

func (p provider) admitsContainer(pod *corev1.PodTemplateSpec, c *corev1.Container) bool {
	context := podsecurity.Effective(&pod.Spec, c)
	is := func(flag *bool, value bool) bool { return flag != nil && *flag == value }
	isForbidden := func(added corev1.Capability) bool { return !slices.Contains(p.capabilities, added) }
	switch {
	case is(context.Privileged, true),
		p.v2 && is(context.AllowPrivilegeEscalation, true),
		p.users == nonRoot && context.RunAsUser == nil && is(context.RunAsNonRoot, false),
		context.Capabilities != nil && slices.ContainsFunc(context.Capabilities.Add, isForbidden),
		!p.hostNetwork && slices.ContainsFunc(c.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 }):
		return false
	}
	return p.site.users(p.users).holds(context.RunAsUser) &&
		p.admitsSELinux(context.SELinuxOptions) &&
		p.admitsSeccomp(context.SeccompProfile, pod.Annotations[corev1.SeccompContainerAnnotationKeyPrefix+c.Name])
}

// admitsSELinux needs the namespace's own level, which a bundle cannot know unless its template sets it.
func (p provider) admitsSELinux(options *corev1.SELinuxOptions) bool {
	level := p.site.allotment("mcs")
	return options == nil || p.anySELinux || level != "" && *options == corev1.SELinuxOptions{Level: level, Type: p.seLinuxType}
}

func (p provider) admitsSeccomp(profile *corev1.SeccompProfile, annotation string) bool {
	if !p.target.Has(target.SeccompField) {
		profile = nil
	}
	if !p.v2 {
		return p.anySeccomp || profile == nil && annotation == ""
	}
	runtimeDefault := []string{"", corev1.SeccompProfileRuntimeDefault, corev1.DeprecatedSeccompProfileDockerDefault}
	return (profile == nil || profile.Type == corev1.SeccompProfileTypeRuntimeDefault) && slices.Contains(runtimeDefault, annotation)
}

// admitsSysctls borrows the newest list of safe sysctls from Pod Security, which errs towards admitting.
func (p provider) admitsSysctls(sysctls []corev1.Sysctl) bool {
	if len(sysctls) == 0 {
		return true
	}
	alone := corev1.PodTemplateSpec{Spec: corev1.PodSpec{SecurityContext: &corev1.PodSecurityContext{Sysctls: sysctls}}}
	return podsecurity.Newest(api.LevelBaseline).Admits(&alone)
}

// mutate fills in the fields that Pod Security admission goes on to read.
func (p provider) mutate(pod *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	return podsecurity.Mutate(pod, func(context *corev1.SecurityContext) {
		if context.RunAsUser == nil && p.users != anyID && p.users != nonRoot {
			context.RunAsUser = new(p.site.users(p.users).first)
		}
		user := context.RunAsUser
		if user == nil && p.users == nonRoot || user != nil && *user > 0 && p.target.Has(target.SCCSetsNonRoot) {
			podsecurity.NonRoot.Fill(context)
		}
		if p.v2 {
			podsecurity.NoEscalation.Fill(context)
			podsecurity.DropAll.Fill(context)
			podsecurity.Seccomp.Fill(context)
		}
	})
}
