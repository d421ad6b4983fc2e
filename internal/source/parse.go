package source

import (
	"fmt"
	"reflect"
	"strings"
)

// Document is one of the documents of a text, as Kubernetes splits it. Its offsets are in that text.
type Document struct {
	// Root is nil if the document is empty or has an Error.
	Root  *Node
	Error *Error
	// Start and End enclose the document; End is the start of the next separator.
	Start, End int
	Duplicates []Duplicate
	// Lost is the offset of text after the document's end, which Kubernetes never reads, or 0.
	Lost int
}

// IsPastLimit reports whether the document was refused for its size. It is then the last that was read.
func (d Document) IsPastLimit() bool { return d.Error != nil && d.Error.Limit }

// Duplicate is a key that a map has twice. The later one wins whole.
type Duplicate struct {
	Earlier, Later Node
	// Differs is set if the two have different values.
	Differs bool
}

// Error is the reason why a text cannot be read, and its place.
type Error struct {
	Offset int
	Reason string
	// Limit is set if the text is past one of our limits, and may be well-formed.
	Limit bool
}

func (e *Error) Error() string { return e.Reason }

func tooMany(offset int) *Error {
	return &Error{Offset: offset, Limit: true, Reason: fmt.Sprintf("it has more than the limit of %d lines or values, with aliases expanded", maxValues)}
}

func tooDeep(offset int) *Error {
	return &Error{Offset: offset, Limit: true, Reason: fmt.Sprintf("it is nested deeper than the limit of %d levels", maxDepth)}
}

// Parse reads a stream of YAML documents or JSON objects. A document with an error does not hide the others.
func Parse(text string) []Document {
	if isCrowded(text) {
		return []Document{{End: len(text), Error: tooMany(0)}}
	}
	if !strings.HasPrefix(strings.TrimLeft(text, jsonSpace), "{") {
		return parseYAMLStream(text)
	}
	// Like Kubernetes, try JSON first: it has escapes that YAML lacks.
	asJSON := parseJSONStream(text)
	if failure := asJSON[len(asJSON)-1].Error; failure == nil || failure.Limit {
		return asJSON
	}
	asYAML := parseYAMLStream(text)
	if first := asYAML[0]; (first.Error == nil || first.Error.Limit) && (len(asJSON) == 1 || first.Lost == 0) {
		return asYAML
	}
	return asJSON
}

// isCrowded refuses a text with too many values before the YAML library spends memory on them:
// each value, or pair of key and value, needs one of these marks.
func isCrowded(text string) bool {
	if len(text) <= maxValues {
		return false
	}
	marks := max(strings.Count(text, "\n"), strings.Count(text, "\r"))
	for _, mark := range []string{",", "[", "{", "- -", "? ", "\u0085", "\u2028", "\u2029"} {
		marks += strings.Count(text, mark)
	}
	return marks > maxValues
}

const separator = "---"

// parseYAMLStream splits by line before it parses, as apimachinery's YAMLReader does.
// So a comment above the first separator is a document of its own, an empty one.
func parseYAMLStream(text string) []Document {
	var documents []Document
	var spent expansion
	start := 0
	for at := nextSeparator(text, 0); at < len(text); {
		line, _, _ := strings.Cut(text[at:], "\n")
		after := min(at+len(line)+1, len(text))
		if rest := strings.TrimSpace(line[len(separator):]); rest != "" && rest[0] != '#' {
			failure := &Error{Offset: at, Reason: "invalid document separator: only a comment may follow --- on its line"}
			if strings.Contains(strings.TrimSuffix(line, "\r"), "\r") {
				failure.Reason += " (a lone CR ends no line here; save the file with LF or CRLF)"
			}
			return append(documents, Document{Start: start, End: len(text), Error: failure})
		}
		if at > start {
			if documents = append(documents, parseYAML(text, start, at, &spent)); documents[len(documents)-1].IsPastLimit() {
				return documents
			}
			start = after
		}
		at = nextSeparator(text, after)
	}
	if start < len(text) || len(documents) == 0 {
		documents = append(documents, parseYAML(text, start, len(text), &spent))
	}
	return documents
}

// nextSeparator finds the first separator line from the start of a line on, or the end of the text.
func nextSeparator(text string, from int) int {
	if strings.HasPrefix(text[from:], separator) {
		return from
	}
	if i := strings.Index(text[from:], "\n"+separator); i >= 0 {
		return from + i + 1
	}
	return len(text)
}

// entries collects the entries of a map, the later of two equal keys taking the earlier one's place.
type entries struct {
	pairs []Node
	index map[string]int // Only for a map too long to search.
}

func (e *entries) find(key string) int {
	if e.index != nil {
		if i, found := e.index[key]; found {
			return i
		}
		return -1
	}
	for i := 0; i < len(e.pairs); i += 2 {
		if e.pairs[i].Value == key {
			return i
		}
	}
	return -1
}

func (e *entries) set(key, value Node, document *Document) {
	if i := e.find(key.Value); i >= 0 {
		if earlier := e.pairs[i]; !earlier.Alias && !key.Alias {
			document.Duplicates = append(document.Duplicates, Duplicate{earlier, key, !e.pairs[i+1].equals(&value)})
		}
		e.pairs[i], e.pairs[i+1] = key, value
		return
	}
	e.pairs = append(e.pairs, key, value)
	const longestSearch = 64
	if e.index != nil {
		e.index[key.Value] = len(e.pairs) - 2
	} else if len(e.pairs) > longestSearch {
		e.index = make(map[string]int, cap(e.pairs)/2)
		for i := 0; i < len(e.pairs); i += 2 {
			e.index[e.pairs[i].Value] = i
		}
	}
}

func (n *Node) equals(other *Node) bool {
	if n.Kind != other.Kind || n.Value != other.Value || len(n.Children) != len(other.Children) {
		return false
	}
	return len(n.Children) == 0 || reflect.DeepEqual(n.Unstructured(), other.Unstructured())
}
