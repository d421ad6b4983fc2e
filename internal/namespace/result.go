package namespace

import (
	"cmp"
	"maps"
	"slices"
)

// Manifest is a Namespace with no field that a cluster fills in.
type Manifest struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name        string            `json:"name"`
		Labels      map[string]string `json:"labels,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
}

// Manifest is what to apply.
func (p *Proposal) Manifest() Manifest {
	sections := map[Section]map[string]string{Label: {}, Annotation: {}}
	for key, value := range p.entries {
		sections[key.Section][key.Name] = value
	}
	m := Manifest{APIVersion: "v1", Kind: "Namespace"}
	m.Metadata.Name, m.Metadata.Labels, m.Metadata.Annotations = p.Name, sections[Label], sections[Annotation]
	return m
}

// Commands take the namespace to the proposal from its live state, or else from what the previous templates made.
func (p *Proposal) Commands() []string {
	changes := map[Key]Change{}
	for key, value := range p.entries {
		if !p.isInPlace(key, value) {
			changes[key] = Change{Key: key, Value: value}
		}
	}
	for _, key := range p.obsolete() {
		changes[key] = Change{Key: key, Remove: true}
	}
	var commands []string
	labelsFirst := func(a, b Key) int { return cmp.Or(cmp.Compare(b.Section, a.Section), cmp.Compare(a.Name, b.Name)) }
	for _, key := range slices.SortedFunc(maps.Keys(changes), labelsFirst) {
		commands = append(commands, changes[key].Command(p.Name))
	}
	return commands
}

// isInPlace needs every previous template to agree, since any one of them may have made the namespace.
func (p *Proposal) isInPlace(key Key, value string) bool {
	has := func(o Object) bool {
		entry, found := o.Lookup(key)
		return found && entry.Value == value
	}
	if p.live != nil {
		return has(p.live.Object)
	}
	return len(p.previous) > 0 && !slices.ContainsFunc(p.previous, func(old *Operator) bool { return !has(old.Template) })
}

func (p *Proposal) obsolete() []Key {
	isWanted := func(key Key) bool {
		_, found := p.entries[key]
		return found
	}
	var keys []Key
	if p.live != nil {
		for _, leftover := range p.live.Leftovers(p.previous, isWanted) {
			if !leftover.ByHand {
				keys = append(keys, leftover.Key)
			}
		}
		return keys
	}
	for _, old := range p.previous {
		for _, entry := range old.Template.Dropped(isWanted) {
			keys = append(keys, entry.Key)
		}
	}
	return keys
}
