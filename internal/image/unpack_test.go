package image

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestLayers(t *testing.T) {
	// Layers are separated by "|", and m stands for manifests.
	tests := []struct {
		name, layers string
		want         files
	}{
		{"other folders are dropped", "m/a=1 tests/b=2 manifests2/c=3", files{"m/a": "1"}},
		{"spellings are one name", "/m/a=1 m/b=1 | ./ ./m/a=2 /m/.wh.b=", files{"m/a": "2"}},
		{"last entry wins", "m/a=1 m/a=2", files{"m/a": "2"}},
		{"whiteout of a folder", "m/a=1 m/d/b=1 | m/.wh.d= x/.wh.y=", files{"m/a": "1"}},
		{"whiteout spares its own layer", "m/a=1 | m/a=2 m/.wh.a=", files{"m/a": "2"}},
		{"opaque whiteout", "m/a=1 m/d/b=1 | m/c=2 m/.wh..wh..opq=", files{"m/c": "2"}},
		{"folders merge", "m/a=1 | m/ m/b=2", files{"m/a": "1", "m/b": "2"}},
		{"file over folder", "m/d/a=1 | m/d=2", files{"m/d": "2"}},
		{"folder over file", "m/d=1 | m/d/a=2", files{"m/d/a": "2"}},
		{"folder over file over folder", "m/d/a=1 | m/d=2 | m/d/b=3", files{"m/d/b": "3"}},
		{"hard link keeps the old body", "m/a=1 m/b=>/m/a | m/a=2", files{"m/a": "2", "m/b": "1"}},
		{"hard link to a dropped file", "x=1 m/a=>x | .wh.x=", files{"m/a": "1"}},
		{"symlink sees the new body", "m/a=1 m/b->a | m/a=2", files{"m/a": "2", "m/b": "2"}},
		{"symlink through a linked folder", "x/y/f=1 l->x/y | m/a->../l/../y/f m/b->/l/f", files{"m/a": "1", "m/b": "1"}},
		{"symlink stays in the image", "f=1 m/a->../../../f", files{"m/a": "1"}},
		{"manifests is a symlink", "x/a=1 manifests->x", files{"m/a": "1"}},
		{"useless links", "m/a=1 m/b=1 | m/b->/absent m/c->c m/d->. m/e=>../a m/f=>manifests", files{"m/a": "1"}},
	}
	expand := strings.NewReplacer("m/", "manifests/").Replace
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var layers [][]byte
			for entries := range strings.SplitSeq(expand(test.layers), "|") {
				layers = append(layers, tarOf(t, strings.Fields(entries)...))
			}
			img, err := unpack(t.Context(), imageFrom(t, bundleLabels, layers...))
			must(t, err)
			want := files{}
			for name, content := range test.want {
				want[expand(name)] = content
			}
			wantFiles(t, img, want)
		})
	}
}

func TestKinds(t *testing.T) {
	const both = "manifests/a=1 configs/b=2"
	tests := []struct {
		name    string
		labels  labels
		entries string
		catalog bool
		dir     string
		want    files
	}{
		{"bundle", bundleLabels, both, false, "", files{"manifests/a": "1"}},
		{"custom manifests", labels{packageLabel: "w", manifestsLabel: "/deploy/olm/"},
			"deploy/olm/a=1 deploy/b=2 metadata/c=3", false, "", files{"deploy/olm/a": "1", "metadata/c": "3"}},
		{"manifests at the root", labels{packageLabel: "w", manifestsLabel: "./"}, "a=1", false, "", files{"a": "1"}},
		{"catalog label wins", labels{packageLabel: "w", configsLabel: "/configs"}, both, true, "configs", files{"b": "2"}},
		{"custom configs", labels{configsLabel: "/x/y/"}, "x/y/p/a=1 x/y/b=22 x/c=3", true, "x/y", files{"p/a": "1", "b": "22"}},
		{"catalog at the root", labels{configsLabel: "/"}, "p/a=1", true, "", files{"p/a": "1"}},
		{"unlabelled bundle", nil, both, false, "", files{"manifests/a": "1"}},
		{"unlabelled metadata", nil, "metadata/a=1", false, "", files{"metadata/a": "1"}},
		{"unlabelled catalog", nil, "configs/a=1 bin/opm=2", true, "configs", files{"a": "1"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			img, err := unpack(t.Context(), imageFrom(t, test.labels, tarOf(t, strings.Fields(test.entries)...)))
			must(t, err)
			if img.Catalog != test.catalog || img.Dir != test.dir {
				t.Errorf("Catalog, Dir = %t, %q; want %t, %q", img.Catalog, img.Dir, test.catalog, test.dir)
			}
			wantFiles(t, img, test.want)
		})
	}
}

