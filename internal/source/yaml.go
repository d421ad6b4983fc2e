package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// expansion measures a whole text with its aliases expanded.
type expansion struct{ values, bytes int }

// parseYAML reads text[start:end].
func parseYAML(text string, start, end int, spent *expansion) Document {
	document := Document{Start: start, End: end}
	var lines io.Reader = strings.NewReader(text[start:end])
	if !strings.HasSuffix(text[:end], "\n") { // Kubernetes ends the last line, which shows in a block scalar.
		lines = io.MultiReader(lines, strings.NewReader("\n"))
	}
	decoder := yaml.NewDecoder(lines)
	var parsed yaml.Node
	if err := decoder.Decode(&parsed); errors.Is(err, io.EOF) {
		return document
	} else if err != nil {
		document.Error = yamlError(text[:end], start, err)
		return document
	}
	c := converter{cursor: newCursor(text[:end], start), document: &document, expansion: *spent}
	root := c.convert(parsed.Content[0], 0)
	*spent = c.expansion
	if c.failure != nil {
		return Document{Start: start, End: end, Error: c.failure}
	}
	if root.Kind != Null {
		document.Root = &root
	}
	var next yaml.Node
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || next.Content[0].Tag != "!!null") {
		document.Lost = lostText(text[:end], int(root.Offset), &root)
	}
	return document
}

// lostText finds what follows a document's end marker, or its closing bracket.
func lostText(text string, start int, root *Node) int {
	if i := strings.Index(text[start:], "\n..."); i >= 0 {
		return skipBlank(text, start+i+len("\n..."))
	}
	end, _ := root.End(text)
	return max(skipBlank(text, end), 1)
}

// converter turns the YAML library's nodes into ours, giving them the meaning that Kubernetes' older YAML gives.
type converter struct {
	cursor   cursor
	document *Document
	failure  *Error
	anchors  map[*yaml.Node]anchored
	expansion
	deepest int
}

type anchored struct {
	node                  Node
	values, bytes, height int
}

func (c *converter) fail(failure *Error) Node {
	if c.failure == nil {
		c.failure = failure
	}
	return Node{}
}

func (c *converter) convert(n *yaml.Node, depth int) Node {
	if n.Anchor == "" {
		return c.value(n, depth)
	}
	values, bytes, deepest := c.values, c.bytes, c.deepest
	c.deepest = depth
	node := c.value(n, depth)
	if c.anchors == nil {
		c.anchors = map[*yaml.Node]anchored{}
	}
	c.anchors[n] = anchored{node, c.values - values, c.bytes - bytes, c.deepest - depth}
	c.deepest = max(c.deepest, deepest)
	return node
}

func (c *converter) value(n *yaml.Node, depth int) Node {
	offset := c.cursor.seek(n.Line, n.Column)
	if n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 {
		offset = skipProperties(c.cursor.text, offset, n)
	}
	if !c.spend(offset, 1, len(n.Value), depth) {
		return Node{}
	}
	node := Node{Offset: int32(offset), Style: Block}
	if n.Style&yaml.FlowStyle != 0 {
		node.Style = Flow
	}
	switch n.Kind {
	case yaml.AliasNode:
		return c.alias(n, offset, depth)
	case yaml.SequenceNode:
		node.Kind, node.Children = List, make([]Node, len(n.Content))
		for i, item := range n.Content {
			node.Children[i] = c.convert(item, depth+1)
		}
	case yaml.MappingNode:
		node.Kind, node.Children = Map, c.entries(n, depth+1)
	default:
		return c.scalar(n, offset)
	}
	return node
}

// spend counts values against the limits, and reports whether to go on.
func (c *converter) spend(offset, values, bytes, depth int) bool {
	c.values, c.bytes, c.deepest = c.values+values, c.bytes+bytes, max(c.deepest, depth)
	switch {
	case c.values > maxValues:
		c.fail(tooMany(offset))
	case depth > maxDepth:
		c.fail(tooDeep(offset))
	case c.bytes > max(MaxFileSize, 2*len(c.cursor.text)):
		c.fail(&Error{Offset: offset, Limit: true, Reason: "with aliases expanded, " + ErrTooLarge.Error()})
	}
	return c.failure == nil
}

func (c *converter) alias(n *yaml.Node, offset, depth int) Node {
	target, complete := c.anchors[n.Alias]
	if !complete {
		return c.fail(&Error{Offset: offset, Reason: fmt.Sprintf("anchor %q contains itself", n.Value)})
	}
	c.spend(offset, target.values, target.bytes, depth+target.height)
	target.node.Alias = true
	return target.node
}

