package image

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/olmlint/olmlint/internal/image/imagetest"
)

type (
	labels = map[string]string
	files  = map[string]string
)

var (
	bundleLabels  = labels{packageLabel: "widget"}
	catalogLabels = labels{configsLabel: "/configs"}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate hides the logins of whoever runs the tests, and returns the new home.
func isolate(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("DOCKER_AUTH_CONFIG", "")
	t.Setenv("DOCKER_CONFIG", filepath.Join(home, "docker"))
	t.Setenv("REGISTRY_AUTH_FILE", filepath.Join(home, "override.json"))
	t.Setenv("XDG_RUNTIME_DIR", filepath.Join(home, "run"))
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	return home
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, content, 0o700))
}

// tarOf writes entries spelled "dir/", "file=content", "symlink->target" or "hardlink=>target".
func tarOf(t *testing.T, entries ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, entry := range entries {
		header, content := tar.Header{Typeflag: tar.TypeDir, Name: entry}, ""
		if name, target, ok := strings.Cut(entry, "->"); ok {
			header = tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}
		} else if name, target, ok := strings.Cut(entry, "=>"); ok {
			header = tar.Header{Typeflag: tar.TypeLink, Name: name, Linkname: target}
		} else if name, text, ok := strings.Cut(entry, "="); ok {
			header, content = tar.Header{Typeflag: tar.TypeReg, Name: name, Size: int64(len(text))}, text
		}
		must(t, w.WriteHeader(&header))
		_, err := w.Write([]byte(content))
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

func imageFrom(t *testing.T, l labels, layers ...[]byte) v1.Image {
	t.Helper()
	img, err := mutate.Config(empty.Image, v1.Config{Labels: l})
	must(t, err)
	for _, content := range layers {
		img, err = mutate.AppendLayers(img, static.NewLayer(content, types.DockerUncompressedLayer))
		must(t, err)
	}
	return img
}

// marked returns a bundle that wantMark can tell from others.
func marked(t *testing.T, mark string) v1.Image {
	t.Helper()
	return imagetest.Build(t, bundleLabels, fstest.MapFS{"mark": {Data: []byte(mark)}}, "manifests")
}

func listed(item mutate.Appendable, platform, tag string) mutate.IndexAddendum {
	entry := mutate.IndexAddendum{Add: item}
	if system, architecture, ok := strings.Cut(platform, "/"); ok {
		entry.Platform = &v1.Platform{OS: system, Architecture: architecture}
	}
	if tag != "" {
		entry.Annotations = map[string]string{tagAnnotation: tag}
	}
	return entry
}

func indexOf(entries ...mutate.IndexAddendum) v1.ImageIndex {
	return mutate.AppendManifests(empty.Index, entries...)
}

func writeLayout(t *testing.T, entries ...mutate.IndexAddendum) string {
	t.Helper()
	dir := t.TempDir()
	_, err := layout.Write(dir, indexOf(entries...))
	must(t, err)
	return dir
}

func wantFiles(t *testing.T, img *Image, want files) {
	t.Helper()
	got := files{}
	must(t, fs.WalkDir(img.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(img.FS, name)
		got[name] = string(data)
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("files = %v, want %v", got, want)
	}
	must(t, fstest.TestFS(img.FS, slices.Collect(maps.Keys(want))...))
	must(t, img.Close())
}

func wantMark(t *testing.T, reference string, opts Options, mark string) {
	t.Helper()
	img, err := Open(t.Context(), reference, opts)
	must(t, err)
	wantFiles(t, img, files{"manifests/mark": mark})
}

func wantError(t *testing.T, reference string, opts Options, want string) {
	t.Helper()
	_, err := Open(t.Context(), reference, opts)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("error = %v, want one with %q", err, want)
	}
	if text := err.Error(); strings.Contains(text, "\n") || strings.Contains(text, password) {
		t.Errorf("error %q has a second line or the password", text)
	}
}
