package source

import (
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// faultyLine finds the start of the line to edit. For many errors the library names the line where the enclosing
// block starts, which may be far above. So this looks for the shortest beginning of the document that fails alike.
func faultyLine(text string, start, reported int, reason string) int {
	at := newCursor(text, start)
	first := at.seek(max(reported, 1), 1)
	const affordable = 4 << 20 // Each try parses the document again.
	if len(text)-start > affordable || isUnclosed(reason) {
		return first
	}
	var starts []int
	for offset := first; offset < len(text); offset = nextYAMLLine(text, offset) {
		starts = append(starts, offset)
	}
	faulty := sort.Search(len(starts), func(i int) bool {
		var node yaml.Node
		err := yaml.Unmarshal([]byte(text[start:nextYAMLLine(text, starts[i])]), &node)
		return err != nil && strings.HasSuffix(err.Error(), reason)
	})
	if faulty == len(starts) {
		return first
	}
	return starts[faulty]
}

// isUnclosed tells the errors for which the reported line is the best one: it has the quote that is never closed.
func isUnclosed(reason string) bool { return strings.HasPrefix(reason, "found unexpected") }
