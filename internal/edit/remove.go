package edit

import (
	"cmp"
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
	switch {
	case parent.Len() == 0, parent.Node.Style != source.Block && !isInOrder(parent):
		return nil
	case lastKept < 0:
		return Remove(parent)
	}
	var parts [][]Edit
	joined := false
	for i := range parent.Len() {
		if !removed[parent.Child(i).Node] {
			joined = false
			continue
		}
		// Once a child has given its spot to the next, the next has no line of its own.
		joined = joined || !hasOwnLines(parent, i)
		parts = append(parts, removeChild(parent, i, joined, i < lastKept))
	}
	return All(parts...)
}

func hasOwnLines(parent source.Place, i int) bool {
	if parent.Node.Style != source.Block {
		return false
	}
	start, _ := childStart(parent, i)
	first := lineStart(parent.File.Text, start)
	return first > 0 && strings.Trim(parent.File.Text[first:start], " ") == ""
}

// removeChild takes a child's own lines, or if it is joined to its neighbours, the separator after or before it.
func removeChild(parent source.Place, i int, joined, keptFollows bool) []Edit {
	text := parent.File.Text
	start, startExact := childStart(parent, i)
	end, endExact := parent.Child(i).Node.End(text)
	switch {
	case !joined:
		above := strings.TrimSuffix(strings.TrimSuffix(text[:lineStart(text, start)], "\n"), "\r")
		start, end = len(above), lineEnd(text, end)
	case keptFollows:
		end, endExact = childStart(parent, i+1)
	default:
		start, startExact = parent.Child(i - 1).Node.End(text)
	}
	if !startExact || !endExact || start > end {
		return nil
	}
	return replace(source.Span{File: parent.File, Start: start, End: end}, "")
}

// childStart is the offset of an entry's key, or of an item with its dash. It is not exact behind an anchor, a tag or a comment.
func childStart(parent source.Place, i int) (offset int, exact bool) {
	child := parent.Child(i)
	first := cmp.Or(child.KeyNode, child.Node)
	text, offset := parent.File.Text, int(first.Offset)
	before := strings.TrimRight(text[:offset], " \t\r\n")
	switch {
	case first.Alias:
		return offset, false
	case parent.Node.Style != source.Block:
		return offset, before != "" && (strings.ContainsAny(before[len(before)-1:], "[{,") || strings.Contains(before[lineStart(before, len(before)):], "#"))
	case child.KeyNode != nil:
		return offset, strings.Trim(text[lineStart(text, offset):offset], "- ") == ""
	}
	return max(len(before)-1, 0), strings.HasSuffix(before, "-") && strings.Trim(before[lineStart(before, len(before)):], "- ") == ""
}

// isInOrder is false for a map in which a key that is there twice has taken an earlier spot.
func isInOrder(parent source.Place) bool {
	last := int32(-1)
	for entry := range parent.Entries() {
		if entry.KeyNode.Alias {
			continue
		}
		if entry.KeyNode.Offset < last {
			return false
		}
		last = entry.KeyNode.Offset
	}
	return true
}
