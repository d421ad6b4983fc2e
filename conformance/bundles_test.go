//go:build conformance

package conformance

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/sharedtest"
)

// The clean bundle from which the generated ones start, and its files.
const (
	widgetDir       = "../testdata/widget-operator"
	annotationsFile = "metadata/annotations.yaml"
	csvFile         = "manifests/widget.clusterserviceversion.yaml"
	crdFile         = "manifests/widgets.crd.yaml"
)

// workshop writes variants of the widget bundle to a temporary directory.
type workshop struct {
	t                *testing.T
	root             string
	csv              v1alpha1.ClusterServiceVersion
	annotations, crd []byte
	// dirs are the bundles written so far.
	dirs []string
}

func newWorkshop(t *testing.T) *workshop {
	w := &workshop{t: t, root: t.TempDir()}
	w.annotations, w.crd = readFile(t, widgetDir, annotationsFile), readFile(t, widgetDir, crdFile)
	must(t, yaml.Unmarshal(readFile(t, widgetDir, csvFile), &w.csv))
	return w
}

// bundleDraft is a bundle in the making.
type bundleDraft struct {
	*workshop
	csv *v1alpha1.ClusterServiceVersion
	crd []byte
}

func (w *workshop) draft() bundleDraft { return bundleDraft{w, w.csv.DeepCopy(), w.crd} }

// deploying replaces the one deployment, which serves the webhook.
func (b bundleDraft) deploying(deployment *appsv1.Deployment) bundleDraft {
	b.csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0] = v1alpha1.StrategyDeploymentSpec{
		Name: deployment.Name, Label: deployment.Labels, Spec: deployment.Spec,
	}
	b.csv.Spec.WebhookDefinitions[0].DeploymentName = deployment.Name
	return b
}

// suggesting replaces the namespace template, or removes it if given nil.
func (b bundleDraft) suggesting(template document) bundleDraft {
	delete(b.csv.Annotations, namespace.TemplateKey)
	if template != nil {
		b.csv.Annotations[namespace.TemplateKey] = string(encode(b.t, template))
	}
	return b
}

func (b bundleDraft) defining(crd object) bundleDraft {
	b.crd = asYAML(b.t, crd)
	return b
}

func (b bundleDraft) write() (dir string) {
	dir = filepath.Join(b.root, strconv.Itoa(len(b.dirs)))
	for name, text := range map[string][]byte{annotationsFile: b.annotations, csvFile: asYAML(b.t, b.csv), crdFile: b.crd} {
		must(b.t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		must(b.t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	b.dirs = append(b.dirs, dir)
	return dir
}

// bundlesUnder lists the bundles in a tree.
func bundlesUnder(t *testing.T, root string) []string {
	t.Helper()
	var dirs []string
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "manifests" {
			dirs = append(dirs, filepath.Dir(path))
			return fs.SkipDir
		}
		return err
	}))
	return dirs
}

func testdataBundles(t *testing.T) []string { return bundlesUnder(t, filepath.Dir(widgetDir)) }

func corpusBundles(t *testing.T) []string { return bundlesUnder(t, sharedtest.Corpus(t, "operators")) }

// newestCorpusBundles has one bundle for each package. The corpus keeps them at PACKAGE/VERSION.
func newestCorpusBundles(t *testing.T) []string {
	var newest []string
	for _, dir := range corpusBundles(t) {
		if last := len(newest) - 1; last < 0 || filepath.Dir(newest[last]) != filepath.Dir(dir) {
			newest = append(newest, dir)
		} else if versionOf(t, newest[last]).LessThan(versionOf(t, dir)) {
			newest[last] = dir
		}
	}
	return newest
}

func versionOf(t *testing.T, dir string) *version.Version {
	parsed, err := version.Parse(filepath.Base(dir))
	must(t, err)
	return parsed
}

// manifestsWith lists the manifests of a bundle whose text passes a test.
func manifestsWith(t *testing.T, dir string, passes func(text []byte) bool) []string {
	files, err := filepath.Glob(filepath.Join(dir, "manifests", "*"))
	must(t, err)
	return slices.DeleteFunc(files, func(file string) bool { return !passes(readFile(t, file)) })
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return text
}

func asYAML(t *testing.T, obj object) []byte {
	t.Helper()
	text, err := yaml.Marshal(obj)
	must(t, err)
	return text
}
