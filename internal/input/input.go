// Package input turns what users name on the command line into bundles to load.
package input

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/image"
)

// Options choose among the bundles of an input, and say how to reach images.
type Options struct {
	Package, Version, Channel string
	// Upgrades selects every version, not only the heads of a catalog, and fills in Source.Previous.
	Upgrades bool
	// Pull fetches the bundle image of a catalog entry that has no manifests.
	Pull      bool
	PlainHTTP bool
	Timeout   time.Duration
}

// Source is a bundle that is not loaded yet. It is small, so that a list of thousands costs little.
type Source struct {
	// Dir is the directory on disk that holds the bundle or its catalog, or empty for an image.
	Dir string
	// Load may be called more than once, and from several goroutines. An error means that the run cannot go on.
	Load func(context.Context) (*bundle.Bundle, error)
	// Previous are the versions that upgrade to this one, the newest first. The bundles that they load are shared.
	Previous []*Source
	// Linked means that a catalog or a tree says what upgrades to this version, so its CSV need not.
	Linked bool

	// identity is the same however the bundle was named.
	identity string
	// release reads what it must on its first call.
	release func() *release
}

// Set holds the sources of some inputs, in order.
type Set struct {
	Sources []*Source

	loader  *bundle.Loader
	options Options
	images  []*image.Image
	recent  recentBundles
}

// Close removes the temporary files of images.
func (s *Set) Close() {
	for _, opened := range s.images {
		_ = opened.Close() // Nothing was written that could be lost.
	}
	s.images = nil
}

// Open finds the bundles of the inputs, each once. An input without any is an error.
func Open(ctx context.Context, loader *bundle.Loader, inputs []string, options Options) (*Set, error) {
	set := &Set{loader: loader, options: options}
	if err := set.fill(ctx, inputs); err != nil {
		set.Close()
		return nil, err
	}
	return set, nil
}

func (s *Set) fill(ctx context.Context, inputs []string) error {
	// Versions may come as inputs of their own, so all that is not in a catalog has one graph.
	var loose []*Source
	inputs = distinct(slices.Clone(inputs), filepath.Clean)
	for _, input := range inputs {
		found, err := s.find(ctx, input, s.options.Package)
		if err != nil {
			return err
		}
		// A bundle that is named beside a catalog or tree was chosen by its name.
		chosen := found.sources
		if !found.isOneBundle || len(inputs) == 1 {
			if chosen, err = s.choose(ctx, found); err != nil {
				return err
			}
		}
		if found.packages == nil {
			loose = append(loose, found.sources...)
		} else if s.options.Upgrades {
			s.link(found.sources)
		}
		s.Sources = append(s.Sources, chosen...)
	}
	if s.Sources = distinct(s.Sources, identityOf); s.options.Upgrades {
		loose = distinct(loose, identityOf)
		if s.readReleases(ctx, loose); ctx.Err() == nil {
			s.link(loose)
		}
	}
	return ctx.Err()
}

func identityOf(source *Source) string { return source.identity }

// distinct keeps the first item with each key.
func distinct[T any](items []T, keyOf func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		key := keyOf(item)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// LoadAll opens the inputs and loads every bundle, for a command that needs them all at once.
func LoadAll(ctx context.Context, loader *bundle.Loader, inputs []string, options Options) ([]*bundle.Bundle, error) {
	set, err := Open(ctx, loader, inputs, options)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	return Load(ctx, set.Sources)
}

// Load loads sources in turn, up to the first error.
func Load(ctx context.Context, sources []*Source) (bundles []*bundle.Bundle, err error) {
	bundles = make([]*bundle.Bundle, len(sources))
	for i := 0; i < len(bundles) && err == nil; i++ {
		bundles[i], err = sources[i].Load(ctx)
	}
	return bundles, err
}
