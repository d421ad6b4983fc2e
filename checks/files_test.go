package checks

import (
	"encoding/base64"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	extraFile        = "manifests/extra.yaml"
	dependenciesFile = "metadata/dependencies.yaml"
	propertiesFile   = "metadata/properties.yaml"
	configMap        = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n"
)

// one is a single finding of that severity, at that text, that says those things.
func one(severity Severity, at string, says ...string) []want {
	return []want{{severity: severity, at: at, says: says}}
}

func on(targets ...string) []string { return targets }

func TestBundleLayout(t *testing.T) {
	testRule(t, "bundle-layout",
		ruleCase{name: "no metadata", changes: changes(remove("metadata")), want: one(Error, "", `no "metadata" directory`)},
		ruleCase{name: "no manifests", changes: changes(remove("manifests")), want: one(Error, "", `no "manifests" directory`)},
		ruleCase{name: "subdirectory", changes: changes(write("manifests/rbac/a.yaml", configMap)), want: one(Error, "", `"rbac"`)},
		ruleCase{name: "hidden file", changes: changes(write("manifests/.DS_Store", "\x00\x01")), want: one(Error, "", `".DS_Store"`)},
		ruleCase{name: "annotations among the manifests", changes: changes(write("manifests/annotations.yaml", "annotations: {}\n")), want: one(Error, "", "belong in metadata/")},
		ruleCase{name: "other directories", changes: changes(write("tests/scorecard/config.yaml", "a: b\n"), write("metadata/notes/a.txt", "a"))},
	)
}

func TestCSVCount(t *testing.T) {
	second := func(t *testing.T, dir string) {
		write("manifests/z.yaml", strings.Replace(readText(t, filepath.Join(dir, csvFile)), "v1.2.0", "v1.3.0", 1))(t, dir)
	}
	testRule(t, "csv-count",
		ruleCase{name: "none", changes: changes(remove(csvFile)), want: one(Error, "", "no ClusterServiceVersion")},
		ruleCase{name: "two", changes: changes(second), want: one(Error, "widget-operator.v1.3.0", "a second")},
		ruleCase{name: "one that does not parse", changes: changes(replace(csvFile, "spec:", "spec: [")), also: []string{"manifest-parse"}},
	)
}

func TestManifestParse(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(configMap)
	dangling := func(t *testing.T, dir string) {
		if err := os.Symlink("nowhere", filepath.Join(dir, extraFile)); err != nil {
			t.Skip(err)
		}
	}
	testRule(t, "manifest-parse",
		ruleCase{name: "indentation", changes: changes(replace(crdFile, "    plural:", "   plural:")), want: one(Error, "plural:", "not valid YAML")},
		ruleCase{name: "tab", changes: changes(replace(serviceFile, "    app:", "\tapp:")), want: one(Error, "app:", "tab")},
		ruleCase{name: "JSON", changes: changes(write(extraFile, `{"kind": "ConfigMap" "a": 1}`)), want: one(Error, "", "invalid character")},
		ruleCase{name: "empty", changes: changes(write(extraFile, "# nothing\n")), want: one(Error, "", "is empty")},
		ruleCase{name: "no kind", changes: changes(write(extraFile, "resources: [a]\n")), want: one(Error, "resources", "no kind")},
		ruleCase{name: "kind in the wrong case", changes: changes(replace(serviceFile, "kind:", "Kind:")), want: one(Error, "Kind", "lower case")},
		ruleCase{name: "prose", changes: changes(write("manifests/README", "Read this.\n")), want: one(Error, "Read this.", "a string")},
		ruleCase{name: "UTF-16", changes: changes(write(extraFile, utf16)), want: one(Error, "", "UTF-16")},
		ruleCase{name: "dangling link", changes: changes(dangling), want: one(Error, "", "cannot be read")},
		ruleCase{name: "CRD of no known version", changes: changes(replace(crdFile, "k8s.io/v1", "k8s.io/v2")), want: one(Error, "apiextensions.k8s.io/v2")},
		ruleCase{
			name: "comment above the first separator", changes: changes(replace(crdFile, "", "# Generated.\n---\n")),
			want: []want{{at: "---", says: []string{"empty document"}, fixed: "# Generated.\napiVersion"}},
		},
		ruleCase{name: "separator first", changes: changes(replace(crdFile, "", "---\n# Generated.\n"), write(extraFile, "\ufeff"+configMap+"---\n"))},
	)
}

func TestManifestMultiDocument(t *testing.T) {
	two := write(extraFile, configMap+"---\n"+strings.Replace(configMap, "settings", "more", 1))
	testRule(t, "manifest-multi-document",
		ruleCase{name: "second object", changes: changes(two), want: one(Warning, "ConfigMap", `"more"`)},
		ruleCase{name: "after the end marker", changes: changes(write(extraFile, configMap+"...\ndata: {a: b}\n")), want: one(Warning, "data:")},
		ruleCase{name: "OLMv1 reads all", changes: changes(two), targets: on("olmv1")},
		ruleCase{name: "empty last document", changes: changes(write(extraFile, configMap+"---\n# end\n"))},
	)
}

