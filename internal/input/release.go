package input

import (
	"cmp"
	"context"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

// release is a bundle's place among the others. What cannot be read is empty; checking the bundle says why.
type release struct {
	pkg, name string
	// version is as it is written, and order is its value, if isOrdered.
	version   string
	order     semver.Version
	isOrdered bool
	channels  []string
	// edges are the CSV's, or one for each channel of a catalog entry.
	edges []declcfg.ChannelEntry
}

func (r *release) setVersion(text string) {
	order, err := semver.ParseTolerant(text)
	r.version, r.order, r.isOrdered = text, order, err == nil
}

func byRelease(a, b *Source) int {
	return cmp.Or(cmp.Compare(a.release().pkg, b.release().pkg), a.release().order.Compare(b.release().order))
}

// readReleases does in parallel what the sources would do one by one.
func (s *Set) readReleases(ctx context.Context, sources []*Source) {
	s.loader.Pool.Each(len(sources), func(i int) {
		if ctx.Err() == nil {
			sources[i].release()
		}
	})
}

// readRelease reads only the annotations and the CSV. It copies each string, so as not to keep a file's text alive.
func readRelease(files fs.FS) *release {
	annotations, csv := annotationsOf(files), firstOf(csvText(files), "spec")
	text := func(at source.Place) string { return strings.Clone(at.Text()) }
	r := &release{pkg: text(annotations.Key(bundle.PackageKey)), name: text(csv.Field("metadata", "name"))}
	r.setVersion(text(csv.Field("spec", "version")))
	for channel := range strings.SplitSeq(text(annotations.Key(bundle.ChannelsKey)), ",") {
		r.channels = append(r.channels, strings.TrimSpace(channel))
	}
	edge := declcfg.ChannelEntry{
		Replaces:  text(csv.Field("spec", "replaces")),
		SkipRange: text(csv.Field("metadata", "annotations").Key("olm.skipRange")),
	}
	for skip := range csv.Field("spec", "skips").Items() {
		edge.Skips = append(edge.Skips, text(skip))
	}
	if edge.Replaces != "" || edge.SkipRange != "" || len(edge.Skips) > 0 {
		r.edges = []declcfg.ChannelEntry{edge}
	}
	return r
}

func annotationsOf(files fs.FS) source.Place {
	for _, name := range namesIn(files, bundle.MetadataDir) {
		if annotations := firstOf(readText(files, name), "annotations").Field("annotations"); annotations.Len() > 0 {
			return annotations
		}
	}
	return source.Place{}
}

// firstOf is the first document of a text that has a field.
func firstOf(text, field string) source.Place {
	file := &source.File{Text: text}
	for _, document := range source.Parse(text) {
		if root := file.Root(document.Root); root.Field(field).Exists() {
			return root
		}
	}
	return source.Place{}
}

var csvKindLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^kind|"kind") *: *["']?` + bundle.CSVKind + `\b`)
})

// csvText finds the CSV without parsing any manifest. Files with its usual name come first, which mostly spares reading the others.
func csvText(files fs.FS) string {
	names := namesIn(files, bundle.ManifestsDir)
	usual := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains(name, "clusterserviceversion") })
	for _, name := range append(usual, names...) {
		if text := readText(files, name); strings.Contains(text, bundle.CSVKind) && csvKindLine().MatchString(text) {
			return text
		}
	}
	return ""
}

func namesIn(files fs.FS, dir string) []string {
	if !isDir(files, dir) {
		return nil
	}
	names, _ := fs.Glob(files, dir+"/*") // The pattern is well-formed.
	return names
}

func readText(files fs.FS, name string) string {
	data, _ := source.ReadFile(files, name)
	return source.NewFile(name, data).Text
}
