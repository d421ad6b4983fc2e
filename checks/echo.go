package checks

import (
	"slices"

	"github.com/olmlint/olmlint/internal/config"
	"github.com/olmlint/olmlint/internal/source"
)

// withoutEchoes makes one finding of a fault that two rules see: it drops each finding whose rule yields to one that
// reports the same field, or the one just above or below it, as severely and on the same targets.
func withoutEchoes(faults []*fault) []*fault {
	if !slices.ContainsFunc(faults, func(f *fault) bool { return f.rule.yieldsTo != nil }) {
		return faults
	}
	type field struct {
		file *source.File
		path string
	}
	fieldOf := func(at source.Place) field { return field{at.File, at.Path()} }
	at, below := map[field][]*fault{}, map[field][]*fault{}
	for _, f := range faults {
		own, parent := fieldOf(f.at), fieldOf(f.at.Parent())
		at[own], below[parent] = append(at[own], f), append(below[parent], f)
	}
	return slices.DeleteFunc(slices.Clone(faults), func(f *fault) bool {
		own := fieldOf(f.at)
		isBetter := func(other *fault) bool { return f.yieldsTo(other) }
		return f.rule.yieldsTo != nil && (slices.ContainsFunc(at[own], isBetter) || slices.ContainsFunc(below[own], isBetter) ||
			!f.at.Exists() && slices.ContainsFunc(at[fieldOf(f.at.Parent())], isBetter))
	})
}

func (f *fault) yieldsTo(other *fault) bool {
	if other.rule == f.rule || !slices.ContainsFunc(f.rule.yieldsTo, func(glob string) bool { return config.Matches(glob, other.rule.id) }) {
		return false
	}
	for t, severity := range f.on {
		if !other.on[t].AtLeast(severity) {
			return false
		}
	}
	return true
}
