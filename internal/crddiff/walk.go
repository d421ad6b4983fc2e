package crddiff

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type schema = apiextensionsv1.JSONSchemaProps

// Location is a spot in a version's schema.
type Location struct {
	// Property is the path in a resource, such as spec.ports[].name or spec.labels.*. It is empty for the root.
	Property string
	// Path holds the keys and list positions that lead there from the schema's root.
	Path []string
	// isCondition is set within allOf, anyOf, oneOf and not, where a stricter schema need not mean a stricter resource.
	isCondition bool
}

// step leads from a schema to one within it. Only properties and lists of conditions have a name.
type step struct{ keyword, name string }

const (
	propertiesKeyword = "properties"
	itemsKeyword      = "items"
	valuesKeyword     = "additionalProperties"
)

func (l Location) enter(s step) Location {
	l.Path = append(slices.Clip(l.Path), s.keyword)
	switch s.keyword {
	case propertiesKeyword:
		l.Property, l.Path = strings.TrimPrefix(l.Property+"."+s.name, "."), append(l.Path, s.name)
	case itemsKeyword:
		l.Property += "[]"
	case valuesKeyword:
		l.Property += ".*"
	default:
		if l.isCondition = true; s.name != "" {
			l.Path = append(l.Path, s.name)
		}
	}
	return l
}

// childrenOf yields the schemas within one, in a fixed order. It leaves out the keywords that no CRD may use.
func childrenOf(s *schema) iter.Seq2[step, *schema] {
	return func(yield func(step, *schema) bool) {
		var steps []step
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			steps = append(steps, step{propertiesKeyword, name})
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			for i := range conditionsOf(s, keyword) {
				steps = append(steps, step{keyword, strconv.Itoa(i)})
			}
		}
		for _, next := range append(steps, step{keyword: itemsKeyword}, step{keyword: valuesKeyword}, step{keyword: "not"}) {
			if child := next.from(s); child != nil && !yield(next, child) {
				return
			}
		}
	}
}

func conditionsOf(s *schema, keyword string) []schema {
	switch keyword {
	case "allOf":
		return s.AllOf
	case "anyOf":
		return s.AnyOf
	case "oneOf":
		return s.OneOf
	}
	return nil
}

// from is nil if the schema has nothing there.
func (t step) from(s *schema) *schema {
	switch {
	case t.keyword == propertiesKeyword:
		if child, found := s.Properties[t.name]; found {
			return &child
		}
	case t.keyword == itemsKeyword && s.Items != nil:
		return s.Items.Schema
	case t.keyword == valuesKeyword && s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	case t.keyword == "not":
		return s.Not
	}
	if i, err := strconv.Atoi(t.name); err == nil && i < len(conditionsOf(s, t.keyword)) {
		return &conditionsOf(s, t.keyword)[i]
	}
	return nil
}

// compareSchemas visits the pairs that crdify compares. crdify itself copies a whole subtree for each property
// on the way, which takes seconds for a large CRD. Where it has several errors for one edit, this has one change.
func compareSchemas(old, updated *schema, at Location) []Change {
	own := compareKeywords(old, updated, at)
	var within []Change
	for next, child := range childrenOf(old) {
		var found []Change
		if counterpart := next.from(updated); counterpart != nil {
			found = compareSchemas(child, counterpart, at.enter(next))
		} else {
			found = []Change{removal(child, updated, at, next)}
		}
		if i := slices.IndexFunc(own, func(c Change) bool { return c.Keyword == next.keyword }); i >= 0 && len(found) > 0 {
			found[0].refusals = append(found[0].refusals, own[i].refusals...)
			own = slices.Delete(own, i, i+1)
		}
		within = append(within, found...)
	}
	changes := slices.Concat(own, within)
	if i := slices.IndexFunc(own, func(c Change) bool { return c.Keyword == "type" && c.Kind == Tightened }); i >= 0 && old.Type != "" {
		return []Change{standingFor(own[i], changes)}
	}
	return changes
}

func standingFor(c Change, all []Change) Change {
	c.refusals = nil
	for _, other := range all {
		c.refusals = append(c.refusals, other.refusals...)
	}
	return c
}

// removal is the change for a schema that parent no longer holds. crdify compares it with an empty schema.
func removal(old, parent *schema, at Location, next step) Change {
	c := Change{Location: at.enter(next), Detail: "is removed", Check: "existingFieldRemoval"}
	if c.isCondition {
		c.Detail = "loses part of a condition"
	} else {
		c.Kind = Removed
	}
	isObjectMeta := at.Property == "metadata" || at.Property == "" && slices.Contains([]string{"apiVersion", "kind", "metadata"}, next.name)
	isKept := isFreeForm(parent) || parent.AdditionalProperties != nil || isObjectMeta
	c.Harmless = c.isCondition || isKept || next.keyword == itemsKeyword
	return standingFor(c, compareSchemas(old, &schema{}, c.Location))
}

func isFreeForm(s *schema) bool { return s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields }
