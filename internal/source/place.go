package source

import (
	"iter"
	"strconv"
	"strings"
)

// Place is a value in a file, or the spot where a missing value would be. Stepping into what is not there gives
// a missing Place, so a path can be followed without checks. The zero Place is missing, and in no file.
type Place struct {
	File *File
	// Node is nil if the value is missing.
	Node *Node
	// KeyNode is the key, for a value in a map.
	KeyNode *Node
	// Name is the key under which the value is, or would be. Index is its position in a list, or -1.
	Name  string
	Index int

	parent *Place
	// shown overrides the text to point at.
	shown *Span
}

// Root is the place of a document's root, or of any node whose path does not matter.
func (f *File) Root(root *Node) Place { return Place{File: f, Node: root, Index: -1} }

// At is the place of the word at an offset, for text that has no node.
func (f *File) At(offset int) Place {
	word := f.Text[offset:]
	if i := strings.IndexFunc(word, isSpace); i >= 0 {
		word = word[:i]
	}
	return f.Between(offset, offset+len(word))
}

// Between is the place of a stretch of text that has no node.
func (f *File) Between(start, end int) Place {
	return Place{File: f, Index: -1, shown: &Span{f, start, end}}
}

// Exists reports whether the value is written, even as null.
func (p Place) Exists() bool { return p.Node != nil }

// Kind is Null for a missing value.
func (p Place) Kind() Kind {
	if p.Node == nil {
		return Null
	}
	return p.Node.Kind
}

// Text is the value of a scalar, and empty for anything else.
func (p Place) Text() string {
	if p.Node == nil {
		return ""
	}
	return p.Node.Value
}

// Len counts the items of a list or the entries of a map.
func (p Place) Len() int {
	switch p.Kind() {
	case List:
		return len(p.Node.Children)
	case Map:
		return len(p.Node.Children) / 2
	}
	return 0
}

// Parent is the list or map that holds the value; for the root of an embedded document, the string that holds it.
func (p Place) Parent() Place {
	if p.parent == nil {
		return Place{}
	}
	return *p.parent
}

// Or is p if it exists, and else other.
func (p Place) Or(other Place) Place {
	if p.Exists() {
		return p
	}
	return other
}

// Key steps into a map by its exact key, as for labels and annotations.
func (p Place) Key(name string) Place {
	return p.find(name, func(a, b string) bool { return a == b })
}

// Field steps through struct fields, whose names match in any case, as they do for OLM.
func (p Place) Field(names ...string) Place {
	for _, name := range names {
		p = p.find(name, strings.EqualFold)
	}
	return p
}

func (p Place) find(name string, matches func(a, b string) bool) Place {
	if p.Kind() == Map {
		for i := p.Len() - 1; i >= 0; i-- {
			if matches(p.Node.Children[2*i].Value, name) {
				return p.Child(i)
			}
		}
	}
	return Place{File: p.File, Name: name, Index: -1, parent: &p}
}

// Item steps into a list.
func (p Place) Item(index int) Place {
	if p.Kind() == List && index >= 0 && index < p.Len() {
		return p.Child(index)
	}
	return Place{File: p.File, Index: index, parent: &p}
}

// Child is the item or the entry at a position below Len.
func (p Place) Child(i int) Place {
	if p.Node.Kind == List {
		return Place{File: p.File, Node: &p.Node.Children[i], Index: i, parent: &p}
	}
	key := &p.Node.Children[2*i]
	return Place{File: p.File, Node: &p.Node.Children[2*i+1], KeyNode: key, Name: key.Value, Index: -1, parent: &p}
}

// Items yields the items of a list, and nothing for another value.
func (p Place) Items() iter.Seq[Place] { return p.children(List) }

// Entries yields the values of a map in their written order, each with its key as Name, and nothing for another value.
func (p Place) Entries() iter.Seq[Place] { return p.children(Map) }

func (p Place) children(kind Kind) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		for i := 0; p.Kind() == kind && i < p.Len() && yield(p.Child(i)); {
			i++
		}
	}
}

// Follow steps along a path as Kubernetes' errors write it, such as spec.containers[0].limits[cpu].
func (p Place) Follow(path string) Place {
	for path != "" {
		if rest, isSubscript := strings.CutPrefix(path, "["); isSubscript {
			var step string
			step, path, _ = strings.Cut(rest, "]")
			if index, err := strconv.Atoi(step); err == nil && p.Kind() != Map {
				p = p.Item(index)
			} else {
				p = p.Key(step)
			}
			continue
		}
		path = strings.TrimPrefix(path, ".")
		end := strings.IndexAny(path+".", ".[")
		p, path = p.Field(path[:end]), path[end:]
	}
	return p
}

// Path is the way from the document's root, such as spec.containers[manager].image. An item that has a name
// goes by it, so that the path outlives a new order.
func (p Place) Path() string {
	if p.parent == nil {
		return ""
	}
	above := p.parent.Path()
	switch {
	case p.Index >= 0:
		if name := p.Key("name").Or(p.Key("generateName")).Text(); name != "" {
			return above + "[" + name + "]"
		}
		return above + "[" + strconv.Itoa(p.Index) + "]"
	case p.Name == "" || above == "":
		return above + p.Name
	}
	return above + "." + p.Name
}

// AtKey makes the place point at the value's key instead of the value.
func (p Place) AtKey() Place {
	if p.KeyNode != nil {
		key := p.File.Root(p.KeyNode).ownSpan()
		p.shown = &key
	}
	return p
}
