package podsecurity

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
)

// Setting is one value in a pod that admission may object to.
type Setting struct {
	// Owner names the Deployment, and the container if the value is in one.
	Owner string
	// Field is the value's path within its owner.
	Field string
	At    source.Place
	// Alone is a pod that has this setting and no other. A judge that refuses it, refuses the setting.
	Alone *corev1.PodTemplateSpec
}

// String is a clause such as: Deployment "agent" sets hostPID to true.
func (s Setting) String() string {
	switch s.At.Kind() {
	case source.String:
		return fmt.Sprintf("%s sets %s to %q", s.Owner, s.Field, s.At.Text())
	case source.Bool, source.Number:
		return fmt.Sprintf("%s sets %s to %s", s.Owner, s.Field, s.At.Text())
	}
	return s.Owner + " sets " + s.Field
}

// Settings takes a deployment's pod apart: first the pod's own settings, then each container's.
func Settings(d *install.Deployment) []Setting {
	s := splitter{pod: d.Pod, owner: d.String(), at: d.PodAt()}
	s.splitPod()
	s.splitVolumes(d)
	s.splitAnnotations(d)
	for c := range d.Containers() {
		s.owner, s.container, s.at = ownerOf(d, c), c.Name, c.At
		s.splitContainer(c.Written)
	}
	return s.settings
}

func ownerOf(d *install.Deployment, c install.Container) string {
	return c.String() + " of " + d.String()
}

// Bare is a pod with one empty container. It keeps only the fields of another pod that change which checks apply.
func Bare(like *corev1.PodTemplateSpec, container string) *corev1.PodTemplateSpec {
	return &corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		OS: like.Spec.OS, HostUsers: like.Spec.HostUsers, SecurityContext: &corev1.PodSecurityContext{},
		Containers: []corev1.Container{{Name: container, SecurityContext: &corev1.SecurityContext{}}},
	}}
}

