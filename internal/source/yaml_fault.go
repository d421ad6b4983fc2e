package source

import (
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// affordable is the size up to which a document is parsed again to place its error.
const affordable = 512 << 10

// falseSpace finds a no-break space where YAML needs a real one. Text that was copied from a web page has them.
var falseSpace = regexp.MustCompile(`(?m)^[ -]*([\w./-]+:)?\x{a0}`)

// yamlError places an error of the YAML library, which gives a line at best.
func yamlError(text string, start int, err error) *Error {
	line, reason := splitError(err)
	if strings.HasPrefix(reason, "exceeded max depth") {
		return tooDeep(start)
	}
	if failure := forbiddenCharacter(text, start); failure != nil {
		return failure
	}
	offset, hint := lineAt(text, start, line), ""
	if len(text)-start <= affordable {
		offset, hint = faultyLine(text, start, offset, reason)
	}
	content, _, _ := strings.Cut(text[offset:], "\n")
	// A key with such a space reads as the start of a text, which fails only on the next line.
	above := start + strings.LastIndexByte(text[start:max(start, offset-1)], '\n') + 1
	if match := falseSpace.FindStringIndex(text[above : offset+len(content)]); match != nil {
		return &Error{Offset: above + match[1] - len("\u00a0"), Reason: reason + " (this is a no-break space, U+00A0, which YAML takes for text)"}
	}
	indent := len(content) - len(strings.TrimLeft(content, " \t"))
	switch {
	case strings.Contains(content[:indent], "\t"):
		hint = " (YAML does not allow a tab in indentation)"
	case strings.HasPrefix(content, "<<<<<<<"):
		hint = " (a merge conflict was left in the file)"
	case strings.HasPrefix(content, "```"):
		hint = " (a Markdown fence was left in the file)"
	}
	return &Error{Offset: offset + indent, Reason: reason + hint}
}

func splitError(err error) (line int, reason string) {
	reason = strings.TrimPrefix(err.Error(), "yaml: ")
	if place, rest, found := strings.Cut(reason, ": "); found && strings.HasPrefix(place, "line ") {
		line, _ = strconv.Atoi(strings.TrimPrefix(place, "line ")) // The library wrote a number there.
		return line, rest
	}
	return 0, reason
}

func lineAt(text string, start, line int) int {
	at := newCursor(text, start)
	return at.seek(max(line, 1), 1)
}

// faultyLine finds the start of the line to edit. For many errors the library reports the line where the enclosing
// block starts, which may be far above. So this looks for the shortest beginning of the document that fails alike.
func faultyLine(text string, start, reported int, reason string) (offset int, hint string) {
	if quote, isOpen := openQuote(text, start); isOpen {
		return quote, " (a quote is never closed)"
	}
	var starts []int
	for offset := reported; offset < len(text); offset = nextYAMLLine(text, offset) {
		starts = append(starts, offset)
	}
	faulty := sort.Search(len(starts), func(i int) bool {
		_, found := firstError(text[start:nextYAMLLine(text, starts[i])])
		return found == reason
	})
	if faulty == len(starts) {
		return reported, ""
	}
	// Either that quote lacks its end, or this line has a quote too many.
	if quote, isOpen := openQuote(text[:starts[faulty]], start); isOpen {
		hint = fmt.Sprintf(" (a quote that opens %d lines above is still open)", strings.Count(text[quote:starts[faulty]], "\n"))
	}
	return starts[faulty], strings.Replace(hint, " 1 lines", " one line", 1)
}

// openQuote finds the line of a quote that is open where the text ends.
func openQuote(text string, start int) (offset int, isOpen bool) {
	line, reason := firstError("\n" + text[start:]) // The library cannot name the first line.
	return lineAt(text, start, line-1), reason == "found unexpected end of stream"
}

func firstError(text string) (line int, reason string) {
	if err := yaml.Unmarshal([]byte(text), new(yaml.Node)); err != nil {
		return splitError(err)
	}
	return 0, ""
}

// forbiddenCharacter finds the first byte that is no UTF-8, or character that YAML does not allow.
func forbiddenCharacter(text string, start int) *Error {
	for i, r := range text[start:] {
		switch offset := start + i; {
		case r == utf8.RuneError && !strings.HasPrefix(text[offset:], "\ufffd"):
			return &Error{Offset: offset, Reason: fmt.Sprintf("byte 0x%02X is not valid UTF-8; save the file as UTF-8", text[offset])}
		case r < ' ' && !isSpace(r), r >= 0x7f && r < 0xa0 && r != 0x85, r == 0xfffe, r == 0xffff:
			return &Error{Offset: offset, Reason: fmt.Sprintf("control character %U is not allowed", r)}
		}
	}
	return nil
}
