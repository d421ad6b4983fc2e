package source

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// End returns the offset after the value's last character in text. It is not exact if the value ends in an alias.
func (n *Node) End(text string) (end int, exact bool) {
	start := int(n.Offset)
	switch {
	case n.end != 0:
		return int(n.end), !n.Alias
	case n.Kind == List, n.Kind == Map:
		return n.collectionEnd(text)
	case n.Style == SingleQuoted, n.Style == DoubleQuoted:
		return closingQuote(text, start), !n.Alias
	}
	return n.written(text, len(n.Value), false), !n.Alias
}

func (n *Node) collectionEnd(text string) (end int, exact bool) {
	end, exact = int(n.Offset)+1, !n.Alias
	var last *Node
	for i := range n.Children {
		child := &n.Children[i]
		if exact = exact && !child.Alias; !child.Alias && (last == nil || child.Offset >= last.Offset) {
			last = child
		}
	}
	if last != nil {
		lastEnd, lastExact := last.End(text)
		end, exact = lastEnd, exact && lastExact
	}
	if n.Style == Flow && strings.ContainsRune("[{", rune(text[n.Offset])) {
		for end = skipBlank(text, end); end < len(text) && text[end] != ']' && text[end] != '}'; {
			end = skipBlank(text, end+1)
		}
		end = min(end+1, len(text))
	}
	return end, exact
}

// closingQuote returns the offset after the quoted string at start, or the end of the text.
func closingQuote(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return len(text)
}

// skipBlank steps over white space and comments.
func skipBlank(text string, offset int) int {
	for offset < len(text) {
		switch {
		case text[offset] == '#':
			offset = nextYAMLLine(text, offset)
		case isSpace(rune(text[offset])) && text[offset] < utf8.RuneSelf:
			offset++
		default:
			return offset
		}
	}
	return len(text)
}

func isSpace(r rune) bool {
	return r == ' ' || r == '\t' || r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029
}

// written maps an index into a string's Value to an offset in text. Quoting and folding change only white space
// and escapes, so the two have the same visible characters in the same order. An index next to white space maps to
// the next visible character if forward is set, else to the end of the one before.
func (n *Node) written(text string, index int, forward bool) int {
	visible := 0
	for _, r := range n.Value[:index] {
		if !isSpace(r) {
			visible++
		}
	}
	offset, limit := int(n.Offset), len(text)
	switch n.Style {
	case SingleQuoted, DoubleQuoted:
		offset, limit = offset+1, closingQuote(text, offset)-1
	case Block:
		if strings.TrimFunc(n.Value, isSpace) == "" {
			return offset + 1
		}
		offset = nextYAMLLine(text, offset)
	}
	for offset < limit && (visible > 0 || forward) {
		r, size := n.Style.character(text[offset:limit])
		if !isSpace(r) {
			if visible == 0 {
				break
			}
			visible--
		}
		offset += size
	}
	return offset
}

// character reads one character of a string in this style, which may be an escape sequence.
func (s Style) character(text string) (r rune, size int) {
	switch {
	case s == SingleQuoted && strings.HasPrefix(text, "''"):
		return '\'', 2
	case s != DoubleQuoted || text[0] != '\\' || len(text) < 2:
		return utf8.DecodeRuneInString(text)
	}
	digits := map[byte]int{'x': 2, 'u': 4, 'U': 8}[text[1]]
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

func describeRune(text string) string {
	r, _ := utf8.DecodeRuneInString(text)
	return fmt.Sprintf("%#U", r)
}