func TestRefusedImages(t *testing.T) {
	// With no body behind it, only a refusal from the header can name the limit.
	headerOnly := func(name string, size int64) []byte {
		var out bytes.Buffer
		must(t, tar.NewWriter(&out).WriteHeader(&tar.Header{Name: name, Size: size}))
		return out.Bytes()
	}
	repeated := func(count int, format string, first ...string) []byte {
		for i := range count {
			first = append(first, fmt.Sprintf(format, i))
		}
		return tarOf(t, first...)
	}
	tests := []struct {
		name   string
		labels labels
		layer  []byte
		want   string
	}{
		{"SQLite", labels{databaseLabel: "/index.db", configsLabel: "/configs"}, tarOf(t), "SQLite catalog"},
		{"unknown kind", nil, tarOf(t, "manager=1"), "neither a bundle nor a catalog"},
		{"empty bundle", bundleLabels, tarOf(t, "configs/a=1"), "no manifests/ or metadata/"},
		{"empty catalog", catalogLabels, tarOf(t, "configs=1"), `no folder "/configs"`},
		{"climbing entry", bundleLabels, tarOf(t, "/manifests/../../a=1"), "climbs out"},
		{"climbing label", labels{configsLabel: "../x"}, tarOf(t), "climbs out"},
		{"truncated", bundleLabels, headerOnly("manifests/a", 9), "layer 1 is truncated"},
		{"large bundle", bundleLabels, headerOnly("manifests/a", MaxBundleBytes+1), "bundle is over the limit of 128 MiB"},
		{"large catalog", catalogLabels, headerOnly("configs/a", MaxCatalogBytes+1), "catalog is over the limit of 8 GiB"},
		{"skipped in a bundle", bundleLabels, headerOnly("a", MaxBundleImageBytes), "image is over the limit of 1 GiB"},
		{"skipped in a catalog", catalogLabels, headerOnly("a", MaxImageBytes), "image is over the limit of 16 GiB"},
		{"many files", bundleLabels, repeated(MaxBundleFiles+1, "manifests/%d="), "limit of 5000 files"},
		{"multiplied by links", bundleLabels, repeated(129, "manifests/%d=>a", "a="+strings.Repeat("x", 1<<20)), "limit of 128 MiB"},
		{"many implied folders", catalogLabels, repeated(MaxEntries/1000+1, "%d"+strings.Repeat("/d", 1000)), "limit of 200000 entries"},
		{"long path", bundleLabels, tarOf(t, strings.Repeat("a", maxPathBytes+1)), "limit of 4096 bytes"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			wantError(t, "oci:"+writeLayout(t, listed(imageFrom(t, test.labels, test.layer), "", "")), Options{}, test.want)
		})
	}
}

func TestCatalogSpool(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	wantNoTemporaryFile := func() {
		t.Helper()
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("temporary files: %v", left)
		}
	}
	img, err := unpack(t.Context(), imageFrom(t, catalogLabels, tarOf(t, "configs/a=first", "configs/b=second")))
	must(t, err)
	if runtime.GOOS != "windows" {
		wantNoTemporaryFile()
	}
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			file, err := img.FS.Open("b")
			if err != nil {
				t.Error(err)
				return
			}
			got := make([]byte, 3)
			if _, err := file.(io.ReaderAt).ReadAt(got, 2); err != nil || string(got) != "con" {
				t.Errorf("ReadAt = %q, %v", got, err)
			}
		})
	}
	readers.Wait()
	must(t, img.Close())
	wantNoTemporaryFile()
}
