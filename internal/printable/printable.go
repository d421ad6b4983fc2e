// Package printable makes text from a bundle safe to print on a terminal or in a CI log.
package printable

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one line that can neither steer a terminal nor start a CI runner's log command.
//
// A tab becomes a space. Line breaks, other control characters, invisible formatting characters and invalid
// UTF-8 become Go escapes, such as \n, \x1b and \u202e. A backslash breaks up each command marker.
// The result for a prefix of s is a prefix of the result for s, so callers can measure columns with it.
func Line(s string) string {
	return breakCommands(escapeInvisible(s))
}

func escapeInvisible(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		invalid := r == utf8.RuneError && size == 1
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case invalid || !unicode.IsGraphic(r):
			out.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// GitHub's runner obeys a line that starts with "::" after blanks, and "##[" anywhere in a line.
// Azure Pipelines does the same for "##vso[".
func breakCommands(s string) string {
	if strings.HasPrefix(strings.TrimSpace(s), "::") {
		s = strings.Replace(s, "::", `:\:`, 1)
	}
	s = strings.ReplaceAll(s, "##[", `##\[`)
	return strings.ReplaceAll(s, "##vso[", `##vso\[`)
}
