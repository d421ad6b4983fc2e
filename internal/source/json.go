package source

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

const jsonSpace = " \t\r\n"

// parseJSONStream reads objects that follow one another, up to the first error.
func parseJSONStream(text string) []Document {
	var documents []Document
	decoder := json.NewDecoder(strings.NewReader(text))
	reader := jsonReader{text: text}
	for {
		start := int(decoder.InputOffset())
		var skipped skippedValue
		switch err := decoder.Decode(&skipped); {
		case errors.Is(err, io.EOF):
			return documents
		case err != nil:
			return append(documents, Document{Start: start, End: len(text), Error: jsonError(text, start)})
		}
		if documents = append(documents, reader.document(start)); reader.current.Error != nil {
			return documents
		}
	}
}

// parseJSON reads one value and nothing else, as strictly as JavaScript's JSON.parse.
func parseJSON(text string) Document {
	if isCrowded(text) {
		return Document{Error: tooMany(0)}
	}
	if failure := jsonError(text, 0); failure != nil {
		return Document{Error: failure}
	}
	reader := jsonReader{text: text}
	return reader.document(0)
}

// skippedValue lets encoding/json check a value's syntax without building it.
type skippedValue struct{}

func (skippedValue) UnmarshalJSON([]byte) error { return nil }

// jsonError says why the text from start on is not one JSON value, or returns nil.
func jsonError(text string, start int) *Error {
	syntax, failed := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text[start:]), new(skippedValue)))
	if !failed {
		return nil
	}
	offset := start + max(int(syntax.Offset)-1, 0)
	before := strings.TrimRight(text[:offset], jsonSpace)
	switch reason := syntax.Error(); {
	case strings.HasSuffix(reason, "exceeded max depth"):
		return tooDeep(offset)
	case strings.HasPrefix(reason, "unexpected end"):
		return &Error{Offset: max(len(strings.TrimRight(text, jsonSpace))-1, 0), Reason: reason}
	case strings.HasSuffix(before, ",") && strings.ContainsRune("]}", rune(text[offset])):
		return &Error{Offset: len(before) - 1, Reason: "trailing comma before " + text[offset:offset+1]}
	case text[offset] >= 0x80: // The library quotes one byte of the character.
		return &Error{Offset: offset, Reason: "invalid character " + describeRune(text[offset:]) + reason[strings.LastIndex(reason, "' ")+1:]}
	default:
		return &Error{Offset: offset, Reason: reason}
	}
}

// trailingCommas finds each comma that only blanks part from a closing bracket.
func trailingCommas(text string) []int {
	var commas []int
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i) - 1
		case ',':
			if rest := strings.TrimLeft(text[i+1:], jsonSpace); strings.HasPrefix(rest, "}") || strings.HasPrefix(rest, "]") {
				commas = append(commas, i)
			}
		}
	}
	return commas
}

// jsonReader builds nodes from JSON whose syntax encoding/json has accepted, since that package gives no positions.
type jsonReader struct {
	text    string
	offset  int
	values  int
	current *Document
}

func (r *jsonReader) document(start int) Document {
	document := Document{Start: start}
	r.offset, r.current = start, &document
	root := r.value(0)
	if document.End = r.offset; document.Error == nil {
		document.Root = &root
	}
	return document
}

// peek skips blanks and separators, and returns the first byte of the next token.
func (r *jsonReader) peek() byte {
	for strings.IndexByte(jsonSpace+",:", r.text[r.offset]) >= 0 {
		r.offset++
	}
	return r.text[r.offset]
}

func (r *jsonReader) value(depth int) Node {
	first := r.peek()
	node := Node{Offset: int32(r.offset)}
	switch r.values++; {
	case r.values > maxValues:
		r.current.Error = tooMany(r.offset)
	case depth > maxDepth:
		r.current.Error = tooDeep(r.offset)
	case first == '{', first == '[':
		r.collection(&node, depth+1)
	case first == '"':
		r.string(&node)
	default:
		r.literal(&node)
	}
	node.end = int32(r.offset)
	return node
}

func (r *jsonReader) collection(node *Node, depth int) {
	isMap := r.text[r.offset] == '{'
	node.Kind, node.Style = List, JSON
	var collected entries
	for r.offset++; r.current.Error == nil && r.peek() != '}' && r.peek() != ']'; {
		if first := r.value(depth); isMap {
			collected.set(first, r.value(depth), r.current)
		} else {
			node.Children = append(node.Children, first)
		}
	}
	if r.offset++; isMap {
		node.Kind, node.Children = Map, collected.pairs
	}
}

func (r *jsonReader) string(node *Node) {
	quoted := r.text[r.offset:closingQuote(r.text, r.offset)]
	r.offset += len(quoted)
	node.Kind, node.Style, node.Value = String, DoubleQuoted, quoted[1:len(quoted)-1]
	if strings.Contains(quoted, `\`) || !utf8.ValidString(quoted) {
		var unescaped string
		_ = json.Unmarshal([]byte(quoted), &unescaped) // Its syntax was checked.
		node.Value = unescaped
	}
}

func (r *jsonReader) literal(node *Node) {
	rest := r.text[r.offset:]
	switch {
	case strings.HasPrefix(rest, "null"):
		r.offset += len("null")
		return
	case rest[0] == 't':
		node.Kind, node.Value = Bool, "true"
	case rest[0] == 'f':
		node.Kind, node.Value = Bool, "false"
	default:
		node.Kind, node.Value = Number, rest[:len(rest)-len(strings.TrimLeft(rest, "+-.0123456789eE"))]
	}
	r.offset += len(node.Value)
}
