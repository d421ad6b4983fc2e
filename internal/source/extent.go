package source

import (
	"fmt"
	"strings"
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
	case n.Style == Block && strings.TrimFunc(n.Value, isSpace) == "":
		return len(text) - len(strings.TrimLeft(text[start:], "|>+-123456789")), !n.Alias
	}
	return n.advance(text, n.firstMark(text), len(n.Value)).offset, !n.Alias
}

func (n *Node) collectionEnd(text string) (end int, exact bool) {
	end, exact = min(int(n.Offset)+1, len(text)), !n.Alias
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
	if n.HasBrackets(text) {
		for end = skipBlank(text, end); end < len(text) && text[end] != ']' && text[end] != '}'; {
			end = skipBlank(text, end+1)
		}
		end = min(end+1, len(text))
	}
	return end, exact
}

// HasBrackets tells a list or map in brackets from one in block style, and from a pair within a list, as in [a: b].
func (n *Node) HasBrackets(text string) bool {
	rest := text[n.Offset:]
	return n.Style >= Flow && (strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "{"))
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

func describeRune(text string) string {
	r, _ := utf8.DecodeRuneInString(text)
	return fmt.Sprintf("%#U", r)
}
