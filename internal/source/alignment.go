package source

import (
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// alignment maps indexes into a string's Value to offsets in the text where it is written. Quoting and folding change
// only white space and escapes, so the two have the same visible characters in the same order.
type alignment struct {
	node  *Node
	text  string
	marks []mark
}

// mark pairs an index with the offset after the last visible character before it.
type mark struct{ index, offset int }

// alignmentOf is remembered, since a long string may have many findings.
func (f *File) alignmentOf(n *Node) *alignment {
	if known, found := f.alignments.Load(n); found {
		return known.(*alignment)
	}
	end, _ := n.End(f.Text)
	if n.Style == SingleQuoted || n.Style == DoubleQuoted {
		end--
	}
	a := &alignment{node: n, text: f.Text[:end], marks: []mark{n.firstMark(f.Text[:end])}}
	for at := a.marks[0]; at.index+stride < len(n.Value); a.marks = append(a.marks, at) {
		at = n.advance(a.text, at, at.index+stride)
	}
	f.alignments.Store(n, a)
	return a
}

// behind is the offset after the last visible character before an index.
func (a *alignment) behind(index int) int {
	nearest := a.marks[sort.Search(len(a.marks), func(i int) bool { return a.marks[i].index > index })-1]
	return a.node.advance(a.text, nearest, index).offset
}

// ahead is the offset of the first visible character from an index on.
func (a *alignment) ahead(index int) int {
	start, _ := a.node.Style.nextVisible(a.text, a.behind(index))
	return start
}

func (n *Node) firstMark(text string) mark {
	switch n.Style {
	case SingleQuoted, DoubleQuoted:
		return mark{offset: int(n.Offset) + 1}
	case Block:
		start, _ := Block.nextVisible(text, nextYAMLLine(text, int(n.Offset)))
		return mark{offset: start}
	}
	return mark{offset: int(n.Offset)}
}

func (n *Node) advance(text string, at mark, index int) mark {
	for at.index < index {
		r, size := utf8.DecodeRuneInString(n.Value[at.index:])
		if at.index += size; !isSpace(r) {
			_, at.offset = n.Style.nextVisible(text, at.offset)
		}
	}
	return at
}

// nextVisible encloses the first character from an offset on that is no white space.
func (s Style) nextVisible(text string, offset int) (start, end int) {
	for offset < len(text) {
		r, size := s.character(text[offset:])
		if !isSpace(r) {
			return offset, offset + size
		}
		offset += size
	}
	return len(text), len(text)
}

// character reads one character of a string in this style, which may be an escape sequence.
func (s Style) character(text string) (r rune, size int) {
	switch {
	case s == SingleQuoted && strings.HasPrefix(text, "''"):
		return '\'', 2
	case s != DoubleQuoted || text[0] != '\\' || len(text) < 2:
		return utf8.DecodeRuneInString(text)
	}
	digits := [...]int{0, 2, 4, 8}[strings.IndexByte("xuU", text[1])+1]
	if digits == 0 || len(text) < 2+digits {
		if r, size = utf8.DecodeRuneInString(text[1:]); isSpace(r) || strings.ContainsRune("tnrNLP", r) {
			r = ' '
		}
		return r, 1 + size
	}
	code, _ := strconv.ParseUint(text[2:2+digits], 16, 32) // The parser has seen that these are digits.
	if r, size = rune(code), 2+digits; utf16.IsSurrogate(r) && strings.HasPrefix(text[size:], `\u`) && len(text) >= 2*size {
		low, _ := strconv.ParseUint(text[size+2:2*size], 16, 32)
		if pair := utf16.DecodeRune(r, rune(low)); pair != unicode.ReplacementChar {
			return pair, 2 * size
		}
	}
	return r, size
}
