package apiserver

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func (c *checker) mounts(path *field.Path, container *corev1.Container, volumes volumesByName) {
	mountPaths := sets.New[string]()
	for i, mount := range container.VolumeMounts {
		if volumes.isImage(mount.Name) {
			continue
		}
		at := path.Index(i)
		c.declaredVolume(at.Child("name"), mount.Name, volumes)
		c.uniquePath(at.Child("mountPath"), mount.MountPath, mountPaths)
		c.optional(at.Child("subPath"), mount.SubPath, descendingPath)
		if mount.SubPath != "" && mount.SubPathExpr != "" {
			c.add(field.Invalid(at.Child("subPathExpr"), mount.SubPathExpr, "subPathExpr and subPath are mutually exclusive"))
		} else {
			c.optional(at.Child("subPathExpr"), mount.SubPathExpr, descendingPath)
		}
		at = at.Child("mountPropagation")
		nilOrOneOf(c, at, mount.MountPropagation,
			corev1.MountPropagationBidirectional, corev1.MountPropagationHostToContainer, corev1.MountPropagationNone)
		if ptr.Deref(mount.MountPropagation, "") == corev1.MountPropagationBidirectional && !privileged(container.SecurityContext) {
			c.add(field.Forbidden(at, "Bidirectional mount propagation is available only to privileged containers"))
		}
	}
}

func (c *checker) devices(path *field.Path, container *corev1.Container, volumes volumesByName) {
	if len(container.VolumeDevices) == 0 {
		return
	}
	// A device shares neither its volume nor its path, with a mount or with another device.
	names, paths := sets.New[string](), sets.New[string]()
	for _, mount := range container.VolumeMounts {
		if !volumes.isImage(mount.Name) {
			names.Insert(mount.Name)
			paths.Insert(mount.MountPath)
		}
	}
	for i, device := range container.VolumeDevices {
		at, source := path.Index(i), volumes[device.Name]
		switch {
		case !c.declaredVolume(at.Child("name"), device.Name, volumes):
		case source.PersistentVolumeClaim == nil && source.Ephemeral == nil:
			c.add(field.Invalid(at.Child("name"), device.Name, "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode"))
		case repeated(names, device.Name):
			c.add(field.Invalid(at.Child("name"), device.Name, "must not already exist in volumeMounts or volumeDevices"))
		}
		if c.matches(at.Child("devicePath"), device.DevicePath, noBacksteps) {
			c.uniquePath(at.Child("devicePath"), device.DevicePath, paths)
		}
	}
}

func (c *checker) declaredVolume(path *field.Path, name string, volumes volumesByName) bool {
	return c.require(path, name != "") && (volumes[name] != nil || c.add(field.NotFound(path, name)))
}

func (c *checker) uniquePath(path *field.Path, value string, seen sets.Set[string]) {
	if c.require(path, value != "") && repeated(seen, value) {
		c.add(field.Invalid(path, value, "must be unique"))
	}
}

func noBacksteps(file string) []string {
	if slices.Contains(strings.Split(file, "/"), "..") {
		return []string{"must not contain '..'"}
	}
	return nil
}

func descendingPath(file string) []string {
	if strings.HasPrefix(file, "/") {
		return []string{"must be a relative path"}
	}
	return noBacksteps(file)
}

// projectedPath also keeps clear of the names that the kubelet uses to swap a volume's files.
func projectedPath(file string) []string {
	problems := descendingPath(file)
	if len(problems) == 0 && strings.HasPrefix(file, "..") {
		return []string{"must not start with '..'"}
	}
	return problems
}
