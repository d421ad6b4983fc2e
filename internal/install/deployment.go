package install

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/source"
)

// Deployment is one entry of the CSV's deployments, on its way to a pod.
type Deployment struct {
	Name string
	// At is the entry in the CSV.
	At source.Place
	// Written is the spec in the CSV, Submitted what OLM sends, and Pod its template with the API server's defaults.
	// Containers keep their positions throughout; volumes and mounts may not.
	Written   *appsv1.DeploymentSpec
	Submitted *appsv1.Deployment
	Pod       *corev1.PodTemplateSpec

	// Serves lists the webhooks and API services that name the deployment. The other fields are set only if there are any.
	Serves []*Endpoint
	// ServiceName and SecretName are those of the objects that OLM makes for it.
	ServiceName, SecretName string
	// SecretKeys are the keys that the Secret can have.
	SecretKeys []string
	// CertMounts are the volumes that OLM gives the pod.
	CertMounts []CertMount
	// RemovedVolumes are the names that OLMv1 takes out of the pod, with their mounts in regular containers.
	RemovedVolumes []string
	// Unsettled means that classic OLM would change the pod again if it added its mounts a second time.
	Unsettled bool
}

// String names the deployment for a message, as in: Deployment "manager".
func (d *Deployment) String() string { return fmt.Sprintf("Deployment %q", d.Name) }

// TemplateAt is the place of the pod template.
func (d *Deployment) TemplateAt() source.Place { return d.At.Field("spec", "template") }

// PodAt is the place of the pod's spec.
func (d *Deployment) PodAt() source.Place { return d.TemplateAt().Field("spec") }

// VolumeAt is the place of a volume, which is missing for one that OLM adds.
func (d *Deployment) VolumeAt(name string) source.Place {
	i := slices.IndexFunc(d.Written.Template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name })
	return d.PodAt().Field("volumes").Item(i)
}

// ServiceAccount is the account under which the pod runs.
func (d *Deployment) ServiceAccount() string {
	return cmp.Or(d.Pod.Spec.ServiceAccountName, d.Pod.Spec.DeprecatedServiceAccount, "default")
}

// Container is one container or init container of a Deployment's Pod.
type Container struct {
	*corev1.Container
	// Written is the container as the CSV has it, at At.
	Written *corev1.Container
	At      source.Place
	Init    bool
}

// String names the container for a message, as in: init container "setup".
func (c Container) String() string {
	if c.Init {
		return fmt.Sprintf("init container %q", c.Name)
	}
	return fmt.Sprintf("container %q", c.Name)
}

// MountAt is the place of a mount, which is missing for one that OLM adds.
func (c Container) MountAt(mount corev1.VolumeMount) source.Place {
	i := slices.IndexFunc(c.Written.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == mount.Name && m.MountPath == mount.MountPath })
	return c.At.Field("volumeMounts").Item(i)
}

// Containers yields the pod's init containers, and then its containers.
func (d *Deployment) Containers() iter.Seq[Container] {
	return func(yield func(Container) bool) {
		pod, written, at := &d.Pod.Spec, &d.Written.Template.Spec, d.PodAt()
		for i := range pod.InitContainers {
			if !yield(Container{&pod.InitContainers[i], &written.InitContainers[i], at.Field("initContainers").Item(i), true}) {
				return
			}
		}
		for i := range pod.Containers {
			if !yield(Container{&pod.Containers[i], &written.Containers[i], at.Field("containers").Item(i), false}) {
				return
			}
		}
	}
}

// withDefaults applies those defaults of the API server that can change an admission verdict.
func withDefaults(template corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	pod := &template.Spec
	pod.Volumes = slices.Clone(pod.Volumes)
	for i := range pod.Volumes {
		if volume := &pod.Volumes[i]; volume.VolumeSource == (corev1.VolumeSource{}) {
			volume.EmptyDir = &corev1.EmptyDirVolumeSource{}
		}
	}
	if pod.HostNetwork {
		pod.InitContainers, pod.Containers = withHostPorts(pod.InitContainers), withHostPorts(pod.Containers)
	}
	return &template
}

func withHostPorts(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		ports := slices.Clone(containers[i].Ports)
		for j := range ports {
			ports[j].HostPort = cmp.Or(ports[j].HostPort, ports[j].ContainerPort)
		}
		containers[i].Ports = ports
	}
	return containers
}
