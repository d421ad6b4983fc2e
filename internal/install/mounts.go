package install

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// CertMount is one of the two ways in which OLM hands a pod its serving certificate.
type CertMount struct {
	Volume, Dir, CertFile, KeyFile string
}

var (
	// APIServiceMount is there on every OLM.
	APIServiceMount = CertMount{"apiservice-cert", "/apiserver.local.config/certificates", "apiserver.crt", "apiserver.key"}
	// WebhookMount is where controller-runtime looks by default. Only targets with WebhookCertMount have it.
	WebhookMount = CertMount{"webhook-cert", "/tmp/k8s-webhook-server/serving-certs", "tls.crt", "tls.key"}
)

func (m CertMount) volume(secret string) corev1.Volume {
	items := []corev1.KeyToPath{{Key: corev1.TLSCertKey, Path: m.CertFile}, {Key: corev1.TLSPrivateKeyKey, Path: m.KeyFile}}
	return corev1.Volume{Name: m.Volume, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret, Items: items}}}
}

func (m CertMount) mount() corev1.VolumeMount {
	return corev1.VolumeMount{Name: m.Volume, MountPath: m.Dir}
}

// withOwnMounts copies as much of a pod as OLM edits.
func withOwnMounts(pod corev1.PodSpec) corev1.PodSpec {
	pod.Volumes, pod.Containers = slices.Clone(pod.Volumes), slices.Clone(pod.Containers)
	for i := range pod.Containers {
		pod.Containers[i].VolumeMounts = slices.Clone(pod.Containers[i].VolumeMounts)
	}
	return pod
}

// mountAsClassic mirrors AddDefaultCertVolumeAndVolumeMounts in OLM's pkg/controller/install.
// It reports whether doing so again would change the pod once more.
func mountAsClassic(pod *corev1.PodSpec, secret string, mounts []CertMount) (unsettled bool) {
	mountAll := func(pod *corev1.PodSpec) {
		for _, mount := range mounts {
			mount.overlay(pod, secret)
		}
	}
	mountAll(pod)
	again := withOwnMounts(*pod)
	mountAll(&again)
	return !slices.EqualFunc(pod.Containers, again.Containers, func(a, b corev1.Container) bool {
		return reflect.DeepEqual(a.VolumeMounts, b.VolumeMounts)
	})
}

// overlay overwrites a volume of the same name, and a mount at the same path. It leaves a mount of the same name alone.
func (m CertMount) overlay(pod *corev1.PodSpec, secret string) {
	if i := slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == m.Volume }); i >= 0 {
		pod.Volumes[i] = m.volume(secret)
	} else {
		pod.Volumes = append(pod.Volumes, m.volume(secret))
	}
	for i := range pod.Containers {
		mounts := &pod.Containers[i].VolumeMounts
		j := slices.IndexFunc(*mounts, func(old corev1.VolumeMount) bool { return old.Name == m.Volume || old.MountPath == m.Dir })
		if j < 0 {
			*mounts = append(*mounts, m.mount())
		} else if (*mounts)[j].Name != m.Volume {
			(*mounts)[j] = m.mount()
		}
	}
}

// mountAsV1 mirrors ensureCorrectDeploymentCertVolumes in operator-controller, and returns the names that it removes.
func mountAsV1(pod *corev1.PodSpec, secret string) []string {
	removed := []string{WebhookMount.Volume, APIServiceMount.Volume}
	isRemoved := map[string]bool{WebhookMount.Volume: true, APIServiceMount.Volume: true}
	for _, container := range pod.Containers {
		for _, mount := range container.VolumeMounts {
			if (mount.MountPath == WebhookMount.Dir || mount.MountPath == APIServiceMount.Dir) && !isRemoved[mount.Name] {
				isRemoved[mount.Name], removed = true, append(removed, mount.Name)
			}
		}
	}
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(v corev1.Volume) bool { return isRemoved[v.Name] })
	pod.Volumes = append(pod.Volumes, WebhookMount.volume(secret), APIServiceMount.volume(secret))
	for i := range pod.Containers {
		mounts := &pod.Containers[i].VolumeMounts
		*mounts = slices.DeleteFunc(*mounts, func(m corev1.VolumeMount) bool { return isRemoved[m.Name] })
		*mounts = append(*mounts, WebhookMount.mount(), APIServiceMount.mount())
	}
	return removed
}