// VolumeType is the name of the field that gives a volume its source.
func VolumeType(volume *corev1.Volume) string {
	for field, value := range reflect.ValueOf(&volume.VolumeSource).Elem().Fields() {
		if !value.IsZero() {
			return jsonName(field)
		}
	}
	return "emptyDir"
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// splitter collects the settings of one owner after another.
type splitter struct {
	pod              *corev1.PodTemplateSpec
	owner, container string
	at               source.Place
	settings         []Setting
}

// add records a setting, and returns the bare pod to put it in.
func (s *splitter) add(field string) *corev1.PodTemplateSpec {
	return s.addAt(field, s.at.Follow(field))
}

func (s *splitter) addAt(field string, at source.Place) *corev1.PodTemplateSpec {
	alone := Bare(s.pod, s.container)
	s.settings = append(s.settings, Setting{s.owner, field, at, alone})
	return alone
}

func (s *splitter) addToContainer(field string) *corev1.Container {
	return &s.add(field).Spec.Containers[0]
}

func (s *splitter) splitPod() {
	spec := &s.pod.Spec
	if spec.HostNetwork {
		s.add("hostNetwork").Spec.HostNetwork = true
	}
	if spec.HostPID {
		s.add("hostPID").Spec.HostPID = true
	}
	if spec.HostIPC {
		s.add("hostIPC").Spec.HostIPC = true
	}
	if spec.SecurityContext == nil {
		return
	}
	context := *spec.SecurityContext
	for i := range context.Sysctls {
		s.add(fmt.Sprintf("securityContext.sysctls[%d].name", i)).Spec.SecurityContext.Sysctls = context.Sysctls[i : i+1]
	}
	context.Sysctls = nil
	splitContext(&context, func(field string) *corev1.PodSecurityContext { return s.add(field).Spec.SecurityContext })
}

// splitContext copies each field that is set into the empty context that add returns for it.
func splitContext[Context any](context *Context, add func(field string) *Context) {
	deciding := map[string]string{"seccompProfile": ".type", "appArmorProfile": ".type", "windowsOptions": ".hostProcess"}
	for field, value := range reflect.ValueOf(context).Elem().Fields() {
		if name := jsonName(field); !value.IsZero() {
			reflect.ValueOf(add("securityContext." + name + deciding[name])).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
}

// splitVolumes leaves out the volumes that OLM adds, which are secrets.
func (s *splitter) splitVolumes(d *install.Deployment) {
	written := map[string]source.Place{}
	for at := range s.at.Field("volumes").Items() {
		written[at.Field("name").Text()] = at
	}
	for i, volume := range d.Pod.Spec.Volumes {
		if at, found := written[volume.Name]; found {
			kind := VolumeType(&volume)
			s.addAt(fmt.Sprintf("%s in volume %q", kind, volume.Name), at.Field(kind)).Spec.Volumes = d.Pod.Spec.Volumes[i : i+1]
		}
	}
}

// splitAnnotations covers the annotations that came before the seccomp and AppArmor fields.
func (s *splitter) splitAnnotations(d *install.Deployment) {
	isContainer := map[string]bool{}
	for c := range d.Containers() {
		isContainer[c.Name] = true
	}
	for _, key := range slices.Sorted(maps.Keys(s.pod.Annotations)) {
		name, ofContainer := strings.CutPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix)
		isSeccomp := key == corev1.SeccompPodAnnotationKey || ofContainer && isContainer[name]
		if isSeccomp || strings.HasPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix) {
			alone := s.addAt(fmt.Sprintf("annotation %q", key), AnnotationAt(d, key))
			alone.Annotations, alone.Spec.Containers[0].Name = map[string]string{key: s.pod.Annotations[key]}, name
		}
	}
}

// AnnotationAt finds where a pod's annotation is written: in its template, or in the CSV, whose annotations OLM copies.
func AnnotationAt(d *install.Deployment, key string) source.Place {
	own := d.TemplateAt().Field("metadata", "annotations").Key(key)
	if own.Exists() && own.Text() == d.Pod.Annotations[key] {
		return own
	}
	csv := d.At
	for csv.Parent().File == d.At.File && csv.Parent().Exists() {
		csv = csv.Parent()
	}
	return csv.Field("metadata", "annotations").Key(key)
}

func (s *splitter) splitContainer(c *corev1.Container) {
	if c.SecurityContext != nil {
		context := *c.SecurityContext
		context.Capabilities = nil
		splitContext(&context, func(field string) *corev1.SecurityContext { return s.addToContainer(field).SecurityContext })
		if capabilities := c.SecurityContext.Capabilities; capabilities != nil {
			for i := range capabilities.Add {
				alone := s.addToContainer(fmt.Sprintf("securityContext.capabilities.add[%d]", i))
				alone.SecurityContext.Capabilities = &corev1.Capabilities{Add: capabilities.Add[i : i+1]}
			}
		}
	}
	for i, port := range c.Ports {
		if port.HostPort != 0 {
			s.addToContainer(fmt.Sprintf("ports[%d].hostPort", i)).Ports = c.Ports[i : i+1]
		}
	}
	s.splitProbe("livenessProbe", c.LivenessProbe)
	s.splitProbe("readinessProbe", c.ReadinessProbe)
	s.splitProbe("startupProbe", c.StartupProbe)
	if c.Lifecycle != nil {
		s.splitHook("lifecycle.postStart", c.Lifecycle.PostStart)
		s.splitHook("lifecycle.preStop", c.Lifecycle.PreStop)
	}
}

func (s *splitter) splitProbe(field string, probe *corev1.Probe) {
	if probe != nil {
		s.splitHook(field, &corev1.LifecycleHandler{HTTPGet: probe.HTTPGet, TCPSocket: probe.TCPSocket})
	}
}

// splitHook serves probes too, since one check judges the hosts of both.
func (s *splitter) splitHook(field string, hook *corev1.LifecycleHandler) {
	switch {
	case hook == nil:
	case hook.HTTPGet != nil && hook.HTTPGet.Host != "":
		s.addToContainer(field + ".httpGet.host").Lifecycle = &corev1.Lifecycle{PostStart: hook}
	case hook.TCPSocket != nil && hook.TCPSocket.Host != "":
		s.addToContainer(field + ".tcpSocket.host").Lifecycle = &corev1.Lifecycle{PostStart: hook}
	}
}
