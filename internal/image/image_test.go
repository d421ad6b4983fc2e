package image

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/olmlint/olmlint/internal/image/imagetest"
)

func TestIsReference(t *testing.T) {
	for input, want := range map[string]bool{
		"docker://a/b": true, "oci:a": true, "docker-archive:a": true,
		"bundle": false, "a.example/b:v1": false, "docker:a": false, "./oci:a": false,
	} {
		if IsReference(input) != want {
			t.Errorf("IsReference(%q) = %t", input, !want)
		}
	}
}

func TestPlatforms(t *testing.T) {
	isolate(t)
	host := imagetest.Serve(t)
	amd := listed(marked(t, "amd"), "linux/amd64", "")
	arm := listed(marked(t, "arm"), "linux/arm64", "")
	attestation := listed(marked(t, "attestation"), "unknown/unknown", "")
	windows := listed(marked(t, "windows"), "windows/amd64", "")
	for _, test := range []struct {
		name  string
		index v1.ImageIndex
		mark  string
	}{
		{"prefers-amd64", indexOf(attestation, windows, arm, amd), "amd"},
		{"only-arm64", indexOf(attestation, arm), "arm"},
		{"nested", indexOf(arm, listed(indexOf(attestation, amd), "", "")), "amd"},
		{"no-linux", indexOf(attestation, windows), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			tag, err := name.NewTag(host + "/widget:" + test.name)
			must(t, err)
			must(t, remote.WriteIndex(tag, test.index))
			for _, reference := range []string{"docker://" + tag.Name(), "oci:" + writeLayout(t, listed(test.index, "", "v1"))} {
				if test.mark == "" {
					wantError(t, reference, Options{}, "no Linux image")
				} else {
					wantMark(t, reference, Options{}, test.mark)
				}
			}
		})
	}
}

func archiveOf(t *testing.T, marks map[string]string) []byte {
	t.Helper()
	images := map[name.Tag]v1.Image{}
	for text, mark := range marks {
		tag, err := name.NewTag(text)
		must(t, err)
		images[tag] = marked(t, mark)
	}
	var out bytes.Buffer
	must(t, tarball.MultiWrite(images, &out))
	return out.Bytes()
}

func TestLocalImages(t *testing.T) {
	dir := t.TempDir()
	archive := func(file string, content []byte) string {
		writeFile(t, filepath.Join(dir, file), content)
		return "docker-archive:" + filepath.Join(dir, file)
	}
	single := archiveOf(t, map[string]string{"widget:v1": "one"})
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := zipper.Write(single)
	must(t, errors.Join(err, zipper.Close()))
	several := archive("several", archiveOf(t, map[string]string{"widget:v1": "one", "widget:v2": "two", "gadget:v1": "three"}))
	one, two := marked(t, "one"), marked(t, "two")
	tagged := "oci:" + writeLayout(t, listed(one, "", "v1"), listed(two, "", "a.example/widget:v2"))

	for _, test := range []struct{ name, reference, mark, problem string }{
		{"archive", archive("single", single), "one", ""},
		{"gzipped archive", archive("zipped", zipped.Bytes()), "one", ""},
		{"archive by name", several + ":widget:v1", "one", ""},
		{"archive by full name", several + ":docker.io/library/gadget:v1", "three", ""},
		{"archive by tag", several + ":v2", "two", ""},
		{"archive without tag", several, "", "gadget:v1, widget:v1, widget:v2"},
		{"archive with ambiguous tag", several + ":v1", "", "several images"},
		{"archive with wrong tag", several + ":widget:v22", "", "nearest tags are: widget:v2,"},
		{"truncated archive", archive("cut", zipped.Bytes()[:zipped.Len()/2]), "", "cannot decompress"},
		{"text for an archive", archive("text", []byte("hello")), "", "not an archive"},
		{"directory for an archive", "docker-archive:" + dir, "", "write oci:DIR"},
		{"missing archive", "docker-archive:" + filepath.Join(dir, "absent"), "", "there is no file"},
		{"layout by tag", tagged + ":v1", "one", ""},
		{"layout by name", tagged + ":a.example/widget:v2", "two", ""},
		{"layout with two tags for one image", "oci:" + writeLayout(t, listed(one, "", "a"), listed(one, "", "b")), "one", ""},
		{"layout of platforms", "oci:" + writeLayout(t, listed(one, "linux/arm64", ""), listed(two, "linux/amd64", "")), "two", ""},
		{"layout without tag", tagged, "", "a.example/widget:v2, v1"},
		{"layout of untagged images", "oci:" + writeLayout(t, listed(one, "", ""), listed(two, "", "")), "", "none has a tag"},
		{"layout with wrong tag", tagged + ":v3", "", `no image has the tag "v3"`},
		{"plain directory", "oci:" + dir, "", "not an OCI layout"},
		{"missing layout", "oci:" + filepath.Join(dir, "absent"), "", "there is no directory"},
		{"no prefix", "bundle", "", "not a valid image reference"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.problem != "" {
				wantError(t, test.reference, Options{}, test.problem)
				return
			}
			wantMark(t, test.reference, Options{}, test.mark)
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			if _, err := Open(ctx, test.reference, Options{}); !errors.Is(err, context.Canceled) {
				t.Errorf("after cancelling, error = %v", err)
			}
		})
	}
}

func TestTamperedLayout(t *testing.T) {
	img := imageFrom(t, bundleLabels, tarOf(t, "manifests/a=1"))
	dir := writeLayout(t, listed(img, "", ""))
	manifest, err := img.Manifest()
	must(t, err)
	blob := filepath.Join(dir, "blobs", "sha256", manifest.Layers[0].Digest.Hex)
	must(t, os.WriteFile(blob, tarOf(t, "manifests/a=2"), 0o600))
	wantError(t, "oci:"+dir, Options{}, "does not match the digest")
}
