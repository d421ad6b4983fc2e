package checks

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// The files of the clean bundle, and paths within its CSV.
const (
	csvFile         = "manifests/widget.clusterserviceversion.yaml"
	crdFile         = "manifests/widgets.crd.yaml"
	serviceFile     = "manifests/metrics.service.yaml"
	annotationsFile = "metadata/annotations.yaml"

	deploymentPath = "spec.install.spec.deployments[0]"
	podPath        = deploymentPath + ".spec.template.spec"
	containerPath  = podPath + ".containers[0]"
	webhookPath    = "spec.webhookdefinitions[0]"
)

// change edits a copy of the clean bundle.
type change func(t *testing.T, dir string)

func changes(list ...change) []change { return append([]change{}, list...) }

// fixture copies the clean bundle and changes it.
func fixture(t *testing.T, list ...change) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "bundle")
	if err := os.CopyFS(dir, os.DirFS("../testdata/widget-operator")); err != nil {
		t.Fatal(err)
	}
	for _, apply := range list {
		apply(t, dir)
	}
	return dir
}

func write(file, text string) change {
	return func(t *testing.T, dir string) { writeText(t, filepath.Join(dir, file), text) }
}

func remove(file string) change {
	return func(t *testing.T, dir string) {
		if err := os.RemoveAll(filepath.Join(dir, file)); err != nil {
			t.Fatal(err)
		}
	}
}

// replace swaps the first match of a text, which must be there. An empty one matches at the start.
func replace(file, old, updated string) change {
	return func(t *testing.T, dir string) {
		text := readText(t, filepath.Join(dir, file))
		if !strings.Contains(text, old) {
			t.Fatalf("%q is not in %s", old, file)
		}
		write(file, strings.Replace(text, old, updated, 1))(t, dir)
	}
}

// set puts YAML at a path such as spec.ports[0].name or metadata.labels[a.b/c], and makes the way there.
// An index one past the end adds an item.
func set(file, path, value string) change {
	return editYAML(file, path, func(t *testing.T, parent *yaml.Node, i int) { parent.Content[i] = parseYAML(t, value).Content[0] })
}

func unset(file, path string) change {
	return editYAML(file, path, func(_ *testing.T, parent *yaml.Node, i int) {
		first := map[yaml.Kind]int{yaml.MappingNode: i - 1, yaml.SequenceNode: i}[parent.Kind]
		parent.Content = slices.Delete(parent.Content, first, i+1)
	})
}

// annotate gives a CSV annotation a string value.
func annotate(key, value string) change {
	return editYAML(csvFile, "metadata.annotations["+key+"]", func(_ *testing.T, parent *yaml.Node, i int) {
		parent.Content[i] = &yaml.Node{}
		parent.Content[i].SetString(value)
	})
}

func editYAML(file, path string, apply func(t *testing.T, parent *yaml.Node, i int)) change {
	return func(t *testing.T, dir string) {
		document := parseYAML(t, readText(t, filepath.Join(dir, file)))
		parent, i := document, 0
		for rest := path; rest != ""; {
			var step string
			step, rest = nextStep(rest)
			parent = parent.Content[i]
			i = childIndex(parent, step)
		}
		apply(t, parent, i)
		var text strings.Builder
		encoder := yaml.NewEncoder(&text)
		encoder.SetIndent(2)
		encoder.CompactSeqIndent()
		if err := encoder.Encode(document); err != nil {
			t.Fatal(err)
		}
		write(file, text.String())(t, dir)
	}
}

func nextStep(path string) (step, rest string) {
	if inside, isSubscript := strings.CutPrefix(path, "["); isSubscript {
		step, rest, _ = strings.Cut(inside, "]")
	} else {
		end := strings.IndexAny(path+".", ".[")
		step, rest = path[:end], path[end:]
	}
	return step, strings.TrimPrefix(rest, ".")
}

// childIndex finds a step's value in parent.Content, and adds it if it is not there.
func childIndex(parent *yaml.Node, step string) int {
	if index, err := strconv.Atoi(step); err == nil {
		if parent.Kind = yaml.SequenceNode; index == len(parent.Content) {
			parent.Content = append(parent.Content, &yaml.Node{})
		}
		return index
	}
	parent.Kind = yaml.MappingNode
	for i := 0; i < len(parent.Content); i += 2 {
		if parent.Content[i].Value == step {
			return i + 1
		}
	}
	parent.Content = append(parent.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: step}, &yaml.Node{})
	return len(parent.Content) - 1
}

func parseYAML(t *testing.T, text string) *yaml.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return &document
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func tempFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	writeText(t, path, text)
	return path
}
