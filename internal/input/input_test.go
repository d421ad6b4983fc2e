package input

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/pool"
)

// writeRelease makes a bundle in the working directory. More is further text for its CSV.
func writeRelease(t *testing.T, dir, pkg, version, more string) {
	for name, text := range map[string]string{
		"metadata/annotations.yaml": fmt.Sprintf("annotations: {%s: %s, %s: 'stable,v%c'}", bundle.PackageKey, pkg, bundle.ChannelsKey, version[0]),
		"manifests/csv.yaml":        fmt.Sprintf("kind: ClusterServiceVersion\nmetadata:\n  name: %s.v%s\n%s\n  version: %[2]s\n", pkg, version, more),
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func writeTree(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRelease(t, "tree/a", "ordered", "1.10.0", "spec:")
	writeRelease(t, "tree/b", "ordered", "1.9.0", "spec:")
	writeRelease(t, "tree/c", "ordered", "2.0.0", "spec:")
	writeRelease(t, "tree/d", "linked", "1.0.0", "spec:")
	writeRelease(t, "tree/e", "linked", "1.1.0", "spec:")
	writeRelease(t, "tree/f", "linked", "1.2.0", "spec:\n  replaces: linked.v1.0.0")
	writeRelease(t, "tree/g", "linked", "2.0.0", "  annotations: {olm.skipRange: '>=1.1.0'}\nspec:\n  skips: [linked.v1.0.0, absent]")
}

// graphOf spells a set as "c<b,a d", by the last part of each bundle's name.
func graphOf(t *testing.T, set *Set) string {
	nameOf := func(source *Source) string {
		loaded, err := source.Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return filepath.Base(loaded.Input)
	}
	var nodes []string
	for _, source := range set.Sources {
		var previous []string
		for _, old := range source.Previous {
			previous = append(previous, nameOf(old))
		}
		nodes = append(nodes, strings.TrimSuffix(nameOf(source)+"<"+strings.Join(previous, ","), "<"))
	}
	return strings.Join(nodes, " ")
}

func TestChoicesAndEdges(t *testing.T) {
	writeTree(t)
	for _, c := range []struct {
		inputs, previous string
		options          Options
		want             string
	}{
		{"tree", "", Options{}, "a b c d e f g"},
		{"tree/c tree tree/c/manifests", "", Options{}, "c a b d e f g"},
		{"tree", "", Options{Package: "linked", Channel: "v1"}, "d e f"},
		{"tree", "", Options{Version: "v2.0.0"}, "c g"},
		{"tree", "", Options{Version: "linked.v2.0.0"}, "g"},
		{"tree", "", Options{Upgrades: true}, "a<b b c<a d e f<d g<f,e,d"},
		{"tree", "", Options{Upgrades: true, Version: "1.10.0"}, "a<b"},
		{"tree/c tree/b", "", Options{Upgrades: true}, "c<b b"},
		{"tree/f", "tree", Options{}, "f<d"},
		{"tree/c tree/e", "tree", Options{}, "c<a e<d"},
		{"tree/b", "tree/g", Options{}, "b<g"},
		{"tree/c tree/e", "tree/b", Options{}, "c<b e"},
		{"tree", "", Options{Package: "linkd"}, `tree: there is no package "linkd"; did you mean "linked"?`},
		{"tree/a", "", Options{Channel: "candidate"}, `tree/a: there is no channel "candidate"; it has "stable", "v1"`},
	} {
		set, err := Open(t.Context(), &bundle.Loader{Pool: pool.New(2)}, strings.Fields(c.inputs), c.options)
		if err == nil && c.previous != "" {
			err = set.UpgradeFrom(t.Context(), c.previous)
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = graphOf(t, set)
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestRecentBundlesAreSharedAndForgotten(t *testing.T) {
	var recent recentBundles
	loads := 0
	var sources []*Source
	for range 20 {
		sources = append(sources, recent.share(&Source{Load: func(context.Context) (*bundle.Bundle, error) {
			loads++
			return &bundle.Bundle{}, nil
		}}, 3))
	}
	for i := 3; i <= len(sources); i++ {
		for _, source := range sources[i-3 : i] {
			_, _ = source.Load(t.Context())
		}
	}
	if loads != len(sources) || recent.used.Len() > 5 {
		t.Errorf("%d loads for %d bundles, and %d are kept", loads, len(sources), recent.used.Len())
	}
}
