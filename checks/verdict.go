package checks

import (
	"cmp"
	"slices"

	"github.com/olmlint/olmlint/internal/bundle"
)

// verdict is a bundle's faults in the report's order, once the config, the suppressions and the baseline have had their say.
type verdict struct {
	shown, hidden []*fault
	skipped       []string
	// ignores has an entry for each of the config's.
	ignores []ignoreUse
}

func (t *trial) decide(known baseline) verdict {
	faults, skipped := t.judge(t.previous, t.company)
	faults = withoutEchoes(faults)
	filter := t.newFilter(skipped)
	isSuppressed := make(map[*fault]bool, len(faults))
	for _, f := range faults {
		isSuppressed[f] = filter.hides(f)
	}
	for _, f := range filter.faults() {
		faults, isSuppressed[f] = append(faults, f), filter.ignores(f)
	}
	sortFaults(faults)
	setFingerprints(t.Package, faults)
	v := verdict{skipped: skipped, ignores: filter.uses}
	for _, f := range faults {
		f.severity = cmp.Or(t.settings.severities[f.rule], f.severity)
		if isSuppressed[f] || known.knows(f) {
			v.hidden = append(v.hidden, f)
		} else {
			v.shown = append(v.shown, f)
		}
	}
	return v
}

func (v verdict) all() []*fault { return slices.Concat(v.shown, v.hidden) }

// with is the same trial for another state of the bundle, or other settings.
func (t *trial) with(b *bundle.Bundle, s *settings) *trial {
	other := *t
	other.subject, other.company.sharing = newSubject(b, s), slices.Clone(t.company.sharing)
	if i := slices.Index(other.company.sharing, t.subject); i >= 0 {
		other.company.sharing[i] = other.subject
	}
	return &other
}
