package checks

import (
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/serving"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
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

// containerMount is a mount with the container that has it.
type containerMount struct {
	corev1.VolumeMount
	container install.Container
}

func (m containerMount) at() source.Place { return m.container.MountAt(m.VolumeMount) }

// writtenMounts lists the mounts in the CSV by their volume's name.
func writtenMounts(d *install.Deployment) map[string][]containerMount {
	mounts := map[string][]containerMount{}
	for c := range d.Containers() {
		for _, mount := range c.Written.VolumeMounts {
			mounts[mount.Name] = append(mounts[mount.Name], containerMount{mount, c})
		}
	}
	return mounts
}

func volumesByName(volumes []corev1.Volume) map[string]corev1.Volume {
	byName := make(map[string]corev1.Volume, len(volumes))
	for _, volume := range volumes {
		byName[volume.Name] = volume
	}
	return byName
}

// olmSecretVolume is a volume on OLM's Secret, for a help text. At controller-runtime's directory it works on every OLM.
func olmSecretVolume(d *install.Deployment, name string) string {
	return fmt.Sprintf("{name: %s, secret: {secretName: %s}}", name, d.SecretName)
}

// isLeftOver reports whether a volume's mounts can go with no harm on any target: OLM mounts the same directories
// wherever it can, and each server finds its certificate without them.
func isLeftOver(p *pass, d *install.Deployment, mounts []containerMount) bool {
	if slices.ContainsFunc(mounts, func(m containerMount) bool { return m.container.Init || !isCertificateDir(m.MountPath) }) {
		return false
	}
	if !p.anyTarget(target.WebhookCertMount.Off) {
		return true
	}
	servers := serving.Servers(d, p.settings.certificates)
	return len(servers) > 0 && !slices.ContainsFunc(servers, func(s serving.Server) bool {
		return len(s.Files) == 0 || slices.ContainsFunc(s.Files, func(f serving.File) bool { return path.Dir(f.Path) != install.APIServiceMount.Dir })
	})
}

// removeMounts takes a volume's mounts out of the pod, and the volume too if it is declared.
func removeMounts(d *install.Deployment, mounts []containerMount) fix {
	name := mounts[0].Name
	var parts [][]edit.Edit
	var ofContainer []source.Place
	for i, mount := range mounts {
		ofContainer = append(ofContainer, mount.at())
		if i+1 == len(mounts) || mounts[i+1].container.Container != mount.container.Container {
			parts, ofContainer = append(parts, edit.Remove(ofContainer...)), nil
		}
	}
	if volume := d.VolumeAt(name); volume.Exists() {
		return fix{description: fmt.Sprintf("remove volume %q and its mounts", name), edits: edit.All(append(parts, edit.Remove(volume))...)}
	}
	return fix{description: fmt.Sprintf("remove the mounts of %q", name), edits: edit.All(parts...)}
}
