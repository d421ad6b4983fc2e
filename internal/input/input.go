// Package input turns what users name on the command line into bundles to load.
package input

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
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
	// Previous are the versions that upgrade to this one.
	Previous []*Source
}

// Set holds the sources of some inputs, in order.
type Set struct {
	Sources []*Source
}

// Close removes the temporary files of images.
func (s *Set) Close() {}

// Open finds the bundles of the inputs. An input without any is an error.
func Open(_ context.Context, loader *bundle.Loader, inputs []string, _ Options) (*Set, error) {
	set := &Set{}
	for _, input := range inputs {
		found := len(set.Sources)
		err := filepath.WalkDir(filepath.Clean(input), func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			if _, err := os.Stat(filepath.Join(dir, bundle.ManifestsDir)); err != nil {
				return nil
			}
			set.Sources = append(set.Sources, &Source{Dir: dir, Load: func(ctx context.Context) (*bundle.Bundle, error) {
				return loader.Load(ctx, os.DirFS(dir), filepath.ToSlash(dir), true), ctx.Err()
			}})
			return fs.SkipDir
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input, source.Cause(err))
		}
		if len(set.Sources) == found {
			return nil, fmt.Errorf("%s: no bundle found", input)
		}
	}
	return set, nil
}

// LoadPrevious loads the bundles of the input that --previous names. The options' Version is that of the new bundle, and does not apply.
func LoadPrevious(ctx context.Context, loader *bundle.Loader, input string, options Options) ([]*bundle.Bundle, error) {
	options.Version = ""
	return LoadAll(ctx, loader, []string{input}, options)
}

// LoadAll opens the inputs and loads every bundle, for a command that needs them all at once.
func LoadAll(ctx context.Context, loader *bundle.Loader, inputs []string, options Options) ([]*bundle.Bundle, error) {
	set, err := Open(ctx, loader, inputs, options)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	bundles := make([]*bundle.Bundle, len(set.Sources))
	for i := 0; i < len(bundles) && err == nil; i++ {
		bundles[i], err = set.Sources[i].Load(ctx)
	}
	return bundles, err
}
