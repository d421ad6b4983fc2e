package apiserver

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

const severalVolumeTypes = "may not specify more than 1 volume type"

type volumesByName map[string]*corev1.VolumeSource

// isImage marks what goes unchecked: a server with image volumes switched off drops them, and their mounts with them.
func (v volumesByName) isImage(name string) bool { return v[name] != nil && v[name].Image != nil }

// volumes returns faulty volumes too. The server does not, and so blames their mounts as well.
func (c *checker) volumes(path *field.Path, volumes []corev1.Volume) volumesByName {
	declared, names := make(volumesByName, len(volumes)), sets.New[string]()
	for i := range volumes {
		at, volume := path.Index(i), &volumes[i]
		if !declared.isImage(volume.Name) {
			declared[volume.Name] = &volume.VolumeSource
		}
		if volume.Image != nil {
			continue
		}
		if c.required(at.Child("name"), volume.Name, validation.IsDNS1123Label) {
			c.unique(at.Child("name"), volume.Name, names)
		}
		c.volumeSource(at, &volume.VolumeSource)
	}
	return declared
}

func (c *checker) volumeSource(path *field.Path, source *corev1.VolumeSource) {
	switch second := secondSource(source); {
	case second != "":
		c.add(field.Forbidden(path.Child(second), severalVolumeTypes))
	case source.EmptyDir != nil:
		if limit := source.EmptyDir.SizeLimit; limit != nil && limit.Sign() < 0 {
			c.add(field.Forbidden(path.Child("emptyDir", "sizeLimit"), "SizeLimit field must be a valid resource quantity"))
		}
	case source.HostPath != nil:
		c.required(path.Child("hostPath", "path"), source.HostPath.Path, noBacksteps)
		emptyOrOneOf(c, path.Child("hostPath", "type"), ptr.Deref(source.HostPath.Type, ""),
			corev1.HostPathBlockDev, corev1.HostPathCharDev, corev1.HostPathDirectory, corev1.HostPathDirectoryOrCreate,
			corev1.HostPathFile, corev1.HostPathFileOrCreate, corev1.HostPathSocket)
	case source.Secret != nil:
		c.require(path.Child("secret", "secretName"), source.Secret.SecretName != "")
		c.fileMode(path.Child("secret", "defaultMode"), source.Secret.DefaultMode)
		c.keyFiles(path.Child("secret", "items"), source.Secret.Items, nil)
	case source.ConfigMap != nil:
		c.require(path.Child("configMap", "name"), source.ConfigMap.Name != "")
		c.fileMode(path.Child("configMap", "defaultMode"), source.ConfigMap.DefaultMode)
		c.keyFiles(path.Child("configMap", "items"), source.ConfigMap.Items, nil)
	case source.DownwardAPI != nil:
		c.fileMode(path.Child("downwardAPI", "defaultMode"), source.DownwardAPI.DefaultMode)
		c.downwardFiles(path.Child("downwardAPI", "items"), source.DownwardAPI.Items, nil)
	case source.Projected != nil:
		c.fileMode(path.Child("projected", "defaultMode"), source.Projected.DefaultMode)
		c.projections(path.Child("projected", "sources"), source.Projected.Sources)
	case source.PersistentVolumeClaim != nil:
		c.require(path.Child("persistentVolumeClaim", "claimName"), source.PersistentVolumeClaim.ClaimName != "")
	case source.CSI != nil:
		c.required(path.Child("csi", "driver"), source.CSI.Driver, csiDriverName)
		if secret := source.CSI.NodePublishSecretRef; secret != nil {
			c.required(path.Child("csi", "nodePublishSecretRef", "name"), secret.Name, validation.IsDNS1123Subdomain)
		}
	case source.NFS != nil:
		c.require(path.Child("nfs", "server"), source.NFS.Server != "")
		if at := path.Child("nfs", "path"); c.require(at, source.NFS.Path != "") && !strings.HasPrefix(source.NFS.Path, "/") {
			c.add(field.Invalid(at, source.NFS.Path, "must be an absolute path"))
		}
	}
}

func csiDriverName(driver string) []string {
	const maxLength = 63
	if len(driver) > maxLength {
		return []string{validation.MaxLenError(maxLength)}
	}
	return validation.IsDNS1123Subdomain(strings.ToLower(driver))
}