func TestMetadataParse(t *testing.T) {
	const dependency = "dependencies:\n- {type: olm.label, value: {label: a}}\n"
	testRule(t, "metadata-parse",
		ruleCase{name: "syntax", changes: changes(write(dependenciesFile, "dependencies:\n- type: a\n    value: b\n")), want: one(Error, "value:", "lost")},
		ruleCase{name: "broken annotations", changes: changes(replace(annotationsFile, ": stable", ": [stable")), want: one(Error, "")},
		ruleCase{name: "comment above the separator", changes: changes(replace(annotationsFile, "", "# c\n---\n")), want: one(Error, "---")},
		ruleCase{name: "second list", changes: changes(write(dependenciesFile, dependency), write("metadata/more.yaml", dependency)), want: one(Error, "dependencies")},
		ruleCase{name: "a README", changes: changes(write("metadata/README.md", "a: b: c\n"), write("metadata/dependency.yaml", dependency))},
	)
}

func TestDuplicateKey(t *testing.T) {
	testRule(t, "duplicate-key",
		ruleCase{name: "other value", changes: changes(replace(csvFile, "                ports:", "                args: [--v=2]\n                ports:")), want: one(Warning, "args", `"args"`)},
		ruleCase{name: "same value", changes: changes(replace(serviceFile, "", "apiVersion: v1\n")), want: one(Note, "apiVersion")},
		ruleCase{name: "two objects", changes: changes(write(extraFile, configMap+strings.Replace(configMap, "settings", "more", 1))), want: one(Warning, "kind", "two objects")},
		ruleCase{name: "in a schema", changes: changes(replace(crdFile, "size:", "color:")), want: one(Warning, "color")},
		ruleCase{name: "override after a merge", changes: changes(write(extraFile, configMap+"  labels: &l {a: b}\ndata: {<<: *l, a: c}\n"))},
	)
}

func TestFieldTypeInvalid(t *testing.T) {
	testRule(t, "field-type-invalid",
		ruleCase{
			name: "number in env", changes: changes(set(csvFile, containerPath+".env", "- name: PORT\n  value: 8080")),
			want: []want{{at: "8080", says: []string{"env[PORT].value", "a number"}, fixed: `value: "8080"`}},
		},
		ruleCase{name: "old boolean", changes: changes(write(extraFile, configMap+"data:\n  debug: on\n")), want: []want{{at: "on", fixed: `debug: "on"`}}},
		ruleCase{name: "quoted boolean", changes: changes(set(csvFile, podPath+".securityContext.runAsNonRoot", `"true"`)), want: one(Error, `"true"`, "remove the quotes")},
		ruleCase{name: "quantity", changes: changes(set(csvFile, containerPath+".resources.requests.memory", "64MB")), want: one(Error, "64MB", "cannot be read")},
		ruleCase{name: "version", changes: changes(set(csvFile, "spec.version", "latest")), want: one(Error, "latest", "spec.version")},
		ruleCase{name: "map for a list", changes: changes(set(csvFile, "spec.installModes", "{type: AllNamespaces}")), want: one(Error, "installModes", "must be a list")},
		ruleCase{name: "in a CRD", changes: changes(replace(crdFile, "minimum: 1", "minimum: one")), want: one(Error, "one", "must be a number")},
		ruleCase{name: "a date is a string", changes: changes(write(extraFile, configMap+"data:\n  day: 2024-01-02\n  none: null\n"))},
	)
}

func TestAnnotationNotString(t *testing.T) {
	testRule(t, "annotation-not-string",
		ruleCase{name: "CSV", changes: changes(set(csvFile, "metadata.annotations.certified", "false")), want: []want{{severity: Error, at: "false", says: []string{`"certified"`}, fixed: `certified: "false"`}}},
		ruleCase{name: "pod label", changes: changes(set(csvFile, deploymentPath+".spec.template.metadata.labels.version", "1.20")), want: []want{{at: "1.20", fixed: `"1.20"`}}},
		ruleCase{name: "range that loses its zero", changes: changes(replace(annotationsFile, "v4.14", "4.20")), want: []want{{severity: Error, says: []string{"read as 4.2"}, fixed: `"4.20"`}}},
		ruleCase{name: "harmless boolean", changes: changes(set(annotationsFile, "annotations.backport", "true")), want: one(Warning, "true")},
		ruleCase{name: "list of channels", changes: changes(replace(annotationsFile, ": stable", ": [stable]")), want: one(Error, "", "commas")},
		ruleCase{name: "timestamp and null", changes: changes(set(csvFile, "metadata.annotations.createdAt", "2024-01-02T03:04:05Z"), set(csvFile, "metadata.annotations.support", "null"))},
	)
}

