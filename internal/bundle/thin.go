package bundle

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/olmlint/olmlint/internal/source"
)

// Most of a large CRD is the same few schemas over and over, such as that of a pod's affinity. The API server's verdict
// on a property does not depend on where it stands, unless something above it looks inside, or it has a CEL rule, whose
// cost does. So a copy of the CRD without the properties that have passed before gets the same verdict, much sooner.

// soundSchemas holds the digests of the properties that have passed validation in this run.
type soundSchemas struct {
	mutex   sync.RWMutex
	digests map[uint64]bool
}

func (s *soundSchemas) has(digest uint64) bool {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.digests[digest]
}

func (s *soundSchemas) add(digests map[uint64]bool) {
	const most = 100_000
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.digests == nil || len(s.digests) > most {
		s.digests = map[uint64]bool{}
	}
	for digest := range digests {
		s.digests[digest] = true
	}
}

// thinner makes that copy of one CRD.
type thinner struct {
	sound *soundSchemas
	// kept holds the digests of the properties that are in the copy. They are sound if the copy is.
	kept map[uint64]bool
}

func (t *thinner) crd(root source.Node) source.Node {
	return rewrite(root, "spec", func(spec source.Node) source.Node {
		return rewrite(spec, "versions", func(versions source.Node) source.Node {
			versions.Children = slices.Clone(versions.Children)
			for i, version := range versions.Children {
				if !hasOnly(&version, "name", "served", "storage", "schema", "subresources", "additionalPrinterColumns", "deprecated", "deprecationWarning") {
					continue // Selectable fields point into the schema.
				}
				versions.Children[i] = rewrite(version, "schema", func(holder source.Node) source.Node {
					return rewrite(holder, "openAPIV3Schema", func(schema source.Node) source.Node { return t.schema(schema, atRoot).Node })
				})
			}
			return versions
		})
	})
}

// rewrite copies a map with another value for one key.
func rewrite(n source.Node, key string, change func(source.Node) source.Node) source.Node {
	n.Children = slices.Clone(n.Children)
	for i := 0; n.Kind == source.Map && i < len(n.Children); i += 2 {
		if n.Children[i].Value == key {
			n.Children[i+1] = change(n.Children[i+1])
		}
	}
	return n
}

func hasOnly(n *source.Node, keys ...string) bool {
	for i := 0; i < len(n.Children); i += 2 {
		if !slices.Contains(keys, n.Children[i].Value) {
			return false
		}
	}
	return n.Kind == source.Map
}

// standing says what the validation wants of a schema's own properties.
type standing uint8

const (
	anywhere standing = iota
	// inKeyedList is the item of a list whose keys are checked: its properties must stay, but theirs need not.
	inKeyedList
	// atRoot is the same, and its metadata has rules of its own.
	atRoot
)

// thinned is a schema without its repeats, and the digest of the whole.
type thinned struct {
	source.Node
	digest uint64
	hasCEL bool
}

func (t *thinner) schema(n source.Node, where standing) thinned {
	// With any other keyword, such as default, allOf or a CEL rule, the validation may look at what is inside.
	if !hasOnly(&n, "type", "description", "properties", "items", "additionalProperties", "required", "nullable", "maxItems", "minItems",
		"x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type", "x-kubernetes-preserve-unknown-fields") {
		return whole(&n)
	}
	items := anywhere
	if slices.ContainsFunc(n.Children, func(c source.Node) bool { return c.Value == "x-kubernetes-list-type" }) {
		items = inKeyedList
	}
	result := thinned{Node: n}
	result.Children = slices.Clone(n.Children)
	for i := 0; i < len(n.Children); i += 2 {
		var part thinned
		switch key, value := n.Children[i].Value, &n.Children[i+1]; {
		case key == "description":
			part = thinned{Node: *value, digest: uint64(value.Kind)}
		case key == "properties" && value.Kind == source.Map:
			part = t.properties(*value, where)
		case key == "items":
			part = t.schema(*value, items)
		default: // Also additionalProperties: defaults go unchecked there, so passing there proves less.
			part = whole(value)
		}
		result.Children[i+1] = part.Node
		result.absorb(n.Children[i].Value, part)
	}
	return result
}

func (t *thinner) properties(n source.Node, where standing) thinned {
	result := thinned{Node: source.Node{Kind: source.Map}}
	for pair := range slices.Chunk(n.Children, 2) {
		var part thinned
		if where == atRoot && pair[0].Value == "metadata" {
			part = whole(&pair[1])
		} else {
			part = t.schema(pair[1], anywhere)
		}
		result.absorb(pair[0].Value, part)
		isFree := where == anywhere && !part.hasCEL
		// The first always stays, since having properties at all is checked too.
		if isFree && len(result.Children) > 0 && (t.kept[part.digest] || t.sound.has(part.digest)) {
			continue
		}
		if result.Children = append(result.Children, pair[0], part.Node); isFree {
			t.kept[part.digest] = true
		}
	}
	return result
}

// whole digests a value that stays as it is.
func whole(n *source.Node) thinned {
	result := thinned{Node: *n, digest: maphash.String(digestSeed, n.Value) + uint64(n.Kind), hasCEL: n.Value == "x-kubernetes-validations"}
	for i := range n.Children {
		result.absorb("", whole(&n.Children[i]))
	}
	return result
}

func (t *thinned) absorb(key string, part thinned) {
	t.digest = maphash.Comparable(digestSeed, [3]uint64{t.digest, maphash.String(digestSeed, key), part.digest})
	t.hasCEL = t.hasCEL || part.hasCEL
}
