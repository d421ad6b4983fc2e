//go:build conformance

package conformance

import (
	"reflect"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// securityTemplates returns valid pod templates that vary in every field that Pod Security reads.
// Each starts out bare or restricted and then takes a few changes, so that one field often decides its level.
func securityTemplates(count int) []*corev1.PodTemplateSpec {
	r := newRandom()
	templates := make([]*corev1.PodTemplateSpec, count**scale)
	for i := range templates {
		pod := barePod(r)
		if !r.oneIn(5) {
			pod.restrict()
		}
		for range r.IntN(4) {
			pick(r, podChanges...)(pod)
		}
		pod.settle()
		templates[i] = pod.PodTemplateSpec
	}
	return templates
}

// podDraft is a template in the making. Until it is settled, its fields may contradict each other.
type podDraft struct {
	random
	*corev1.PodTemplateSpec
}

var podChanges = []func(podDraft){
	podDraft.changeHostNamespace, podDraft.changeUserNamespace, podDraft.changeOS, podDraft.changeHostProcess,
	podDraft.addPort, podDraft.addVolume, podDraft.addHandler, podDraft.addSysctl,
	podDraft.changePrivileged, podDraft.changeEscalation, podDraft.addCapability, podDraft.changeDrop, podDraft.changeProcMount,
	podDraft.changeNonRoot, podDraft.changeUser, podDraft.changeSELinux, podDraft.changeSeccomp, podDraft.changeAppArmor,
	podDraft.annotateSeccomp, podDraft.annotateAppArmor,
}

func barePod(r random) podDraft {
	p := podDraft{r, &corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		SecurityContext: &corev1.PodSecurityContext{},
		Containers:      make([]corev1.Container, pick(r, 1, 1, 2, 3)),
		InitContainers:  make([]corev1.Container, pick(r, 0, 0, 1, 2)),
	}}}
	for i, container := range p.containers() {
		container.Name, container.Image = "c"+strconv.Itoa(i), "example.com/widget:1"
		container.SecurityContext = &corev1.SecurityContext{Capabilities: &corev1.Capabilities{}}
	}
	return p
}

func (p podDraft) restrict() {
	for _, container := range p.containers() {
		container.SecurityContext.AllowPrivilegeEscalation = new(false)
		container.SecurityContext.Capabilities.Drop = []corev1.Capability{"ALL"}
	}
	for _, context := range p.podOrAllContainers() {
		*context.runAsNonRoot = new(true)
	}
	for _, context := range p.podOrAllContainers() {
		*context.seccomp = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
	}
}