func TestAnnotationsInvalid(t *testing.T) {
	key := func(name string) string { return "annotations[operators.operatorframework.io.bundle." + name + "]" }
	testRule(t, "annotations-invalid",
		ruleCase{name: "no file", changes: changes(remove(annotationsFile), write("metadata/README.md", "a")), want: one(Error, "", "Could not find annotations file")},
		ruleCase{name: "no package", changes: changes(unset(annotationsFile, key("package.v1"))), want: one(Error, "annotations", "package.v1")},
		ruleCase{name: "empty channels", changes: changes(set(annotationsFile, key("channels.v1"), `""`)), want: one(Error, `""`, "channels.v1")},
		ruleCase{name: "empty default channel", changes: changes(set(annotationsFile, key("channel.default.v1"), `""`)), want: one(Error, `""`)},
		ruleCase{name: "package name", changes: changes(set(annotationsFile, key("package.v1"), "Widget_Operator")), want: one(Error, "Widget_Operator")},
		ruleCase{name: "media type", changes: changes(set(annotationsFile, key("mediatype.v1"), "helm")), want: one(Error, "helm")},
		ruleCase{name: "blank in channels", changes: changes(set(annotationsFile, key("channels.v1"), "stable, fast")), want: one(Warning, "", `" fast"`)},
		ruleCase{name: "other directory", changes: changes(set(annotationsFile, key("manifests.v1"), "deploy/")), want: one(Warning, "deploy/")},
		ruleCase{name: "default channel is optional", changes: changes(unset(annotationsFile, key("channel.default.v1")), set(annotationsFile, key("manifests.v1"), "/manifests"))},
	)
}

func TestDependenciesInvalid(t *testing.T) {
	depends := func(entry string) []change { return changes(write(dependenciesFile, "dependencies:\n- "+entry+"\n")) }
	testRule(t, "dependencies-invalid",
		ruleCase{name: "type", changes: depends("{type: olm.pakage, value: {}}"), want: one(Error, "olm.pakage", `"olm.package"`)},
		ruleCase{name: "range", changes: depends(`{type: olm.package, value: {packageName: a, version: ">=1.2"}}`), want: one(Error, `">=1.2"`, "semver")},
		ruleCase{name: "no kind", changes: depends("{type: olm.gvk, value: {group: a, version: v1}}"), want: one(Error, "value", "Kind is empty")},
		ruleCase{name: "bad CEL", changes: depends("{type: olm.constraint, value: {cel: {rule: 'properties.('}}}"), want: one(Error, "", "CEL")},
		ruleCase{name: "constraint that only the SDK refuses", changes: depends("{type: olm.constraint, value: {all: {constraints: []}}}"), want: one(Warning, "")},
		ruleCase{name: "no list", changes: changes(write(dependenciesFile, "dependencies:\n  type: olm.gvk\n")), want: one(Error, "dependencies")},
		ruleCase{name: "sound", changes: depends(`{type: olm.package, value: {packageName: a, version: ">=1.2.0 <2.0.0"}}`)},
	)
}

func TestPropertiesInvalid(t *testing.T) {
	testRule(t, "properties-invalid",
		ruleCase{name: "trailing comma", changes: changes(annotate("olm.properties", `[{"type": "a", "value": 1},]`)), want: []want{{at: ",", fixed: `1}]`}}},
		ruleCase{name: "no list", changes: changes(annotate("olm.properties", `{"type": "a", "value": 1}`)), want: one(Error, "", "must be a list")},
		ruleCase{name: "no value", changes: changes(write(propertiesFile, "properties:\n- type: a\n")), want: one(Error, "type")},
		ruleCase{name: "sound", changes: changes(annotate("olm.properties", `[{"type": "a", "value": {}}]`), write(propertiesFile, "properties: []\n"))},
	)
}

func TestBundleSize(t *testing.T) {
	// Two files, since no one ConfigMap may pass the limit either.
	filled := func(text string) []change {
		other := strings.Replace(configMap, "settings", "more", 1)
		return changes(write(extraFile, configMap+"data: {a: "+text+"}\n"), write("manifests/more.yaml", other+"data: {a: "+text+"}\n"))
	}
	noise := func(size int) string {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		return base64.StdEncoding.EncodeToString(data)
	}
	even := filled(strings.Repeat("a", 600_000))
	testRule(t, "bundle-size",
		ruleCase{name: "too large", changes: filled(noise(400_000)), want: one(Error, "", "1048576")},
		ruleCase{name: "near", changes: filled(noise(350_000)), want: one(Warning, "", "near")},
		ruleCase{name: "not compressed", changes: even, targets: on("olm:0.18.3", "olm:0.19.0"), want: []want{{severity: Error, targets: on("olm:0.18.3")}}},
		ruleCase{name: "compresses well", changes: even},
		ruleCase{name: "below the warning", changes: filled(noise(320_000))},
		ruleCase{name: "OLMv1 has no limit", changes: filled(noise(400_000)), targets: on("olmv1")},
	)
}

func TestBundleFileCollision(t *testing.T) {
	other := strings.Replace(configMap, "settings", "more", 1)
	testRule(t, "bundle-file-collision",
		ruleCase{name: "same key", changes: changes(write("manifests/a+b.yaml", configMap), write("manifests/a-b.yaml", other)), want: one(Error, "", `"a+b.yaml"`)},
		ruleCase{name: "other keys", changes: changes(write("manifests/a+b.yaml", configMap), write("manifests/a_b.yaml", other))},
	)
}
