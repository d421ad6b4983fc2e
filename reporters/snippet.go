package reporters

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

// A mark is a stretch of source to underline.
type mark struct {
	checks.Location
	symbol, label string
	style         style
}

// marksOf gives a finding's marks, its own first, and the related places that have no excerpt to mark.
func marksOf(f checks.Finding, colors palette) (marks []mark, unmarked []checks.Related) {
	marks = []mark{{complete(f.Location), "^", f.Label, colors.severity(f.Severity)}}
	for _, r := range f.Related {
		if r.Excerpt == "" {
			unmarked = append(unmarked, r)
			continue
		}
		marks = append(marks, mark{complete(r.Location), "-", r.Message, colors.frame})
	}
	return marks, unmarked
}

// sourceBefore is the excerpt as it is shown, up to a column of the file.
func (m mark) sourceBefore(column int) string {
	text := strings.TrimRight(m.Excerpt, " \t\r\n")
	current := max(m.ExcerptColumn, 1)
	for offset := range text {
		if current >= column {
			text = text[:offset]
			break
		}
		current++
	}
	if m.ExcerptColumn > 1 {
		text = ellipsis + text
	}
	return printable.Line(text)
}

func (m mark) source() string { return m.sourceBefore(math.MaxInt) }

// underline measures the text as shown, so escapes and wide characters do not shift it.
func (m mark) underline() string {
	upToEnd := m.sourceBefore(m.EndColumn)
	if m.EndLine > m.Line {
		upToEnd = m.source()
	}
	start := cells(m.sourceBefore(m.Column))
	line := strings.Repeat(m.symbol, max(cells(upToEnd)-start, 1))
	if m.label != "" {
		line += " " + printable.Line(m.label)
	}
	return strings.Repeat(" ", start) + m.style(line)
}

// A snippet writes the part of a finding below its headline, beside a gutter of line numbers.
type snippet struct {
	out    *bytes.Buffer
	colors palette
	gutter string // As many spaces as the widest line number has digits.
}

func newSnippet(out *bytes.Buffer, marks []mark, colors palette) snippet {
	last := slices.MaxFunc(marks, byPosition)
	return snippet{out, colors, strings.Repeat(" ", len(strconv.Itoa(last.Line)))}
}

func byPosition(a, b mark) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// writeFile shows the marks of one file, under the position of the first.
func (s snippet) writeFile(marks []mark) {
	fmt.Fprintf(s.out, "%s%s %s\n", s.gutter, s.colors.frame("-->"), printable.Line(position(marks[0].Location)))
	marks = slices.DeleteFunc(marks, func(m mark) bool { return m.Excerpt == "" })
	if len(marks) == 0 {
		return
	}
	slices.SortStableFunc(marks, byPosition)
	bar := s.gutter + " " + s.colors.frame("|")
	fmt.Fprintln(s.out, bar)
	for i, m := range marks {
		previous := marks[max(i-1, 0)]
		if m.Line > previous.Line+1 {
			fmt.Fprintln(s.out, s.colors.frame(ellipsis))
		}
		if i == 0 || m.Line != previous.Line || m.source() != previous.source() {
			fmt.Fprintln(s.out, s.colors.frame(fmt.Sprintf("%*d |", len(s.gutter), m.Line)), m.source())
		}
		fmt.Fprintln(s.out, bar, m.underline())
	}
	fmt.Fprintln(s.out, bar)
}

// writeDetail never wraps: a line may be a command to paste, or a cluster's error that someone searches for.
func (s snippet) writeDetail(d detail) {
	indent := len(s.gutter) + len(" = ") + len(d.label) + len(": ")
	fmt.Fprintf(s.out, "%s %s %s: %s\n", s.gutter, s.colors.frame("="), s.colors.bold(d.label), indented(d.text, indent))
}
