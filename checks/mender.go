package checks

import (
	"fmt"
	"slices"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
)

// mender applies fixes to a bundle in memory.
type mender struct {
	loader *bundle.Loader
	known  baseline
	unsafe bool
}

// draft is a bundle after some fixes, with its verdict.
type draft struct {
	*trial
	verdict
	applied []*fault
}

// mend goes round until nothing changes, since a fix that was declined may be fine after another.
func (m mender) mend(t *trial) (draft, []Declined) {
	current, reasons := draft{trial: t, verdict: t.decide(m.known)}, map[string]string{}
	for round, applied := 0, -1; applied < len(current.applied) && round < maxRounds; round++ {
		applied = len(current.applied)
		current = m.attempt(current, m.fixable(current), reasons)
	}
	var declined []Declined
	for _, f := range m.fixable(current) {
		if reason := reasons[f.fingerprint]; reason != "" {
			declined = append(declined, Declined{f.publish(t.Input, nil), reason})
		}
	}
	return current, declined
}

// attempt tries some fixes together with the fixes of what they bring to light, as repairing a template may show that
// the pods fail its level. If that does harm, it tries each half, and notes the reason against a single fix.
func (m mender) attempt(current draft, group []*fault, reasons map[string]string) draft {
	old, chosen := fingerprintsOf(current.all()), fingerprintsOf(group)
	next := m.settle(current, func(f *fault) bool { return chosen[f.fingerprint] != nil || old[f.fingerprint] == nil })
	switch harm := m.harm(next, current); {
	case harm == "":
		return next
	case len(group) == 1:
		reasons[group[0].fingerprint] = harm
		return current
	}
	half := len(group) / 2
	return m.attempt(m.attempt(current, group[:half], reasons), group[half:], reasons)
}

// maxRounds ends fixes that would undo one another.
const maxRounds = 20

// settle applies the wanted fixes, round by round. Of fixes that touch, a round takes the first; the others are worked out afresh.
func (m mender) settle(d draft, wanted func(*fault) bool) draft {
	for range maxRounds {
		edits, applied := edit.Batch{}, slices.Clone(d.applied)
		for _, f := range m.fixable(d) {
			if wanted(f) && edits.Add(f.fix.edits) {
				applied = append(applied, f)
			}
		}
		if len(edits) == 0 {
			break
		}
		revised := d.with(m.loader.Revise(d.Bundle, edits.Texts()), d.settings)
		d = draft{revised, revised.decide(m.known), applied}
	}
	return d
}

func (m mender) fixable(d draft) []*fault {
	return slices.DeleteFunc(slices.Clone(d.shown), func(f *fault) bool { return len(f.fix.edits) == 0 || !f.fix.safe && !m.unsafe })
}

// harm lets a safe fix bring to light an error that an unsafe fix can mend, so that --fix never does more than --unsafe-fixes.
func (m mender) harm(after, before draft) string {
	harm := after.harmSince(before)
	if harm == "" || m.unsafe {
		return harm
	}
	old := fingerprintsOf(before.all())
	m.unsafe = true
	return m.settle(after, func(f *fault) bool { return old[f.fingerprint] == nil }).harmSince(before)
}

// harmSince says why the draft must not be kept, or returns "".
func (d draft) harmSince(before draft) string {
	if len(d.applied) == len(before.applied) {
		return ""
	}
	if brokenDocuments(d.Bundle) > brokenDocuments(before.Bundle) {
		return "the file would no longer parse"
	}
	old, mended := fingerprintsOf(before.all()), fingerprintsOf(d.applied[len(before.applied):])
	for _, f := range d.shown {
		switch was := old[f.fingerprint]; {
		case f.severity == Error && (was == nil || was.severity != Error):
			return fmt.Sprintf("it would bring the error %s: %s", f.rule.id, f.message)
		case mended[f.fingerprint] != nil && len(f.fix.edits) > 0 && f.fix.description == mended[f.fingerprint].fix.description:
			return "it would not clear the finding"
		}
	}
	return ""
}

func brokenDocuments(b *bundle.Bundle) int {
	count := 0
	for _, file := range slices.Concat(b.Manifests, b.Metadata) {
		for _, document := range file.Documents {
			if document.Error != nil {
				count++
			}
		}
	}
	return count
}

func fingerprintsOf(faults []*fault) map[string]*fault {
	byFingerprint := make(map[string]*fault, len(faults))
	for _, f := range faults {
		byFingerprint[f.fingerprint] = f
	}
	return byFingerprint
}
