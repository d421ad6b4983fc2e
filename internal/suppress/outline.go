package suppress

import (
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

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
		if length > 0 {
			lines = append(lines, line{start, text[start : start+length]})
		}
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

// outline tells what each comment covers. It is asked in the order of the lines.
type outline struct {
	file  *source.File
	lines []line
	// documentEnds is keyed by the offset of a document's root.
	documentEnds map[int]int
	// head is the line that the last comment was about, and end is where all that is nested under it ends.
	head, end int
}

func (o *outline) scope(comment int) source.Span {
	if o.head < comment {
		for o.head = comment; o.head < len(o.lines) && !o.lines[o.head].hasValue(); {
			o.head++
		}
		o.end = o.nestingEnd()
	}
	if o.head == len(o.lines) {
		return source.Span{File: o.file}
	}
	head, span := o.lines[o.head], source.Span{File: o.file, Start: o.lines[comment].start, End: o.end}
	if end, isRoot := o.documentEnds[head.start+head.indent()]; isRoot && comment < o.head {
		span.End = end
	}
	return span
}

func (o *outline) nestingEnd() int {
	for i := o.head + 1; i < len(o.lines); i++ {
		// A key's list may stand at the key's own indentation.
		head, l := o.lines[o.head], o.lines[i]
		if l.hasValue() && (l.indent() < head.indent() || l.indent() == head.indent() && (head.isItem() || !l.isItem())) {
			return l.start
		}
	}
	return len(o.file.Text)
}
