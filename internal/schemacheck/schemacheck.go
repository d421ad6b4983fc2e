// Package schemacheck checks a parsed document against one of the embedded JSON Schemas, and places each violation.
package schemacheck

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/schemas"
)

// Violation is one way in which a document breaks its schema.
type Violation struct {
	At source.Place
	// Keyword is the schema's keyword that failed, such as type or additionalProperties.
	Keyword string
	Message string
}

// Checker returns a function that checks against the schema of that file name, which it compiles on first use.
// The schema must not use $ref or combinators above a closed object, or misspelt keys get no hint.
func Checker(name string) func(source.Place) []Violation {
	compiled := sync.OnceValue(func() *jsonschema.Schema {
		text, err := schemas.FS.ReadFile(name)
		if err != nil {
			panic(err)
		}
		return jsonschema.MustCompileString("olmlint:///"+name, string(text))
	})
	return func(root source.Place) []Violation {
		failure, failed := compiled().Validate(root.Node.Unstructured()).(*jsonschema.ValidationError) //nolint:errorlint // The library never wraps it.
		if !failed {
			return nil
		}
		violations := leaves(failure, compiled(), root)
		slices.SortStableFunc(violations, func(a, b Violation) int {
			return cmp.Or(a.At.Span().Start-b.At.Span().Start, cmp.Compare(a.Keyword, b.Keyword))
		})
		return violations
	}
}

func leaves(failure *jsonschema.ValidationError, schema *jsonschema.Schema, root source.Place) []Violation {
	var violations []Violation
	for _, cause := range failure.Causes {
		violations = append(violations, leaves(cause, schema, root)...)
	}
	if len(failure.Causes) > 0 {
		return violations
	}
	at, schema := follow(failure.InstanceLocation, root, schema)
	keyword := failure.KeywordLocation[strings.LastIndex(failure.KeywordLocation, "/")+1:]
	if keyword != "additionalProperties" && keyword != "minProperties" || schema == nil {
		return []Violation{{at, keyword, failure.Message}}
	}
	known := slices.Sorted(maps.Keys(schema.Properties))
	if keyword == "minProperties" {
		absent := slices.DeleteFunc(known, func(name string) bool { return at.Key(name).Exists() })
		return []Violation{{at, keyword, "it has too few keys; add one of " + strings.Join(absent, ", ")}}
	}
	for entry := range at.Entries() {
		if !slices.Contains(known, entry.Name) {
			message := fmt.Sprintf("unknown key %q%s", entry.Name, nearest.Hint(entry.Name, known))
			violations = append(violations, Violation{entry.AtKey(), keyword, message})
		}
	}
	return violations
}

// follow steps along a JSON pointer, in the document and in its schema.
func follow(pointer string, at source.Place, schema *jsonschema.Schema) (source.Place, *jsonschema.Schema) {
	for _, step := range strings.Split(pointer, "/")[1:] {
		step, _ = url.PathUnescape(step) // The library escaped it.
		step = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		if index, err := strconv.Atoi(step); err == nil && at.Kind() == source.List {
			if at = at.Item(index); schema != nil {
				schema, _ = schema.Items.(*jsonschema.Schema)
			}
		} else if at = at.Key(step); schema != nil {
			schema = schema.Properties[step]
		}
	}
	return at, schema
}