func (c *converter) entries(n *yaml.Node, depth int) []Node {
	collected := entries{pairs: make([]Node, 0, len(n.Content))}
	for i := 0; i < len(n.Content) && c.failure == nil; i += 2 {
		key, value := c.convert(n.Content[i], depth), c.convert(n.Content[i+1], depth)
		switch {
		case n.Content[i].Tag == "!!merge":
			c.merge(&collected, key, value)
		case key.Kind == Null, key.Kind == List, key.Kind == Map:
			c.fail(&Error{Offset: int(key.Offset), Reason: fmt.Sprintf("a key is %s, not a string", key.Kind)})
		default:
			if key.Kind == Number && n.Content[i].Tag == "!!float" {
				key.Value = floatKey(key.Value)
			}
			key.Kind = String
			collected.set(key, value, c.document)
		}
	}
	return collected.pairs
}

// floatKey spells a number as Kubernetes does in a key, with 32 bits.
func floatKey(number string) string {
	value, _ := strconv.ParseFloat(number, 32) // Past that size it is infinite.
	return strings.NewReplacer("+Inf", ".inf", "Inf", ".inf").Replace(strconv.FormatFloat(value, 'g', -1, 32))
}

// merge overwrites earlier keys, as Kubernetes does against the YAML standard. Of several maps, the first wins.
func (c *converter) merge(into *entries, key, value Node) {
	maps := []Node{value}
	if value.Kind == List && !value.Alias {
		maps = value.Children
	}
	for _, merged := range slices.Backward(maps) {
		if merged.Kind != Map {
			c.fail(&Error{Offset: int(key.Offset), Reason: "<< needs a map, or a list of maps"})
			return
		}
		for pair := range slices.Chunk(merged.Children, 2) {
			key, value := pair[0], pair[1]
			key.Alias, value.Alias = true, true
			into.set(key, value, c.document)
		}
	}
}

func (c *converter) scalar(n *yaml.Node, offset int) Node {
	node := Node{Kind: String, Value: n.Value, Offset: int32(offset)}
	switch {
	case n.Style&yaml.DoubleQuotedStyle != 0:
		node.Style = DoubleQuoted
	case n.Style&yaml.SingleQuotedStyle != 0:
		node.Style = SingleQuoted
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		node.Style = Block
	case strings.HasPrefix(c.cursor.text[offset:], n.Value):
		node.end = int32(offset + len(n.Value))
	}
	switch n.Tag {
	case "!!null":
		node.Kind, node.Value = Null, ""
	case "!!bool", "!!int", "!!float", "!!binary", "!!str":
		if value, isBool := oldBoolean(n.Value); isBool && (n.Style == 0 || n.Tag == "!!bool") {
			node.Kind, node.Value = Bool, value
		} else if n.Tag != "!!str" {
			c.resolve(n, &node)
		}
	}
	return node
}

// oldBoolean knows the booleans of YAML 1.1.
func oldBoolean(text string) (value string, isBool bool) {
	switch text {
	case "true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return "true", true
	case "false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return "false", true
	}
	return "", false
}

// resolve gives a number its JSON spelling, and decodes binary text.
func (c *converter) resolve(n *yaml.Node, node *Node) {
	var value any
	err := n.Decode(&value)
	if text, isText := value.(string); isText {
		node.Value = text
		return
	}
	spelling, notJSON := json.Marshal(value)
	if err != nil || notJSON != nil {
		c.fail(&Error{Offset: int(node.Offset), Reason: fmt.Sprintf("%q is no value that JSON can hold; quote it", n.Value)})
	}
	node.Kind, node.Value = Number, string(spelling)
}

// skipProperties steps over a node's anchor and tag. An empty value stays on their line.
func skipProperties(text string, offset int, n *yaml.Node) int {
	for offset < len(text) && (text[offset] == '&' || text[offset] == '!') {
		length := strings.IndexFunc(text[offset:], func(r rune) bool { return isSpace(r) || text[offset] == '&' && strings.ContainsRune(",]}:", r) })
		if length < 0 {
			return len(text)
		}
		if n.Kind == yaml.ScalarNode && n.Value == "" && n.Style&^yaml.TaggedStyle == 0 {
			return offset + length
		}
		offset = skipBlank(text, offset+length)
	}
	return offset
}
