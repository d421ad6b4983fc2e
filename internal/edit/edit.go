// Package edit works out the smallest changes to a file's text that give a value, a key or a list a new content.
// Each function returns nil where it cannot do so safely: in an image or a catalog, or behind an alias.
package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// Edit replaces a stretch of a file on disk.
type Edit struct {
	source.Span
	Text string
}

// All joins the parts of one change, which is impossible if any part is.
func All(parts ...[]Edit) []Edit {
	edits := []Edit{}
	for _, part := range parts {
		if part == nil {
			return nil
		}
		edits = append(edits, part...)
	}
	return edits
}

// Apply makes the edits of one text.
func Apply(text string, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var result strings.Builder
	done := 0
	for _, e := range edits {
		result.WriteString(text[done:max(done, e.Start)])
		result.WriteString(e.Text)
		done = max(done, e.End)
	}
	result.WriteString(text[done:])
	return result.String()
}

// Delete removes the text that a place points at, such as a comma.
func Delete(at source.Place) []Edit {
	if isShared(at) {
		return nil
	}
	return replace(at.Span(), "")
}

// DeleteSpan removes a stretch of text that is no value, such as a line.
func DeleteSpan(span source.Span) []Edit { return replace(span, "") }

// Quote makes a string of a boolean or number, as it is written: 4.20 becomes "4.20".
func Quote(at source.Place) []Edit {
	if at.Kind() != source.Bool && at.Kind() != source.Number || at.Node.Style != source.Plain || isShared(at) {
		return nil
	}
	return replace(at.Written(), `"`+at.Written().Text()+`"`)
}

// Rename changes the key of a value, unless its map has that key already.
func Rename(at source.Place, key string) []Edit {
	if at.KeyNode == nil || at.KeyNode.Alias || isShared(at.Parent()) || at.Parent().Key(key).Exists() {
		return nil
	}
	return replace(at.File.Root(at.KeyNode).Written(), renderString(key, at.KeyNode.Style))
}

// replace carries an edit of embedded text out to the file on disk, escaping it for each string on the way.
func replace(span source.Span, text string) []Edit {
	for span.File != nil && !span.File.Editable {
		outer, style, ok := span.Outer()
		if !ok {
			return nil
		}
		switch style {
		case source.DoubleQuoted:
			text = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
		case source.SingleQuoted:
			text = strings.ReplaceAll(text, "'", "''")
		}
		span = outer
	}
	if span.File == nil {
		return nil
	}
	return []Edit{{span, text}}
}

// isShared reports whether a value comes through an alias, so that an edit would change other values too.
func isShared(at source.Place) bool {
	for ; at.File != nil; at = at.Parent() {
		if at.Exists() && at.Node.Alias {
			return true
		}
	}
	return false
}

// lineStart and lineEnd enclose the line of an offset, without its line break.
func lineStart(text string, offset int) int { return strings.LastIndexAny(text[:offset], "\r\n") + 1 }

func lineEnd(text string, offset int) int {
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

// lineBreak is the line break in use near an offset.
func lineBreak(text string, offset int) string {
	end := lineEnd(text, offset)
	if end == len(text) {
		end = lineEnd(text, 0)
	}
	for _, candidate := range []string{"\r\n", "\r"} {
		if strings.HasPrefix(text[end:], candidate) {
			return candidate
		}
	}
	return "\n"
}
