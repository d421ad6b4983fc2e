package catalog

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/pool"
	"github.com/olmlint/olmlint/internal/source"
)

// documents are in the order, and have their keys in the order, that opm writes.
func documents(pkg string) []string {
	entry := func(version string) string {
		return fmt.Sprintf(`name: PKG.v%[1]s
package: PKG
properties:
- type: olm.package
  value:
    version: %[1]s
- type: olm.csv.metadata
  value:
    annotations:
      note: 'é "} \'
    crdDescriptions:
      owned:
      - kind: Widget
    displayName: title-%[1]s
schema: olm.bundle
`, version)
	}
	all := []string{
		"defaultChannel: stable\nname: PKG\nschema: olm.package\n",
		"entries:\n- name: PKG.v1.0.0\n  replaces: PKG.v2.0.0\n- name: PKG.v2.0.0\nname: stable\npackage: PKG\nschema: olm.channel\n",
		entry("1.0.0"), entry("2.0.0"),
	}
	for i := range all {
		all[i] = strings.ReplaceAll(all[i], "PKG", pkg)
	}
	return all
}

func asYAML(pkg string) string { return strings.Join(documents(pkg), "---\n") }

func asJSON(t *testing.T, separator string) string {
	var objects []string
	for _, document := range documents("widget") {
		object, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, string(object))
	}
	return strings.Join(objects, separator)
}

func index(t *testing.T, only string, namesAndTexts ...string) ([]*Package, error) {
	files := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return (&Catalog{FS: files, Root: "."}).Packages(t.Context(), pool.New(1), only)
}

func TestEverySpellingGivesTheSameEntry(t *testing.T) {
	plain := asYAML("widget")
	const long = 100_000 // More than the first buffer holds.
	for name, text := range map[string]string{
		"YAML":            plain,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"BOM":             "\ufeff---\n" + plain,
		"UTF-16":          plain,
		"empty documents": "# top\n\n" + strings.ReplaceAll(plain, "---\n", "...\n--- # next\n\n# nothing\n---\nnull\n---\n") + "---",
		"long lines":      "#" + strings.Repeat("x", long) + "\nschema: other\ndata: " + strings.Repeat("x", long) + "\n---\n" + plain,
		"JSON lines":      asJSON(t, "\n"),
		"JSON on a line":  "\ufeff" + asJSON(t, " "),
		"JSON in YAML":    "# top\n" + asJSON(t, "\n---\n"),
	} {
		data := text
		if name == "UTF-16" {
			data, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		}
		packages, err := index(t, "widget", "catalog", data)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		head, _ := packages[0].Head("")
		b, _, err := packages[0].Entries[1].Load(&bundle.Loader{Pool: pool.New(1)}, "input")
		if err != nil || head != "widget.v1.0.0" || b.Form != bundle.Summary || b.CSV.Name != "widget.v2.0.0" || b.CSV.Spec.Version.String() != "2.0.0" ||
			b.CSV.Annotations["note"] != `é "} \` || b.CSV.Spec.CustomResourceDefinitions.Owned[0].Kind != "Widget" {
			t.Fatalf("%s: got head %q, %+v, %v", name, head, b, err)
		}
		whole := source.NewFile("", []byte(text))
		span := b.CSV.At("spec", "displayName").Span()
		got := span.File.Position(span.Start + strings.Index(span.Text(), "title"))
		if want := whole.Position(strings.Index(whole.Text, "title-2.0.0")); got != want {
			t.Errorf("%s: displayName is at %v, want %v", name, got, want)
		}
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for _, text := range []string{strings.TrimSpace(asYAML("widget")), asJSON(t, "\n")} {
		for length := range len(text) {
			if _, err := index(t, "", "catalog", text[:length]); err == nil {
				t.Fatalf("no error for:\n%s", text[:length])
			}
		}
	}
}

func TestBrokenCatalogs(t *testing.T) {
	plain := asYAML("widget")
	for want, text := range map[string]string{
		"catalog:16:":                     strings.Replace(plain, "package: widget\nproperties:\n", "package: widget\nproperties:\n\t", 1),
		`catalog:5: channel "stable" lis`: strings.Join(documents("widget")[:3], "---\n"),
		"is also at catalog:1":            plain + "---\n" + plain,
		"exactly one olm.package":         strings.Replace(plain, "type: olm.package", "type: other", 1),
		"multiple channel heads":          strings.Replace(plain, "replaces", "other", 1),
		`did you mean "stable"?`:          strings.Replace(plain, "stable", "stabel", 1),
		"limit of 32 MiB":                 plain + "data: " + strings.Repeat("x", maxDocumentSize),
	} {
		packages, err := index(t, "", "a", asYAML("other"), "catalog", text)
		if err == nil {
			_, err = packages[1].Head("")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestOtherPackagesAreNotParsed(t *testing.T) {
	other := strings.Replace(asYAML("widget-pro"), "properties:", "properties: [", 1)
	if packages, err := index(t, "widget", "a", other, "b", asYAML("widget")); err != nil || len(packages) != 1 {
		t.Errorf("got %d packages, %v", len(packages), err)
	}
	if _, err := index(t, "widget", "a", other[:len(other)-30], "b", asYAML("widget")); err == nil {
		t.Error("another package is cut short, and there is no error")
	}
}

func TestStrayFiles(t *testing.T) {
	files := []string{"w/README.md", "Our catalog.\n", "w/catalog.yaml", asYAML("widget"), ".git/HEAD", "ref: main"}
	if _, err := index(t, "", files...); err == nil || !strings.Contains(err.Error(), "w/README.md:1") || !strings.Contains(err.Error(), ignoreFile) {
		t.Errorf("a README gives %v", err)
	}
	if _, err := index(t, "", append(files, "w/.indexignore", "*.md")...); err != nil {
		t.Errorf("an ignored README gives %v", err)
	}
	if _, err := index(t, "", "README.md", "Hello.", "template.yaml", "schema: olm.template.basic\nentries:\n- name: a\n  schema: olm.package\n"); !errors.Is(err, ErrNone) {
		t.Errorf("a directory without a catalog gives %v", err)
	}
}
