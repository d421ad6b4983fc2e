package edit

import (
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// Remove takes items or entries out of one list or map. A collection that would be left empty goes as a whole.
func Remove(children ...source.Place) []Edit {
	if len(children) == 0 {
		return nil
	}
	parent, removed := children[0].Parent(), map[*source.Node]bool{}
	for _, child := range children {
		if !child.Exists() || isShared(child) || child.Parent().Node != parent.Node {
			return nil
		}
		removed[child.Node] = true
	}
	lastKept := parent.Len() - 1
	for lastKept >= 0 && removed[parent.Child(lastKept).Node] {
		lastKept--
	}
	if lastKept < 0 {
		return Remove(parent)
	}
	var parts [][]Edit
	for i := range parent.Len() {
		if removed[parent.Child(i).Node] {
			parts = append(parts, removeChild(parent, i, i < lastKept))
		}
	}
	return All(parts...)
}

// removeChild takes a child's own lines if it has them, and else the separator after or before it.
func removeChild(parent source.Place, i int, keptFollows bool) []Edit {
	text := parent.File.Text
	start := childStart(parent, i)
	end, exact := parent.Child(i).Node.End(text)
	switch first := lineStart(text, start); {
	case parent.Node.Style == source.Block && strings.Trim(text[first:start], " ") == "" && first > 0:
		start, end = first-len(lineBreak(text, first-min(2, first))), lineEnd(text, end)
	case keptFollows:
		end, exact = childStart(parent, i+1), !parent.Child(i+1).Node.Alias
	case i > 0:
		previousEnd, previousExact := parent.Child(i - 1).Node.End(text)
		start, exact = previousEnd, exact && previousExact
	}
	if !exact || start > end {
		return nil
	}
	return replace(source.Span{File: parent.File, Start: start, End: end}, "")
}

// childStart is the offset of an entry's key, or of an item with its dash.
func childStart(parent source.Place, i int) int {
	child := parent.Child(i)
	if child.KeyNode != nil {
		return int(child.KeyNode.Offset)
	}
	before := strings.TrimRight(parent.File.Text[:child.Node.Offset], " \r\n")
	if parent.Node.Style == source.Block && strings.HasSuffix(before, "-") {
		return len(before) - 1
	}
	return int(child.Node.Offset)
}
