package source

import (
	"encoding/json"
	"strconv"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds of values.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

// String names the kind for a message, with its article.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "a map"}[k]
}

// Style is the way in which a value is written.
type Style uint8

// Lists and maps are Block, Flow or JSON; scalars have the other styles, or Block for | and >.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Block
	Flow
	JSON
)

// Node is one value. It does not know its file, so files with the same bytes can share their nodes.
type Node struct {
	// Value is the text of a string, or the JSON of a boolean or number.
	Value string
	// Children are the items of a list, or the keys and values of a map in turn. Keys are unique strings.
	Children []Node
	// Offset is where the value starts in the text, after any anchor or tag.
	Offset int32
	// end is set where it costs nothing to know; End finds the others.
	end   int32
	Kind  Kind
	Style Style
	// Alias marks a value that is written elsewhere, and comes here through an alias or a merge key.
	Alias bool
}

// StringOf makes a string that is in no file.
func StringOf(value string) Node { return Node{Kind: String, Value: value} }

// BoolOf makes a boolean that is in no file.
func BoolOf(value bool) Node { return Node{Kind: Bool, Value: strconv.FormatBool(value)} }

// ListOf makes a list that is in no file.
func ListOf(items ...Node) Node { return Node{Kind: List, Children: items} }

// MapOf makes a map with one entry that is in no file.
func MapOf(key string, value Node) Node { return Node{Kind: Map}.With(key, value) }

// With returns a copy of a map with one more entry.
func (n Node) With(key string, value Node) Node {
	n.Children = append(n.Children[:len(n.Children):len(n.Children)], StringOf(key), value)
	return n
}

// AppendJSON appends the value as compact JSON, with keys in their written order.
func (n *Node) AppendJSON(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case String:
		quoted, _ := json.Marshal(n.Value) // A string always encodes.
		return append(out, quoted...)
	case List:
		return append(n.appendChildren(append(out, '['), ",,"), ']')
	case Map:
		return append(n.appendChildren(append(out, '{'), ",:"), '}')
	}
	return append(out, n.Value...)
}

// appendChildren puts the two separators before even and odd children.
func (n *Node) appendChildren(out []byte, separators string) []byte {
	for i := range n.Children {
		if i > 0 {
			out = append(out, separators[i%2])
		}
		out = n.Children[i].AppendJSON(out)
	}
	return out
}

// Unstructured returns the value as Kubernetes' unstructured objects hold it.
func (n *Node) Unstructured() any {
	switch n.Kind {
	case Null:
		return nil
	case Bool:
		return n.Value == "true"
	case Number:
		if whole, err := strconv.ParseInt(n.Value, 10, 64); err == nil {
			return whole
		}
		number, _ := strconv.ParseFloat(n.Value, 64) // The parser has seen that it is a number.
		return number
	case List:
		items := make([]any, len(n.Children))
		for i := range items {
			items[i] = n.Children[i].Unstructured()
		}
		return items
	case Map:
		entries := make(map[string]any, len(n.Children)/2)
		for i := 0; i < len(n.Children); i += 2 {
			entries[n.Children[i].Value] = n.Children[i+1].Unstructured()
		}
		return entries
	}
	return n.Value
}
