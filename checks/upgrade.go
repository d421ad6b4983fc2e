package checks

import (
	"cmp"
	"iter"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/crddiff"
	"github.com/olmlint/olmlint/internal/source"
)

var upgradeRules = []*rule{
	&upgradeCRDStoredVersion, &upgradeCRDImmutable, &upgradeCRDTightened, &upgradeCRDFieldRemoved, &upgradeCRDPreflight, &upgradeCRDRemoved,
	&upgradeDeploymentSelector, &upgradeObjectImmutable, &upgradeInstallModeDropped, &upgradeRBACWidened, &upgradeEdgeMissing,
}

// upgradeModel is what the upgrade rules keep with a subject.
type upgradeModel struct {
	// isLinked is set on a previous version if a catalog or a tree gave the edge from it.
	isLinked bool
	// schemaChanges is kept with the new version, since many of its previous versions have the same CRD.
	schemaChanges map[schemaComparison][]crddiff.Change
}

// previousName names the version being upgraded from. It stays out of messages, so that a fault
// on many edges is one finding, which names the newest of them.
func (p *pass) previousName() string { return cmp.Or(p.previous.Version, p.previous.Input) }

// before points at the previous version's side of a change.
func (p *pass) before(at source.Place) []related {
	return []related{{at, "as it was in " + p.previousName()}}
}

// keptObjects yields the old and the new release of each object that keeps its kind and name. It leaves out those that did not decode.
func (p *pass) keptObjects() iter.Seq2[*bundle.Object, *bundle.Object] {
	type key struct{ group, kind, name string }
	isSound := func(o *bundle.Object) bool { return o.Name != "" && !o.Later && len(o.Mismatches) == 0 }
	return func(yield func(old, updated *bundle.Object) bool) {
		olds := map[key]*bundle.Object{}
		for _, old := range p.previous.Objects {
			if isSound(old) {
				olds[key{old.Group(), old.Kind, old.Name}] = old
			}
		}
		for _, updated := range p.Objects {
			if old := olds[key{updated.Group(), updated.Kind, updated.Name}]; old != nil && isSound(updated) && !yield(old, updated) {
				return
			}
		}
	}
}

// changedCRDs yields the old and the new release of each CRD whose text differs.
func (p *pass) changedCRDs() iter.Seq2[*bundle.Object, *bundle.Object] {
	return func(yield func(old, updated *bundle.Object) bool) {
		for old, updated := range p.keptObjects() {
			isChanged := old.CRD != nil && updated.CRD != nil && old.CRD != updated.CRD && old.At.File.Text != updated.At.File.Text
			if isChanged && !yield(old, updated) {
				return
			}
		}
	}
}
