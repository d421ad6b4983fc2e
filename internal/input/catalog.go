package input

import (
	"context"
	"maps"
	"slices"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/catalog"
	"github.com/olmlint/olmlint/internal/source"
)

func (s *Set) findInCatalog(ctx context.Context, where *catalog.Catalog, input, only string) (*contents, error) {
	packages, err := where.Packages(ctx, s.loader.Pool, only)
	if err != nil {
		return nil, err
	}
	if len(packages) == 0 {
		names, err := where.PackageNames(ctx, s.loader.Pool)
		if err != nil {
			return nil, err
		}
		return nil, unknownChoice(input, "package", only, names)
	}
	found := &contents{input: input, packages: map[string]*catalog.Package{}}
	for _, p := range packages {
		found.packages[p.Name] = p
		for _, entry := range p.Entries {
			found.sources = append(found.sources, s.entrySource(entry, input+"#"+entry.Name))
		}
	}
	slices.SortStableFunc(found.sources, byRelease)
	return found, nil
}

func (s *Set) entrySource(entry *catalog.Entry, input string) *Source {
	listed := &release{pkg: entry.Package, name: entry.Name, channels: slices.Sorted(maps.Keys(entry.Channels))}
	listed.setVersion(entry.Version)
	for _, channel := range listed.channels {
		if s.options.Channel == "" || s.options.Channel == channel {
			listed.edges = append(listed.edges, entry.Channels[channel])
		}
	}
	return &Source{
		Load: func(ctx context.Context) (*bundle.Bundle, error) {
			loaded, image, err := entry.Load(s.loader, input)
			if err == nil && s.options.Pull && loaded.Form < bundle.Objects {
				return s.pull(ctx, image, input)
			}
			return loaded, err
		},
		Linked: true, identity: input + "/" + entry.Package, release: func() *release { return listed },
	}
}

// pull loads an entry's bundle image. Its files go by the image's name, and the bundle by the entry's.
func (s *Set) pull(ctx context.Context, image source.Place, input string) (*bundle.Bundle, error) {
	if image.Text() == "" {
		return nil, image.Errorf("the entry names no image to pull")
	}
	reference := "docker://" + image.Text()
	opened, err := s.openImage(ctx, reference)
	if err != nil {
		return nil, image.Errorf("%w", err)
	}
	defer func() { _ = opened.Close() }()
	if opened.Catalog {
		return nil, image.Errorf("%s is a catalog image, not a bundle image", reference)
	}
	pulled := s.loader.Load(ctx, opened.FS, reference, false)
	pulled.Input = input
	return pulled, ctx.Err()
}
