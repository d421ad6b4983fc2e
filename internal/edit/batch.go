package edit

import (
	"slices"
	"sort"

	"github.com/olmlint/olmlint/internal/source"
)

// Batch holds changes that can be made together. Each file's edits are in the order of its text.
type Batch map[*source.File][]Edit

// Add takes the edits of one change, unless one overlaps or meets an earlier change, so that each could spoil the other.
func (b Batch) Add(edits []Edit) bool {
	for _, e := range edits {
		if i := b.next(e); i < len(b[e.File]) && b[e.File][i].Start <= e.End {
			return false
		}
	}
	for _, e := range edits {
		taken := b[e.File]
		i := sort.Search(len(taken), func(i int) bool { return taken[i].End > e.End })
		b[e.File] = slices.Insert(taken, i, e)
	}
	return true
}

// next finds the first edit that does not end before e.
func (b Batch) next(e Edit) int {
	taken := b[e.File]
	return sort.Search(len(taken), func(i int) bool { return taken[i].End >= e.Start })
}

// Texts gives the new text of each file that is edited.
func (b Batch) Texts() map[*source.File]string {
	texts := map[*source.File]string{}
	for file, edits := range b {
		texts[file] = Apply(file.Text, edits)
	}
	return texts
}
