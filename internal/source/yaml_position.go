package source

import (
	"strings"
	"unicode/utf8"
)

// cursor turns the YAML library's lines and columns into offsets. Nodes come in order, so it seldom goes back.
type cursor struct {
	text                        string
	start, offset, line, column int
}

func newCursor(text string, start int) cursor {
	// The library skips a byte order mark at the start of each document, as in files that were joined.
	start = len(text) - len(strings.TrimPrefix(text[start:], "\ufeff"))
	return cursor{text: text, start: start, offset: start, line: 1, column: 1}
}

func (c *cursor) seek(line, column int) int {
	if line < c.line {
		*c = newCursor(c.text, c.start)
	}
	for c.line < line && c.offset < len(c.text) {
		c.offset, c.line, c.column = nextYAMLLine(c.text, c.offset), c.line+1, 1
	}
	for ; c.column < column && c.offset < len(c.text); c.column++ {
		_, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
	}
	for ; c.column > column; c.column-- {
		_, size := utf8.DecodeLastRuneInString(c.text[:c.offset])
		c.offset -= size
	}
	return c.offset
}

// nextYAMLLine counts as YAML does: NEL, LS and PS end a line too.
func nextYAMLLine(text string, offset int) int {
	for i := offset; i < len(text); i++ {
		if text[i] >= ' ' && text[i] < utf8.RuneSelf {
			continue
		}
		for _, lineBreak := range [...]string{"\n", "\r\n", "\r", "\u0085", "\u2028", "\u2029"} {
			if strings.HasPrefix(text[i:], lineBreak) {
				return i + len(lineBreak)
			}
		}
	}
	return len(text)
}