// secondSource names a volume's second source, if it has one. Older servers drop the sources declared after csi.
func secondSource(source *corev1.VolumeSource) string {
	sources, seenFirst := reflect.ValueOf(source).Elem(), false
	lastKnown, _ := sources.Type().FieldByName("CSI")
	for i := range lastKnown.Index[0] + 1 {
		if sources.Field(i).IsNil() {
			continue
		}
		if seenFirst {
			name, _ := jsonTag(sources.Type().Field(i))
			return name
		}
		seenFirst = true
	}
	return ""
}

func (c *checker) projections(path *field.Path, sources []corev1.VolumeProjection) {
	files := sets.New[string]()
	for i, source := range sources {
		switch at := path.Index(i); {
		case count(source.Secret != nil, source.ConfigMap != nil, source.DownwardAPI != nil, source.ServiceAccountToken != nil) > 1:
			c.add(field.Forbidden(at, severalVolumeTypes))
		case source.Secret != nil:
			c.require(at.Child("secret", "name"), source.Secret.Name != "")
			c.keyFiles(at.Child("secret", "items"), source.Secret.Items, files)
		case source.ConfigMap != nil:
			c.require(at.Child("configMap", "name"), source.ConfigMap.Name != "")
			c.keyFiles(at.Child("configMap", "items"), source.ConfigMap.Items, files)
		case source.DownwardAPI != nil:
			c.downwardFiles(at.Child("downwardAPI", "items"), source.DownwardAPI.Items, files)
		case source.ServiceAccountToken != nil:
			c.token(at.Child("serviceAccountToken"), source.ServiceAccountToken)
		}
	}
}

func (c *checker) token(path *field.Path, token *corev1.ServiceAccountTokenProjection) {
	c.require(path.Child("path"), token.Path != "")
	switch seconds := ptr.Deref(token.ExpirationSeconds, 3600); {
	case seconds < 600:
		c.add(field.Invalid(path.Child("expirationSeconds"), seconds, "may not specify a duration less than 10 minutes"))
	case seconds > 1<<32:
		c.add(field.Invalid(path.Child("expirationSeconds"), seconds, "may not specify a duration larger than 2^32 seconds"))
	}
}

func (c *checker) keyFiles(path *field.Path, items []corev1.KeyToPath, taken sets.Set[string]) {
	for i, item := range items {
		c.require(path.Index(i).Child("key"), item.Key != "")
		c.file(path.Index(i), item.Path, item.Mode, taken)
	}
}

func (c *checker) downwardFiles(path *field.Path, items []corev1.DownwardAPIVolumeFile, taken sets.Set[string]) {
	for i, item := range items {
		at := path.Index(i)
		c.file(at, item.Path, item.Mode, taken)
		switch {
		case item.FieldRef != nil && item.ResourceFieldRef != nil:
			c.add(field.Invalid(at, "resource", "fieldRef and resourceFieldRef can not be specified simultaneously"))
		case item.FieldRef != nil:
			c.fieldRef(at.Child("fieldRef"), item.FieldRef, volumeFieldPaths)
		case item.ResourceFieldRef != nil:
			c.require(at.Child("resourceFieldRef", "containerName"), item.ResourceFieldRef.ContainerName != "")
			c.resourceFieldRef(at.Child("resourceFieldRef"), item.ResourceFieldRef)
		default:
			c.add(field.Required(at, "one of fieldRef and resourceFieldRef is required"))
		}
	}
}

// file checks one item of a volume. taken is nil outside projected volumes, which alone refuse a repeated path.
func (c *checker) file(path *field.Path, name string, mode *int32, taken sets.Set[string]) {
	if c.required(path.Child("path"), name, projectedPath) && taken != nil && repeated(taken, name) {
		c.add(field.Invalid(path.Child("path"), name, "conflicting duplicate paths"))
	}
	c.fileMode(path.Child("mode"), mode)
}

func (c *checker) fileMode(path *field.Path, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		c.add(field.Invalid(path, *mode, "must be a number between 0 and 0777 (octal), both inclusive"))
	}
}
