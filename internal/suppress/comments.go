package suppress

import (
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// FromComments reads a file's `# olmlint:ignore` comments. One at the end of a line covers that line, one on a line
// of its own covers the next; both cover all that is nested under it. One above a document covers the document.
func FromComments(file *source.File, documents []source.Document) []Directive {
	if !strings.Contains(file.Text, marker) {
		return nil
	}
	var quoted []source.Span
	for _, document := range documents {
		if document.Root != nil {
			quoted = appendQuoted(quoted, file, document.Root)
		}
	}
	var directives []Directive
	lines := splitLines(file.Text)
	for i, l := range lines {
		hash, text, found := findComment(l.text)
		start := l.start + hash
		if found && !slices.ContainsFunc(quoted, func(s source.Span) bool { return s.Start <= start && start < s.End }) {
			d := parse(text, file.Between(start, l.start+len(strings.TrimRight(l.text, " \t"))))
			d.Scope = scope(file, documents, lines[i:])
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

type line struct {
	start int
	text  string
}

func splitLines(text string) []line {
	var lines []line
	for start := 0; start < len(text); {
		length := strings.IndexAny(text[start:], "\r\n")
		if length < 0 {
			length = len(text) - start
		}
		lines = append(lines, line{start, text[start : start+length]})
		start += length + 1
	}
	return lines
}

func (l line) content() string { return strings.TrimLeft(l.text, " \t") }

func (l line) indent() int { return len(l.text) - len(l.content()) }

func (l line) hasValue() bool {
	return l.content() != "" && !strings.HasPrefix(l.content(), "#") && !strings.HasPrefix(l.text, "---")
}

func (l line) isItem() bool { return l.content() == "-" || strings.HasPrefix(l.content(), "- ") }

// scope takes the lines from the comment's own on.
func scope(file *source.File, documents []source.Document, lines []line) source.Span {
	first := slices.IndexFunc(lines, line.hasValue)
	if first < 0 {
		return source.Span{File: file}
	}
	head, span := lines[first], source.Span{File: file, Start: lines[0].start, End: len(file.Text)}
	if i := slices.IndexFunc(documents, func(d source.Document) bool { return d.Root != nil && int(d.Root.Offset) == head.start+head.indent() }); i >= 0 && first > 0 {
		span.End = documents[i].End
		return span
	}
	for _, l := range lines[first+1:] {
		// A key's list may stand at the key's own indentation.
		if l.hasValue() && (l.indent() < head.indent() || l.indent() == head.indent() && (head.isItem() || !l.isItem())) {
			span.End = l.start
			break
		}
	}
	return span
}
