// Package bundle loads a registry+v1 bundle into typed objects, each with its place in a file.
// It records what is broken and judges nothing; that is for the rules.
package bundle

import (
	"iter"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmlint/olmlint/internal/source"
)

// The keys of metadata/annotations.yaml.
const (
	annotationPrefix     = "operators.operatorframework.io.bundle."
	MediaTypeKey         = annotationPrefix + "mediatype.v1"
	ManifestsKey         = annotationPrefix + "manifests.v1"
	MetadataKey          = annotationPrefix + "metadata.v1"
	PackageKey           = annotationPrefix + "package.v1"
	ChannelsKey          = annotationPrefix + "channels.v1"
	DefaultChannelKey    = annotationPrefix + "channel.default.v1"
	OpenShiftVersionsKey = "com.redhat.openshift.versions"
)

// The directories of a bundle.
const (
	ManifestsDir = "manifests"
	MetadataDir  = "metadata"
)

// Form says how much of a bundle an input holds. Each form has all that those before it have.
type Form uint8

const (
	// Listing is a catalog entry with no trace of the CSV.
	Listing Form = iota
	// Summary is a catalog entry with olm.csv.metadata: a CSV without deployments, permissions or webhooks.
	Summary
	// Objects is a catalog entry with olm.bundle.object: every manifest, but not the files of metadata/.
	Objects
	// Files is a directory or an image.
	Files
)

// Bundle is one version of an operator.
type Bundle struct {
	// Input is the name that reports use.
	Input            string
	Form             Form
	Package, Version string
	// Home is where to point at the bundle as a whole.
	Home source.Place

	// CSV is the first one by file name, or nil.
	CSV *CSV
	// Objects are all that the manifests hold, CSVs and CRDs included, in the order of the files.
	Objects []*Object

	Manifests, Metadata []*File
	// Dirs describes manifests/ and metadata/, for the form Files.
	Dirs []Dir
	// Oversize says which limit the bundle is past. Then none of its files was read.
	Oversize string
	// PackedSize is the size of the manifests as classic OLM stores them, or 0 where that is far below its limit.
	PackedSize int

	// Annotations is the map in annotations.yaml, and Dependencies the list in dependencies.yaml. Either may be missing.
	Annotations, Dependencies source.Place
	// Properties are the maps with a type and a value, from properties.yaml and the CSV's olm.properties, or from the catalog entry.
	Properties []source.Place
}

// Dir is one of the bundle's two directories.
type Dir struct {
	Name string
	// Err is why it cannot be listed.
	Err     error
	Subdirs []string
}

// CSV is the ClusterServiceVersion, decoded as classic OLM decodes it.
type CSV struct {
	*v1alpha1.ClusterServiceVersion
	// Object has the CSV's place, and what did not fit its type.
	Object *Object
}

// At is the place of a field, such as At("spec", "installModes").
func (c *CSV) At(fields ...string) source.Place { return c.Object.At.Field(fields...) }

// AnnotationAt is the place of one of the CSV's annotations.
func (c *CSV) AnnotationAt(key string) source.Place { return c.At("metadata", "annotations").Key(key) }

// Supports reports whether the CSV supports an install mode.
func (c *CSV) Supports(mode v1alpha1.InstallModeType) bool {
	return slices.Contains(c.Spec.InstallModes, v1alpha1.InstallMode{Type: mode, Supported: true})
}

// Permissions yields each entry of permissions and clusterPermissions with its place; the place's parent has that Name.
func (c *CSV) Permissions() iter.Seq2[*v1alpha1.StrategyDeploymentPermissions, source.Place] {
	return func(yield func(*v1alpha1.StrategyDeploymentPermissions, source.Place) bool) {
		strategy, at := &c.Spec.InstallStrategy.StrategySpec, c.At("spec", "install", "spec")
		for i := range strategy.Permissions {
			if !yield(&strategy.Permissions[i], at.Field("permissions").Item(i)) {
				return
			}
		}
		for i := range strategy.ClusterPermissions {
			if !yield(&strategy.ClusterPermissions[i], at.Field("clusterPermissions").Item(i)) {
				return
			}
		}
	}
}

// OfKind yields the objects of one kind.
func (b *Bundle) OfKind(kind string) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, object := range b.Objects {
			if object.Kind == kind && !yield(object) {
				return
			}
		}
	}
}

// CRDs yields the objects that were decoded as CRDs.
func (b *Bundle) CRDs() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, object := range b.Objects {
			if object.CRD != nil && !yield(object) {
				return
			}
		}
	}
}

// HasAllManifests reports whether every manifest is at hand and could be read, so that what is not found is not there.
func (b *Bundle) HasAllManifests() bool {
	return b.Form >= Objects && !slices.ContainsFunc(b.Manifests, (*File).isBroken)
}

// RawSize is the size of the manifests as they are written.
func (b *Bundle) RawSize() int {
	size := 0
	for _, file := range b.Manifests {
		size += len(file.Text)
	}
	return size
}
