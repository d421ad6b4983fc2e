package source

import (
	"fmt"
	"strconv"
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

// yamlError places an error of the YAML library, which gives a line at best.
func yamlError(text string, start int, err error) *Error {
	reason, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if place, rest, found := strings.Cut(reason, ": "); found && strings.HasPrefix(place, "line ") {
		line, _ = strconv.Atoi(strings.TrimPrefix(place, "line ")) // The library wrote a number there.
		reason = rest
	}
	if strings.HasPrefix(reason, "exceeded max depth") {
		return tooDeep(start)
	}
	if failure := forbiddenCharacter(text, start); failure != nil {
		return failure
	}
	if name, unknown := strings.CutPrefix(reason, "unknown anchor '"); unknown {
		name, _, _ = strings.Cut(name, "'")
		return &Error{Offset: start + max(strings.Index(text[start:], "*"+name), 0), Reason: reason}
	}
	offset := faultyLine(text, start, line, reason)
	content, _, _ := strings.Cut(text[offset:], "\n")
	indent := len(content) - len(strings.TrimLeft(content, " \t"))
	switch {
	case strings.Contains(content[:indent], "\t"):
		reason += " (YAML does not allow a tab in indentation)"
	case strings.HasPrefix(content, "<<<<<<<"):
		reason += " (a merge conflict was left in the file)"
	}
	return &Error{Offset: offset + indent, Reason: reason}
}

// forbiddenCharacter finds the first byte that is no UTF-8, or character that YAML does not allow.
func forbiddenCharacter(text string, start int) *Error {
	for i, r := range text[start:] {
		switch offset := start + i; {
		case r == utf8.RuneError && !strings.HasPrefix(text[offset:], "\ufffd"):
			return &Error{Offset: offset, Reason: fmt.Sprintf("byte 0x%02X is not valid UTF-8; save the file as UTF-8", text[offset])}
		case r < ' ' && !isSpace(r), r >= 0x7f && r < 0xa0 && r != 0x85:
			return &Error{Offset: offset, Reason: fmt.Sprintf("control character %U is not allowed", r)}
		}
	}
	return nil
}
