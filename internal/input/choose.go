package input

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/olmlint/olmlint/internal/nearest"
)

// choose applies the options to the bundles of one input.
func (s *Set) choose(ctx context.Context, found *contents) ([]*Source, error) {
	chosen, err := s.narrow(ctx, found, s.options)
	if err != nil || found.packages == nil || s.options.Upgrades || s.options.Version != "" {
		return chosen, err
	}
	var heads []*Source
	for _, versions := range byPackage(chosen) {
		head, err := found.head(versions, s.options.Channel)
		if err != nil {
			return nil, err
		}
		heads = append(heads, head)
	}
	return heads, nil
}

// head is the head of a channel among a package's versions, which are in order. Without channels it is the newest.
func (c *contents) head(versions []*Source, channel string) (*Source, error) {
	if listed := c.packages[versions[0].release().pkg]; listed != nil {
		name, err := listed.Head(channel)
		if err != nil {
			return nil, err
		}
		if head := named(versions, name); head != nil {
			return head, nil
		}
	}
	return versions[len(versions)-1], nil
}

func named(sources []*Source, name string) *Source {
	if i := slices.IndexFunc(sources, func(source *Source) bool { return source.release().name == name }); i >= 0 && name != "" {
		return sources[i]
	}
	return nil
}

// narrow keeps the bundles that have the package, channel and version. Each step that leaves none is an error.
func (s *Set) narrow(ctx context.Context, found *contents, want Options) ([]*Source, error) {
	if want.Package+want.Channel+want.Version == "" {
		return found.sources, nil
	}
	if s.readReleases(ctx, found.sources); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	n := narrowing{scope: found.input, sources: slices.Clone(found.sources)}
	n.keep("package", want.Package, func(r *release) []string { return []string{r.pkg} })
	n.keep("channel", want.Channel, func(r *release) []string { return r.channels })
	if named(n.sources, want.Version) != nil {
		n.keep("bundle", want.Version, func(r *release) []string { return []string{r.name} })
	} else {
		n.keep("version", withoutV(want.Version), func(r *release) []string { return []string{withoutV(r.version)} })
	}
	return n.sources, n.err
}

func withoutV(version string) string {
	if len(version) > 1 && version[0] == 'v' && version[1] >= '0' && version[1] <= '9' {
		return version[1:]
	}
	return version
}

type narrowing struct {
	// scope names the sources for an error.
	scope   string
	sources []*Source
	err     error
}

func (n *narrowing) keep(what, wanted string, valuesOf func(*release) []string) {
	if wanted == "" || n.err != nil {
		return
	}
	var choices []string
	n.sources = slices.DeleteFunc(n.sources, func(source *Source) bool {
		values := valuesOf(source.release())
		choices = append(choices, values...)
		return !slices.Contains(values, wanted)
	})
	if len(n.sources) == 0 {
		n.err = unknownChoice(n.scope, what, wanted, choices)
	}
	n.scope += fmt.Sprintf(", %s %q", what, wanted)
}

// unknownChoice offers the nearest choices, or else the last few, which for a catalog's versions are the newest.
func unknownChoice(scope, what, wanted string, choices []string) error {
	const near, few = 3, 8
	failure := fmt.Sprintf("%s: there is no %s %q", scope, what, wanted)
	if matches := nearest.Matches(wanted, choices, near); len(matches) > 0 {
		return fmt.Errorf("%s; did you mean %s?", failure, quoted(matches, " or "))
	}
	choices = distinct(slices.DeleteFunc(choices, func(choice string) bool { return choice == "" }), strconv.Quote)
	switch count := len(choices); {
	case count == 0:
		return fmt.Errorf("%s, nor any other", failure)
	case count > few:
		return fmt.Errorf("%s; it has %s and %d more", failure, quoted(choices[count-few:], ", "), count-few)
	}
	return fmt.Errorf("%s; it has %s", failure, quoted(choices, ", "))
}

func quoted(names []string, separator string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = strconv.Quote(name)
	}
	return strings.Join(parts, separator)
}

// byPackage groups sources by package, each group from its oldest version to its newest.
func byPackage(sources []*Source) [][]*Source {
	var groups [][]*Source
	for _, source := range slices.SortedStableFunc(slices.Values(sources), byRelease) {
		if last := len(groups) - 1; last >= 0 && groups[last][0].release().pkg == source.release().pkg {
			groups[last] = append(groups[last], source)
		} else {
			groups = append(groups, []*Source{source})
		}
	}
	return groups
}
