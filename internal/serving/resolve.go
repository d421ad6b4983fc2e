package serving

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/install"
)

// Presence says whether a server finds a file once OLM has edited its pod.
type Presence uint8

const (
	// Unknown is a file in a volume that the bundle fills by itself.
	Unknown Presence = iota
	// Present is a file of OLM's Secret.
	Present
	// Absent means that OLM's Secret is mounted there, and has no such file.
	Absent
	// Unmounted means that no volume covers the path.
	Unmounted
)

// Find looks for one of a server's files in its deployment's pod.
func (s Server) Find(d *install.Deployment, file File) Presence {
	mounts := Covering(s.VolumeMounts, file.Path)
	if len(mounts) == 0 {
		return Unmounted
	}
	mount, volumes := mounts[0], d.Pod.Spec.Volumes
	i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
	if len(mounts) > 1 || mount.SubPathExpr != "" || i < 0 || !HoldsOLMSecret(d, volumes[i]) || file.guessedName {
		return Unknown
	}
	below := strings.TrimPrefix(file.Path, path.Clean(mount.MountPath))
	if holds(volumes[i].Secret, d.SecretKeys, path.Join("/", mount.SubPath, below)) {
		return Present
	}
	return Absent
}

// HoldsOLMSecret reports whether a volume is on the Secret that OLM makes for the deployment.
func HoldsOLMSecret(d *install.Deployment, volume corev1.Volume) bool {
	return d.SecretName != "" && volume.Secret != nil && volume.Secret.SecretName == d.SecretName
}

// Covering returns the innermost mounts that hold a file. There are several if their paths differ only in spelling.
func Covering(mounts []corev1.VolumeMount, file string) []corev1.VolumeMount {
	var innermost []corev1.VolumeMount
	longest := 0
	for _, mount := range mounts {
		switch dir := path.Clean(mount.MountPath); {
		case !isWithin(file, dir) || len(dir) < longest:
		case len(dir) == longest:
			innermost = append(innermost, mount)
		default:
			innermost, longest = []corev1.VolumeMount{mount}, len(dir)
		}
	}
	return innermost
}

// holds takes a path from the volume's root, which may name a directory.
func holds(volume *corev1.SecretVolumeSource, keys []string, wanted string) bool {
	isWanted := func(name string) bool { return isWithin(path.Join("/", name), wanted) }
	if len(volume.Items) == 0 {
		return slices.ContainsFunc(keys, isWanted)
	}
	return slices.ContainsFunc(volume.Items, func(item corev1.KeyToPath) bool { return isWanted(item.Path) })
}
