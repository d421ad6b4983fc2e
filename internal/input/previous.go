package input

import (
	"context"
	"slices"
)

// UpgradeFrom gives each source its previous version from another input. Where there are several sources,
// one whose package is not in that input has none.
func (s *Set) UpgradeFrom(ctx context.Context, input string) error {
	s.readReleases(ctx, s.Sources)
	want := Options{Package: s.options.Package, Channel: s.options.Channel}
	if len(s.Sources) == 1 && want.Package == "" {
		want.Package = s.Sources[0].release().pkg
	}
	found, err := s.find(ctx, input, want.Package)
	if err != nil {
		return err
	}
	if found.isOneBundle && len(s.Sources) == 1 {
		s.Sources[0].Previous = found.sources
		return nil
	}
	if found.isOneBundle {
		want = Options{}
	}
	candidates, err := s.narrow(ctx, found, want)
	if err != nil {
		return err
	}
	s.readReleases(ctx, candidates)
	packages := map[string][]*Source{}
	for _, versions := range byPackage(candidates) {
		packages[versions[0].release().pkg] = versions
	}
	for _, source := range s.Sources {
		if versions := packages[source.release().pkg]; versions != nil {
			previous, err := found.previous(source, versions, want.Channel)
			if err != nil {
				return err
			}
			source.Previous, source.Linked = []*Source{s.recent.share(previous, 1)}, source.Linked || !found.isOneBundle
		}
	}
	return ctx.Err()
}

// previous picks from a package's versions, which are in order, the one that a bundle replaces.
// Failing that, it is a catalog's head, or the newest that is older than the bundle.
func (c *contents) previous(current *Source, versions []*Source, channel string) (*Source, error) {
	edges := current.release().edges
	listed := named(versions, current.release().name)
	if listed != nil && listed.Linked {
		edges = listed.release().edges
	}
	for _, edge := range edges {
		if replaced := named(versions, edge.Replaces); replaced != nil {
			return replaced, nil
		}
	}
	if c.packages == nil || listed != nil {
		for _, version := range slices.Backward(versions) {
			if version.release().order.LT(current.release().order) {
				return version, nil
			}
		}
	}
	if listed != nil {
		return listed, nil
	}
	return c.head(versions, channel)
}
