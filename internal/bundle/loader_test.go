package bundle

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/olmlint/olmlint/internal/pool"
)

func TestSharedCRDKeepsEachBundlesPlaces(t *testing.T) {
	files := fstest.MapFS{"manifests/a.yaml": {Data: []byte(crdWith("{type: object, properties: {spec: {type: string}}}", ""))}}
	for _, keep := range []bool{false, true} {
		loader := &Loader{Pool: pool.New(1), KeepSchemas: keep}
		first, second := loader.Load(t.Context(), files, "first", true).Objects[0], loader.Load(t.Context(), files, "second", true).Objects[0]
		if first.CRD != second.CRD {
			t.Error("the same bytes were decoded twice")
		}
		if a, b := first.At.Span().File.Path, second.At.Span().File.Path; a != "first/manifests/a.yaml" || b != "second/manifests/a.yaml" {
			t.Errorf("the places are in %s and %s", a, b)
		}
		if keep && len(second.FullCRD().Spec.Versions[0].Schema.OpenAPIV3Schema.Properties) == 0 {
			t.Error("KeepSchemas lost the schema")
		}
	}
}

func TestCacheForgets(t *testing.T) {
	loader := &Loader{Pool: pool.New(1), KeepSchemas: true}
	for i := range 30 {
		text := crdWith(fmt.Sprintf("{type: object, description: a%d%s}", i, strings.Repeat("a", 500_000)), "")
		loader.Load(t.Context(), fstest.MapFS{"manifests/a.yaml": {Data: []byte(text)}}, "bundle", true)
	}
	if kept := len(loader.crds.newer) + len(loader.crds.older); kept == 0 || kept > 20 {
		t.Errorf("the cache holds %d of 30 large CRDs", kept)
	}
}

func TestOversizeBundleIsNotRead(t *testing.T) {
	many, large, data := fstest.MapFS{}, fstest.MapFS{}, make([]byte, 30<<20)
	for i := range maxFiles + 1 {
		many[fmt.Sprint("manifests/", i)] = &fstest.MapFile{}
		large[fmt.Sprint("manifests/", i%5)] = &fstest.MapFile{Data: data}
	}
	for limit, files := range map[string]fstest.MapFS{"5000 files": many, "128 MiB": large} {
		b := (&Loader{Pool: pool.New(1)}).Load(t.Context(), files, "bundle", true)
		if !strings.Contains(b.Oversize, limit) || len(b.Manifests) > 0 {
			t.Errorf("past %s: got %q and %d manifests", limit, b.Oversize, len(b.Manifests))
		}
	}
}
