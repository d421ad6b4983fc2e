//go:build conformance

package conformance

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// schemaFamily is an entry of testdata/schemas.yaml.
type schemaFamily struct {
	About         string
	Sound, Faulty []document
	Values        []any
	Rules         []string
}

// subtree is a schema, with a default and a CEL rule that an ancestor may apply to it. Neither need fit.
// Subtrees share their schemas, so nothing changes one in place.
type subtree struct {
	schema document
	value  any
	rule   string // @ stands for the subtree's value.
}

// schemaCRDs returns a CRD for each piece of testdata/schemas.yaml, and count more that nest and repeat the pieces.
// A schema's verdict depends on where it stands, so the same subtree comes up in many places, within a CRD and across them.
func schemaCRDs(t *testing.T, count int) []document {
	g, families := schemaGenerator{newRandom()}, samples[schemaFamily](t, "schemas")
	var crds []document
	for _, family := range families {
		for _, piece := range slices.Concat(family.Sound, family.Faulty) {
			crds = append(crds, crdWith(objectOf(document{"spec": piece})))
		}
	}
	for range count * *scale {
		crds = append(crds, g.crd(pick(g.random, families...)))
	}
	return crds
}

type schemaGenerator struct{ random }

// crd holds a sound subtree and its twin, which is the same or has a fault at its tip, each in a setting of its own.
func (g schemaGenerator) crd(family schemaFamily) document {
	original := subtree{pick(g.random, family.Sound...), pick(g.random, family.Values...), pick(g.random, family.Rules...)}
	twin := original
	if g.oneIn(5) {
		twin.schema = pick(g.random, family.Faulty...)
	}
	for range g.IntN(3) {
		enclose := pick(g.random, subtree.inObject, subtree.inLargeObject, subtree.inLargeObject, subtree.inShortList)
		original, twin = enclose(original), enclose(twin)
	}
	for range pick(g.random, 0, 1, 1, 1, 2, 3) {
		twin = pick(g.random, settings...)(twin)
	}
	first, second := original.schema, twin.schema
	if g.oneIn(2) {
		first, second = second, first
	}
	switch g.IntN(10) {
	case 0, 1:
		return crdWith(objectOf(document{"spec": first}), objectOf(document{"spec": second}))
	case 2:
		return crdWith(objectOf(document{"spec": original.schema, pick(g.random, "metadata", "kind"): twin.schema}))
	case 3:
		return crdWith(objectOf(document{"spec": original.schema}), twin.schema)
	}
	return crdWith(objectOf(document{"spec": first, "status": second}))
}

var settings = []func(subtree) subtree{
	subtree.inObject, subtree.inLargeObject, subtree.inShortList, subtree.inList, subtree.inSet, subtree.inKeyedList, subtree.asListKey,
	subtree.inMap, subtree.inJunctor, subtree.besideJunctor, subtree.inOpenObject, subtree.asEmbeddedMetadata, subtree.manyTimes,
	subtree.underDefault, subtree.underDefault, subtree.underDefault, subtree.underRule, subtree.underRule, subtree.underRule,
}

func (s subtree) inObject() subtree { return s.asField("part") }

func (s subtree) asField(name string) subtree {
	return subtree{objectOf(document{name: s.schema}), document{name: s.value}, strings.ReplaceAll(s.rule, "@", "@."+name)}
}

// inLargeObject makes a subtree large enough to be worth remembering.
func (s subtree) inLargeObject() subtree {
	properties := document{"part": s.schema}
	for i := range 12 {
		properties["note"+strconv.Itoa(i)] = document{"type": "string", "description": strings.Repeat("A note on the widget. ", 4)}
	}
	return s.inObject().with("properties", properties)
}

func (s subtree) manyTimes() subtree {
	properties := document{"part": s.schema}
	for i := range 15 {
		properties["copy"+strconv.Itoa(i)] = s.schema
	}
	return s.inObject().with("properties", properties)
}

func (s subtree) inList() subtree {
	return subtree{document{"type": "array", "items": s.schema}, []any{s.value}, "@.all(item, " + strings.ReplaceAll(s.rule, "@", "item") + ")"}
}

func (s subtree) inShortList() subtree { return s.inList().with("maxItems", 1) }

func (s subtree) inSet() subtree { return s.inShortList().with("x-kubernetes-list-type", "set") }

func (s subtree) inKeyedList() subtree {
	item := s.inObject().with("properties", document{"part": s.schema, "key": document{"type": "string", "default": "a"}})
	return item.listedBy("key")
}

func (s subtree) asListKey() subtree {
	return s.inObject().with("required", []string{"part"}).listedBy("part")
}

func (s subtree) listedBy(key string) subtree {
	return s.inShortList().with("x-kubernetes-list-type", "map").with("x-kubernetes-list-map-keys", []string{key})
}

func (s subtree) inMap() subtree {
	outer := s.inObject()
	outer.schema = document{"type": "object", "additionalProperties": s.schema}
	return outer
}

func (s subtree) inJunctor() subtree { return s.with("allOf", []document{s.schema}) }

// besideJunctor names a field in a junctor, which needs the field to be declared outside it too.
func (s subtree) besideJunctor() subtree {
	inner := document{"properties": document{"part": document{"maxProperties": 20}}}
	return s.inObject().with("anyOf", []document{{"properties": document{"part": inner}}})
}

func (s subtree) inOpenObject() subtree {
	return s.inObject().with("x-kubernetes-preserve-unknown-fields", true)
}

func (s subtree) asEmbeddedMetadata() subtree {
	return s.asField("metadata").with("x-kubernetes-embedded-resource", true)
}

func (s subtree) underDefault() subtree {
	outer := s.inObject()
	return outer.with("default", outer.value)
}

func (s subtree) underRule() subtree {
	outer := s.inObject()
	return outer.with("x-kubernetes-validations", []document{{"rule": strings.ReplaceAll(outer.rule, "@", "self")}})
}

func (s subtree) with(keyword string, value any) subtree {
	s.schema = maps.Clone(s.schema)
	s.schema[keyword] = value
	return s
}

func objectOf(properties document) document {
	return document{"type": "object", "properties": properties}
}

// crdWith has a version for each schema.
func crdWith(schemas ...document) document {
	var versions []document
	for i, schema := range schemas {
		versions = append(versions, document{
			"name": "v" + strconv.Itoa(i+1), "served": true, "storage": i == 0,
			"schema": document{"openAPIV3Schema": schema}, "subresources": document{"status": document{}},
		})
	}
	return document{
		"apiVersion": crdType.APIVersion, "kind": crdType.Kind, "metadata": document{"name": "widgets.shop.example.com"},
		"spec": document{
			"group": "shop.example.com", "scope": "Namespaced", "names": document{"kind": "Widget", "plural": "widgets"}, "versions": versions,
		},
	}
}
