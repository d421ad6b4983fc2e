package suppress

import (
	"slices"
	"sort"

	"github.com/olmlint/olmlint/internal/source"
)

// Index finds the directives whose scope holds a place, without trying them all.
type Index struct {
	everywhere []int
	byFile     map[*source.File][]indexed
}

type indexed struct {
	directive, start, end int
	// outer is the nearest scope before this one that ends later, or -1. Those between them end no later than this one.
	outer int
}

// NewIndex takes each file's directives in the order of its lines.
func NewIndex(directives []Directive) Index {
	x := Index{byFile: map[*source.File][]indexed{}}
	for i, d := range directives {
		if d.Scope.File == nil {
			x.everywhere = append(x.everywhere, i)
		} else if scopes := x.byFile[d.Scope.File]; d.Scope.Start < d.Scope.End {
			x.byFile[d.Scope.File] = append(scopes, indexed{i, d.Scope.Start, d.Scope.End, lastPast(scopes, len(scopes)-1, d.Scope.End)})
		}
	}
	return x
}

// lastPast finds the last scope up to the i-th that ends after an offset, or -1.
func lastPast(scopes []indexed, i, offset int) int {
	for i >= 0 && scopes[i].end <= offset {
		i = scopes[i].outer
	}
	return i
}

// Around lists the positions of the directives within whose scope a stretch starts.
func (x Index) Around(span source.Span) []int {
	around, scopes := slices.Clone(x.everywhere), x.byFile[span.File]
	started := sort.Search(len(scopes), func(i int) bool { return scopes[i].start > span.Start })
	for i := lastPast(scopes, started-1, span.Start); i >= 0; i = lastPast(scopes, i-1, span.Start) {
		around = append(around, scopes[i].directive)
	}
	return around
}
