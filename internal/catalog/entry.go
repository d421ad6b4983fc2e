package catalog

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

// Load makes as much of a bundle as the entry holds, under the name input. It also gives the place of the entry's image.
func (e *Entry) Load(loader *bundle.Loader, input string) (b *bundle.Bundle, image source.Place, err error) {
	root, err := e.at.load()
	if err != nil {
		return nil, image, err
	}
	version, err := versionOf(root)
	if err != nil {
		return nil, image, err
	}
	manifests, err := manifestsOf(root)
	if err != nil {
		return nil, image, err
	}
	b = &bundle.Bundle{
		Input: input, Form: bundle.Listing, Package: e.Package, Version: e.Version, Home: root.Field("name"),
		Properties: slices.DeleteFunc(slices.Collect(root.Field("properties").Items()), holdsManifest),
	}
	if len(manifests) > 0 {
		b = loader.FromObjects(*b, manifests)
	} else if summaries := propertiesOf(root, property.TypeCSVMetadata); len(summaries) > 0 {
		b = bundle.FromSummary(*b, csvOf(summaries[0], b.Home, version))
	}
	return b, root.Field("image"), nil
}

func holdsManifest(p source.Place) bool {
	kind := p.Field("type").Text()
	return kind == property.TypeBundleObject || kind == property.TypeCSVMetadata
}

func manifestsOf(root source.Place) ([]*source.File, error) {
	var manifests []*source.File
	for _, object := range propertiesOf(root, property.TypeBundleObject) {
		data := object.Field("value", "data")
		text, err := base64.StdEncoding.DecodeString(data.Text())
		if err != nil || len(text) == 0 {
			return nil, data.Errorf("the data of this %s is not a manifest in base64", property.TypeBundleObject)
		}
		manifests = append(manifests, data.Encoded(source.NewFile("", text).Text))
	}
	return manifests, nil
}

// csvOf rearranges an olm.csv.metadata into a CSV. Every node is a copy of one in the catalog,
// so that any place in the result points at the catalog's text; what is made up points at the property's type.
func csvOf(summary, name, version source.Place) source.Place {
	word := func(value string) source.Node { return respell(summary.Field("type").Node, value) }
	mapOf := func(pairs ...source.Node) source.Node {
		return source.Node{Kind: source.Map, Style: source.Block, Offset: summary.Node.Offset, Children: pairs}
	}
	specKeys := map[string]string{"apiservicedefinitions": "apiservicedefinitions", "crddescriptions": "customresourcedefinitions"}
	metadata := []source.Node{respell(name.KeyNode, "name"), *name.Node}
	spec := []source.Node{respell(version.KeyNode, "version"), *version.Node}
	for field := range summary.Field("value").Entries() {
		if key := strings.ToLower(field.Name); key == "annotations" || key == "labels" {
			metadata = append(metadata, *field.KeyNode, *field.Node)
		} else if key != "version" {
			spec = append(spec, respell(field.KeyNode, cmp.Or(specKeys[key], field.Name)), *field.Node)
		}
	}
	csv := mapOf(
		word("apiVersion"), word(v1alpha1.ClusterServiceVersionAPIVersion), word("kind"), word(bundle.CSVKind),
		word("metadata"), mapOf(metadata...), word("spec"), mapOf(spec...),
	)
	return summary.File.Root(&csv)
}

// respell gives a string another value, and keeps its place.
func respell(node *source.Node, value string) source.Node {
	copied := *node
	copied.Value = value
	return copied
}