// containers lists the regular containers first.
func (p podDraft) containers() []*corev1.Container {
	var all []*corev1.Container
	for _, list := range [][]corev1.Container{p.Spec.Containers, p.Spec.InitContainers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

func (p podDraft) anyContainer() *corev1.Container { return pick(p.random, p.containers()...) }

// sharedContext points to the fields that the security contexts of a pod and of a container have in common.
type sharedContext struct {
	seccompKey   string // The annotation that came before the field.
	runAsNonRoot **bool
	runAsUser    **int64
	seLinux      **corev1.SELinuxOptions
	seccomp      **corev1.SeccompProfile
	appArmor     **corev1.AppArmorProfile
	windows      **corev1.WindowsSecurityContextOptions
}

// contexts lists the pod's first.
func (p podDraft) contexts() []sharedContext {
	c := p.Spec.SecurityContext
	all := []sharedContext{{
		"seccomp.security.alpha.kubernetes.io/pod",
		&c.RunAsNonRoot, &c.RunAsUser, &c.SELinuxOptions, &c.SeccompProfile, &c.AppArmorProfile, &c.WindowsOptions,
	}}
	for _, container := range p.containers() {
		c := container.SecurityContext
		all = append(all, sharedContext{
			"container.seccomp.security.alpha.kubernetes.io/" + container.Name,
			&c.RunAsNonRoot, &c.RunAsUser, &c.SELinuxOptions, &c.SeccompProfile, &c.AppArmorProfile, &c.WindowsOptions,
		})
	}
	return all
}

func (p podDraft) anyContext() sharedContext { return pick(p.random, p.contexts()...) }

func (p podDraft) podOrAllContainers() []sharedContext {
	all := p.contexts()
	return pick(p.random, all[:1], all[1:], all)
}

func (p podDraft) optionalBool() *bool { return pick(p.random, nil, new(false), new(true)) }

func (p podDraft) changeHostNamespace() {
	*pick(p.random, &p.Spec.HostNetwork, &p.Spec.HostPID, &p.Spec.HostIPC) = true
	if p.Spec.HostNetwork && p.oneIn(2) {
		p.addPort()
	}
}

func (p podDraft) changeUserNamespace() {
	p.Spec.HostUsers = new(p.oneIn(4))
	pick(p.random, p.changeUser, p.changeNonRoot)() // The checks that newer levels relax in a user namespace.
}

func (p podDraft) changeOS() {
	p.Spec.OS = &corev1.PodOS{Name: pick(p.random, corev1.Linux, corev1.Windows, corev1.Windows)}
}

func (p podDraft) changeHostProcess() {
	hostProcess := !p.oneIn(3)
	for _, context := range p.contexts() { // The server wants one value throughout.
		*context.windows = nil
	}
	for _, context := range p.podOrAllContainers() {
		*context.windows = &corev1.WindowsSecurityContextOptions{HostProcess: &hostProcess}
	}
	p.Spec.HostNetwork = p.Spec.HostNetwork || hostProcess
}

func (p podDraft) addPort() {
	number := int32(8000)
	for _, container := range p.containers() {
		number += int32(len(container.Ports))
	}
	container := p.anyContainer()
	container.Ports = append(container.Ports, corev1.ContainerPort{ContainerPort: number, HostPort: pick(p.random, 0, number)})
}

func (p podDraft) addVolume() {
	sources := []corev1.VolumeSource{
		{}, // The server makes it an emptyDir.
		{EmptyDir: &corev1.EmptyDirVolumeSource{}},
		{Secret: &corev1.SecretVolumeSource{SecretName: "tls"}},
		{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "settings"}}},
		{DownwardAPI: &corev1.DownwardAPIVolumeSource{}},
		{Projected: &corev1.ProjectedVolumeSource{}},
		{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"}},
		{CSI: &corev1.CSIVolumeSource{Driver: "store.example.com"}},
		{HostPath: &corev1.HostPathVolumeSource{Path: "/var/log"}},
		{NFS: &corev1.NFSVolumeSource{Server: "files.example.com", Path: "/exports"}},
		{ISCSI: &corev1.ISCSIVolumeSource{TargetPortal: "disks.example.com", IQN: "iqn.2001-04.com.example:disk"}},
	}
	name := "v" + strconv.Itoa(len(p.Spec.Volumes))
	p.Spec.Volumes = append(p.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: pick(p.random, sources...)})
	if container := p.anyContainer(); p.oneIn(2) {
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: "/" + name})
	}
}

func (p podDraft) addHandler() {
	host, port := pick(p.random, "", "192.0.2.1", "probe.example.com"), intstr.FromInt32(8081)
	handler := pick(p.random,
		corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Host: host, Port: port}},
		corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Host: host, Port: port}})
	i := p.IntN(len(p.containers()))
	c := p.containers()[i]
	if i >= len(p.Spec.Containers) { // Of init containers, only a sidecar may have handlers.
		c.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	}
	if p.oneIn(2) {
		*pick(p.random, &c.LivenessProbe, &c.ReadinessProbe, &c.StartupProbe) = &corev1.Probe{ProbeHandler: handler}
		return
	}
	hook := &corev1.LifecycleHandler{HTTPGet: handler.HTTPGet, TCPSocket: handler.TCPSocket}
	c.Lifecycle = pick(p.random, &corev1.Lifecycle{PostStart: hook}, &corev1.Lifecycle{PreStop: hook})
}

// addSysctl has a name from each version of the safe list, and two from none.
func (p podDraft) addSysctl() {
	p.Spec.SecurityContext.Sysctls = []corev1.Sysctl{{Value: "1", Name: pick(p.random,
		"kernel.shm_rmid_forced", "net.ipv4.ip_local_reserved_ports", "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_rmem",
		"net.ipv4.tcp_notsent_lowat", "net.core.somaxconn", "kernel.msgmax")}}
}

func (p podDraft) changePrivileged() { p.anyContainer().SecurityContext.Privileged = new(!p.oneIn(3)) }

func (p podDraft) changeEscalation() {
	p.anyContainer().SecurityContext.AllowPrivilegeEscalation = pick(p.random, nil, new(true))
}

func (p podDraft) addCapability() {
	capabilities := p.anyContainer().SecurityContext.Capabilities
	capabilities.Add = append(capabilities.Add,
		pick[corev1.Capability](p.random, "NET_BIND_SERVICE", "CHOWN", "SETUID", "NET_RAW", "SYS_ADMIN", "CAP_CHOWN", "chown"))
}

