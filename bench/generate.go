//go:build bench

package main

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// shape is the size of a generated tree: its bundles, and the containers and CRDs of each.
type shape struct{ bundles, containers, crds int }

func (s shape) String() string {
	return fmt.Sprintf("%d bundles, %d containers, %d CRDs", s.bundles, s.containers, s.crds)
}

func packageName(i int) string { return fmt.Sprintf("widget%d-operator", i) }

func (b *bench) template(file string) string {
	data, err := os.ReadFile(filepath.Join("testdata", "widget-operator", file))
	b.err = cmp.Or(b.err, err)
	return string(data)
}

func (b *bench) write(path, text string) {
	b.err = cmp.Or(b.err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

// manifests grows the test bundle. No two CRDs have the same bytes or fields, so no cache flatters the result,
// and each added container has a finding.
func (b *bench) manifests(number int, s shape) []string {
	var containers, owned strings.Builder
	for i := 1; i < s.containers; i++ {
		fmt.Fprintf(&containers, "              - name: sidecar-%d\n                image: registry.example.com/sidecar:%[1]d\n", i)
	}
	texts, crd := []string{""}, b.template("manifests/widgets.crd.yaml")
	for i := range s.crds {
		fmt.Fprintf(&owned, "    - {name: part%ds.shop.example.com, version: v1, kind: Part%[1]d}\n", i)
		text := strings.NewReplacer("widget", fmt.Sprint("part", i), "Widget", fmt.Sprint("Part", i)).Replace(crd)
		for field := range 40 {
			text += fmt.Sprintf("              field%d_%d_%d:\n                type: string\n                description: One more field.\n", number, i, field)
		}
		texts = append(texts, text)
	}
	texts[0] = strings.NewReplacer(
		"widget-operator", packageName(number), "    owned:\n", "    owned:\n"+owned.String(),
		"  webhookdefinitions:", containers.String()+"  webhookdefinitions:",
	).Replace(b.template("manifests/widget.clusterserviceversion.yaml"))
	return append(texts, crd)
}

func (b *bench) generateTree(s shape) string {
	root, annotations := filepath.Join(b.dir, strings.ReplaceAll(s.String(), " ", "")), b.template("metadata/annotations.yaml")
	for i := range s.bundles {
		dir := filepath.Join(root, packageName(i))
		b.write(filepath.Join(dir, "metadata", "annotations.yaml"), strings.ReplaceAll(annotations, "widget-operator", packageName(i)))
		for j, text := range b.manifests(i, s) {
			b.write(filepath.Join(dir, "manifests", fmt.Sprint(j, ".yaml")), text)
		}
	}
	return root
}

// generateCatalog writes a file for each package, with ten versions that hold their manifests as olm.bundle.object.
func (b *bench) generateCatalog(packages int) (root string, size int) {
	root = filepath.Join(b.dir, "catalog")
	for i := range packages {
		var objects, entries, bundles strings.Builder
		for _, text := range b.manifests(i, shape{containers: 1, crds: 10}) {
			object, err := yaml.YAMLToJSON([]byte(text))
			b.err = cmp.Or(b.err, err)
			fmt.Fprintf(&objects, "- type: olm.bundle.object\n  value:\n    data: %s\n", base64.StdEncoding.EncodeToString(object))
		}
		name := packageName(i)
		for minor := 1; minor <= 10; minor++ {
			fmt.Fprintf(&entries, "- {name: %s.v1.%d.0, replaces: %[1]s.v1.%[3]d.0}\n", name, minor, minor-1)
			fmt.Fprintf(&bundles, "---\nschema: olm.bundle\npackage: %s\nname: %[1]s.v1.%d.0\nimage: registry.example.com/%[1]s:1.%[2]d.0\nproperties:\n", name, minor)
			fmt.Fprintf(&bundles, "- {type: olm.package, value: {packageName: %s, version: 1.%d.0}}\n%s", name, minor, &objects)
		}
		text := fmt.Sprintf("schema: olm.package\nname: %s\ndefaultChannel: stable\n---\nschema: olm.channel\npackage: %[1]s\nname: stable\nentries:\n%s%s", name, &entries, &bundles)
		b.write(filepath.Join(root, name, "catalog.yaml"), text)
		size += len(text)
	}
	return root, size
}
