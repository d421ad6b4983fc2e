package checks

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/install"
)

// isCertificateMount tells the mounts whose missing volume is webhook-cert-volume-dangling's to report.
func isCertificateMount(d *install.Deployment, mount corev1.VolumeMount) bool {
	return mount.Name == install.APIServiceMount.Volume || mount.Name == install.WebhookMount.Volume ||
		isCertificateDir(mount.MountPath) || slices.Contains(d.RemovedVolumes, mount.Name)
}

func isCertificateDir(dir string) bool {
	dir = path.Clean(dir)
	return dir == install.APIServiceMount.Dir || dir == install.WebhookMount.Dir
}