func (p podDraft) changeDrop() {
	p.anyContainer().SecurityContext.Capabilities.Drop = pick(p.random,
		nil, []corev1.Capability{"all"}, []corev1.Capability{"NET_RAW"}, []corev1.Capability{"NET_RAW", "ALL"})
}

func (p podDraft) changeProcMount() {
	p.anyContainer().SecurityContext.ProcMount = new(pick(p.random, corev1.DefaultProcMount, corev1.UnmaskedProcMount))
	p.Spec.HostUsers = new(false)
}

func (p podDraft) changeNonRoot() { *p.anyContext().runAsNonRoot = p.optionalBool() }

func (p podDraft) changeUser() { *p.anyContext().runAsUser = new(pick[int64](p.random, 0, 1000)) }

func (p podDraft) changeSELinux() {
	*p.anyContext().seLinux = pick(p.random, []*corev1.SELinuxOptions{
		{Level: "s0:c1,c2"}, {Type: "container_t"}, {Type: "container_engine_t"}, {Type: "spc_t"}, {User: "system_u"}, {Role: "system_r"},
	}...)
}

func (p podDraft) changeSeccomp() {
	*p.anyContext().seccomp = pick(p.random, []*corev1.SeccompProfile{
		nil, {Type: corev1.SeccompProfileTypeUnconfined}, {Type: corev1.SeccompProfileTypeLocalhost, LocalhostProfile: new("widget.json")},
	}...)
}

func (p podDraft) changeAppArmor() {
	*p.anyContext().appArmor = pick(p.random, []*corev1.AppArmorProfile{
		{Type: corev1.AppArmorProfileTypeRuntimeDefault},
		{Type: corev1.AppArmorProfileTypeUnconfined},
		{Type: corev1.AppArmorProfileTypeLocalhost, LocalhostProfile: new("widget")},
	}...)
}

func (p podDraft) annotateSeccomp() {
	metav1.SetMetaDataAnnotation(&p.ObjectMeta, p.anyContext().seccompKey,
		pick(p.random, "runtime/default", "docker/default", "localhost/widget.json", "unconfined"))
}

func (p podDraft) annotateAppArmor() {
	metav1.SetMetaDataAnnotation(&p.ObjectMeta, appArmorPrefix+p.anyContainer().Name,
		pick(p.random, "runtime/default", "localhost/widget", "unconfined"))
}

const appArmorPrefix = "container.apparmor.security.beta.kubernetes.io/"

// settle removes what the server refuses in combination.
func (p podDraft) settle() {
	p.settleOS()
	p.settleHostNamespaces()
	for _, context := range p.contexts() {
		if metav1.HasAnnotation(p.ObjectMeta, context.seccompKey) {
			*context.seccomp = nil
		}
	}
	for _, container := range p.containers() {
		context := container.SecurityContext
		if metav1.HasAnnotation(p.ObjectMeta, appArmorPrefix+container.Name) {
			context.AppArmorProfile, p.Spec.SecurityContext.AppArmorProfile = nil, nil
		}
		if ptr.Deref(context.Privileged, false) {
			context.AllowPrivilegeEscalation = nil
		}
		if ptr.Deref(p.Spec.HostUsers, true) && ptr.Deref(context.ProcMount, "") == corev1.UnmaskedProcMount {
			context.ProcMount = nil
		}
		omitIfEmpty(&context.Capabilities)
		omitIfEmpty(&container.SecurityContext)
	}
	omitIfEmpty(&p.Spec.SecurityContext)
}

func omitIfEmpty[T any](field **T) {
	if *field != nil && reflect.ValueOf(**field).IsZero() {
		*field = nil
	}
}

func (p podDraft) settleOS() {
	switch ptr.Deref(p.Spec.OS, corev1.PodOS{}).Name {
	case corev1.Linux:
		for _, context := range p.contexts() {
			*context.windows = nil
		}
	case corev1.Windows:
		pod := p.Spec.SecurityContext
		*pod = corev1.PodSecurityContext{RunAsNonRoot: pod.RunAsNonRoot, WindowsOptions: pod.WindowsOptions}
		for _, container := range p.containers() {
			context := container.SecurityContext
			*context = corev1.SecurityContext{RunAsNonRoot: context.RunAsNonRoot, WindowsOptions: context.WindowsOptions}
		}
		p.Spec.HostPID, p.Spec.HostIPC, p.Spec.HostUsers = false, false, nil
	}
}

func (p podDraft) settleHostNamespaces() {
	if p.Spec.HostNetwork || p.Spec.HostPID || p.Spec.HostIPC {
		p.Spec.HostUsers, p.Spec.SecurityContext.Sysctls = nil, nil
	}
}
