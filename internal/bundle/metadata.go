package bundle

import (
	"slices"

	"github.com/olmlint/olmlint/internal/source"
)

// PropertiesAnnotation is the CSV annotation that holds a JSON list of properties.
const PropertiesAnnotation = "olm.properties"

func (b *Bundle) readMetadata() {
	b.Annotations = b.MetadataAt("annotations")
	b.Dependencies = b.MetadataAt("dependencies")
	b.Properties = slices.Collect(b.MetadataAt("properties").Items())
	b.Package = b.Annotations.Key(PackageKey).Text()
	b.Home = (&source.File{Path: b.Input}).At(0)
	if files := slices.Concat(b.Metadata, b.Manifests); len(files) > 0 {
		b.Home = b.Annotations.Or(files[0].At(0))
	}
	if b.CSV != nil {
		b.Home = b.CSV.At("metadata", "name")
		annotated, _ := b.CSV.AnnotationAt(PropertiesAnnotation).JSON() // A rule reports why it is not JSON.
		b.Properties = slices.AppendSeq(b.Properties, annotated.Items())
	}
}

// MetadataAt finds annotations, dependencies or properties by content, as opm does: the first file of metadata/ that has the key, whatever its name.
func (b *Bundle) MetadataAt(key string) source.Place {
	var empty source.Place
	for _, file := range b.Metadata {
		value := file.First().Field(key)
		if value.Len() > 0 {
			return value
		}
		empty = empty.Or(value)
	}
	if !empty.Exists() {
		return source.Place{}
	}
	return empty
}
