package install

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/source"
)

// Locate follows a path in the Submitted Deployment back to the CSV, where OLM's edits may have left volumes and mounts
// at other positions. For a path within a mount it also returns that mount, as submitted.
func (d *Deployment) Locate(path string) (source.Place, *corev1.VolumeMount) {
	submitted, written := &d.Submitted.Spec.Template.Spec, &d.Written.Template.Spec
	inPod := strings.TrimPrefix(path, "spec.template.spec.")
	if i, rest, found := cutItem(inPod, "volumes"); found {
		return d.PodAt().Field("volumes").Item(writtenIndex(submitted.Volumes, written.Volumes, i, volumeName)).Follow(rest), nil
	}
	list, containers, writtenContainers := "containers", submitted.Containers, written.Containers
	if strings.HasPrefix(inPod, "init") {
		list, containers, writtenContainers = "initContainers", submitted.InitContainers, written.InitContainers
	}
	if i, rest, found := cutItem(inPod, list); found {
		if j, rest, found := cutItem(rest, "volumeMounts"); found {
			mounts := containers[i].VolumeMounts
			at := d.PodAt().Field(list).Item(i).Field("volumeMounts")
			return at.Item(writtenIndex(mounts, writtenContainers[i].VolumeMounts, j, mountName)).Follow(rest), &mounts[j]
		}
	}
	return d.At.Follow(path), nil
}

// cutItem reads LIST[INDEX] at the start of a path.
func cutItem(path, list string) (index int, rest string, found bool) {
	rest, found = strings.CutPrefix(path, list+"[")
	number, rest, _ := strings.Cut(rest, "]")
	index, err := strconv.Atoi(number)
	return index, strings.TrimPrefix(rest, "."), found && err == nil
}

func volumeName(v corev1.Volume) string { return v.Name }

func mountName(m corev1.VolumeMount) string { return m.Name + " " + m.MountPath }

// writtenIndex finds a submitted item among those written, or gives -1 for one that OLM added. OLM only removes and appends, so it cannot have moved down.
func writtenIndex[T any](submitted, written []T, i int, identity func(T) string) int {
	later := written[min(i, len(written)):]
	if j := slices.IndexFunc(later, func(item T) bool { return identity(item) == identity(submitted[i]) }); j >= 0 {
		return i + j
	}
	return -1
}
