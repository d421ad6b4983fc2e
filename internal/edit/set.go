package edit

import (
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// Set gives a place a value, and creates the maps that lead to it. A map is merged into a map that is there, and a
// list is added to a list; what is there already stays. If nothing needs to change, the result is empty but not nil.
func Set(at source.Place, value source.Node) []Edit {
	switch {
	case at.File == nil, !at.Exists() && at.Name == "":
		return nil
	case !at.Exists():
		return Set(at.Parent(), source.MapOf(at.Name, value))
	case isSameScalar(at.Node, &value):
		return []Edit{}
	case isShared(at):
		return nil
	case at.Kind() == source.Map && value.Kind == source.Map:
		return mergeMap(at, value)
	case at.Kind() == source.List && value.Kind == source.List:
		value.Children = slices.DeleteFunc(slices.Clone(value.Children), func(item source.Node) bool {
			return slices.ContainsFunc(at.Node.Children, func(old source.Node) bool { return isSameScalar(&old, &item) })
		})
		return insert(at, value)
	case at.Kind() >= source.List:
		return nil
	}
	return overwrite(at, value)
}

func isSameScalar(a, b *source.Node) bool {
	return a.Kind < source.List && a.Kind == b.Kind && a.Value == b.Value
}

func mergeMap(at source.Place, value source.Node) []Edit {
	var parts [][]Edit
	missing := source.Node{Kind: source.Map}
	for pair := range slices.Chunk(value.Children, 2) {
		if existing := at.Key(pair[0].Value); existing.Exists() {
			parts = append(parts, Set(existing, pair[1]))
		} else {
			missing = missing.With(pair[0].Value, pair[1])
		}
	}
	return All(append(parts, insert(at, missing))...)
}

// overwrite replaces a scalar.
func overwrite(at source.Place, value source.Node) []Edit {
	written := at.Written()
	text := renderInline(&value, at.Parent().Exists() && at.Parent().Node.Style == source.JSON)
	if value.Kind == source.String && at.Kind() == source.String {
		text = renderString(value.Value, at.Node.Style)
	}
	switch {
	case at.Node.Style == source.Block: // A comment may follow the |.
		header := at.File.Text[written.Start:lineEnd(at.File.Text, written.Start)]
		if comment := strings.TrimLeft(header, "|>+-123456789"); len(header) < len(written.Text()) && strings.Contains(comment, "#") {
			text += comment
		}
	case written.Start < written.End:
	case at.KeyNode != nil && !strings.Contains(at.File.Text[min(int(at.KeyNode.Offset), written.Start):written.Start], ":"): // As in {a, b}.
		return nil
	default: // A key with nothing after it.
		text = " " + text
	}
	return replace(written, text)
}

// insert adds the entries or items of addition to a collection.
func insert(at source.Place, addition source.Node) []Edit {
	if len(addition.Children) == 0 {
		return []Edit{}
	}
	text, start := at.File.Text, int(at.Node.Offset)
	if at.Node.Style != source.Block {
		return insertInline(at, addition)
	}
	indent := lineBreak(text, start) + strings.Repeat(" ", start-lineStart(text, start))
	lines := strings.Join(renderBlock(&addition), indent)
	// After the last child whose end is certain. Blank lines after a block scalar may be part of it.
	for i := at.Len() - 1; i >= 0; i-- {
		child := at.Child(i).Node
		if end, exact := child.End(text); exact && !endsInBlockScalar(child) {
			end = lineEnd(text, end)
			return replace(source.Span{File: at.File, Start: end, End: end}, indent+lines)
		}
	}
	return replace(source.Span{File: at.File, Start: start, End: start}, lines+indent)
}

func endsInBlockScalar(n *source.Node) bool {
	for len(n.Children) > 0 {
		n = &n.Children[len(n.Children)-1]
	}
	return n.Kind == source.String && n.Style == source.Block
}

// insertInline adds to a collection in brackets, at its start, where no comma needs to move.
func insertInline(at source.Place, addition source.Node) []Edit {
	text, inside := at.File.Text, int(at.Node.Offset)+1
	if !at.Node.HasBrackets(text) {
		return nil
	}
	rendered := renderInline(&addition, at.Node.Style == source.JSON)
	rendered = rendered[1 : len(rendered)-1]
	if at.Len() > 0 {
		gap := text[inside : len(text)-len(strings.TrimLeft(text[inside:], " \t\r\n"))]
		if at.File.Editable && strings.ContainsAny(gap, "\r\n") {
			rendered = gap + rendered + ","
		} else {
			rendered += ", "
		}
	}
	return replace(source.Span{File: at.File, Start: inside, End: inside}, rendered)
}
