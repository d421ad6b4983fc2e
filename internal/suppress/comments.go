package suppress

import (
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// FromComments reads a file's `# olmlint:ignore` comments. One at the end of a line covers that line, one on a line
// of its own covers the next; both cover all that is nested under it. One above a document covers the document.
func FromComments(file *source.File, documents []source.Document) []Directive {
	if !strings.Contains(file.Text, marker) || slices.ContainsFunc(documents, source.Document.IsPastLimit) {
		return nil
	}
	var quoted []source.Span
	o := outline{file: file, lines: splitLines(file.Text), documentEnds: map[int]int{}, head: -1}
	for _, document := range documents {
		if document.Root != nil {
			quoted, o.documentEnds[int(document.Root.Offset)] = appendQuoted(quoted, file, document.Root), document.End
		}
	}
	slices.SortFunc(quoted, func(a, b source.Span) int { return a.Start - b.Start })
	var directives []Directive
	for i, l := range o.lines {
		hash, text, found := findComment(l.text)
		start := l.start + hash
		for found && len(quoted) > 0 && quoted[0].End <= start {
			quoted = quoted[1:]
		}
		if found && (len(quoted) == 0 || start < quoted[0].Start) {
			d := parse(text, file.Between(start, l.start+len(strings.TrimRight(l.text, " \t"))))
			d.Scope = o.scope(i)
			directives = append(directives, d)
		}
	}
	return directives
}

// findComment finds the # that the marker follows, and the text after the marker.
func findComment(line string) (hash int, text string, found bool) {
	i := strings.LastIndex(line, marker)
	if i < 0 {
		return 0, "", false
	}
	before, text := strings.TrimRight(line[:i], " \t"), line[i+len(marker):]
	return len(before) - 1, text, strings.HasSuffix(before, "#")
}

// appendQuoted collects the strings that merely mention the marker, such as a description.
func appendQuoted(quoted []source.Span, file *source.File, node *source.Node) []source.Span {
	if strings.Contains(node.Value, marker) {
		span := file.Root(node).Written()
		if node.Style == source.Block { // A comment may follow the |.
			span.Start += max(strings.IndexAny(span.Text(), "\r\n"), 0)
		}
		return append(quoted, span)
	}
	for i := range node.Children {
		if !node.Children[i].Alias {
			quoted = appendQuoted(quoted, file, &node.Children[i])
		}
	}
	return quoted
}
