package input

import (
	"slices"

	"github.com/blang/semver/v4"
)

// link fills in Previous among the sources of one catalog, or among those that are in none.
func (s *Set) link(sources []*Source) {
	for _, versions := range byPackage(sources) {
		if versions[0].release().pkg == "" {
			continue
		}
		isCatalog := versions[0].Linked
		edges := declaredEdges(versions)
		if !isCatalog && !slices.ContainsFunc(versions, func(v *Source) bool { return len(v.release().edges) > 0 }) {
			edges = orderEdges(s.inChannel(versions))
		}
		widest := 0
		for _, from := range edges {
			widest = max(widest, len(from))
		}
		shared := map[*Source]*Source{}
		for _, version := range versions {
			shared[version] = s.recent.share(version, widest)
		}
		for _, version := range versions {
			version.Linked = true
			for _, old := range edges[version] {
				version.Previous = append(version.Previous, shared[old])
			}
		}
	}
}

func (s *Set) inChannel(versions []*Source) []*Source {
	return slices.DeleteFunc(slices.Clone(versions), func(v *Source) bool {
		return s.options.Channel != "" && !slices.Contains(v.release().channels, s.options.Channel)
	})
}

// declaredEdges gives each of a package's versions, which are in order, those that it replaces or skips, the newest first.
func declaredEdges(versions []*Source) map[*Source][]*Source {
	positions := map[string]int{}
	for i, version := range versions {
		positions[version.release().name] = i
	}
	delete(positions, "")
	edges := map[*Source][]*Source{}
	for i, version := range versions {
		var from []int
		for _, edge := range version.release().edges {
			for _, name := range append([]string{edge.Replaces}, edge.Skips...) {
				if j, found := positions[name]; found && name != version.release().name {
					from = append(from, j)
				}
			}
			from = append(from, inRange(edge.SkipRange, versions[:i], version.release())...)
		}
		slices.Sort(from)
		for _, j := range slices.Backward(slices.Compact(from)) {
			edges[version] = append(edges[version], versions[j])
		}
	}
	return edges
}

// inRange finds the versions before a release that its skipRange holds. Like OLMv1, it ignores a range that is wrong.
func inRange(skipRange string, versions []*Source, of *release) []int {
	if skipRange == "" {
		return nil
	}
	holds, err := semver.ParseRange(skipRange)
	if err != nil {
		return nil
	}
	var found []int
	for i, version := range versions {
		if old := version.release(); old.isOrdered && old.name != of.name && holds(old.order) {
			found = append(found, i)
		}
	}
	return found
}

// orderEdges links each version to the one below it, as opm's semver mode does.
func orderEdges(versions []*Source) map[*Source][]*Source {
	edges := map[*Source][]*Source{}
	var below, last *Source
	for _, version := range versions {
		if !version.release().isOrdered {
			continue
		}
		if last != nil && last.release().order.LT(version.release().order) {
			below = last
		}
		if last = version; below != nil {
			edges[version] = []*Source{below}
		}
	}
	return edges
}
