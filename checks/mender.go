package checks

import (
	"fmt"
	"slices"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/source"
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

// mend tries all fixes together. If that does harm, it tries each with the fixes of what it brings to light,
// as repairing a template may show that the pods fail its level.
func (m mender) mend(t *trial) (draft, []Declined) {
	current := draft{trial: t, verdict: t.decide(m.known)}
	if all := m.settle(current, func(*fault) bool { return true }); m.harm(all, current) == "" {
		return all, nil
	}
	declined := map[string]Declined{}
	// A fix that was declined may be fine after another, so go round until nothing changes.
	for round, progress := 0, true; progress && round < maxRounds; round++ {
		progress = false
		for _, f := range m.fixable(current) {
			old := fingerprintsOf(current.all())
			next := m.settle(current, func(other *fault) bool { return other.fingerprint == f.fingerprint || old[other.fingerprint] == nil })
			if harm := m.harm(next, current); harm != "" {
				declined[f.fingerprint] = Declined{f.publish(t.Input, nil), harm}
			} else if len(next.applied) > len(current.applied) {
				current, progress = next, true
			}
		}
	}
	var left []Declined
	for _, f := range m.fixable(current) {
		left = append(left, declined[f.fingerprint])
	}
	return current, slices.DeleteFunc(left, func(d Declined) bool { return d.Reason == "" })
}

// maxRounds ends fixes that would undo one another.
const maxRounds = 20

// settle applies the wanted fixes, round by round. Of fixes that touch, a round takes the first; the others are worked out afresh.
func (m mender) settle(d draft, wanted func(*fault) bool) draft {
	for range maxRounds {
		var edits []edit.Edit
		applied := slices.Clone(d.applied)
		for _, f := range m.fixable(d) {
			touches := func(e edit.Edit) bool { return slices.ContainsFunc(edits, e.Touches) }
			if wanted(f) && !slices.ContainsFunc(f.fix.edits, touches) {
				edits, applied = append(edits, f.fix.edits...), append(applied, f)
			}
		}
		if len(edits) == 0 {
			break
		}
		revised := d.with(m.loader.Revise(d.Bundle, textsAfter(edits)), d.settings)
		d = draft{revised, revised.decide(m.known), applied}
	}
	return d
}

func (m mender) fixable(d draft) []*fault {
	return slices.DeleteFunc(slices.Clone(d.shown), func(f *fault) bool { return len(f.fix.edits) == 0 || !f.fix.safe && !m.unsafe })
}

func textsAfter(edits []edit.Edit) map[*source.File]string {
	byFile := map[*source.File][]edit.Edit{}
	for _, e := range edits {
		byFile[e.File] = append(byFile[e.File], e)
	}
	texts := map[*source.File]string{}
	for file, own := range byFile {
		texts[file] = edit.Apply(file.Text, own)
	}
	return texts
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
