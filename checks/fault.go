package checks

import (
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// fault is a finding with all the targets on which it was reported.
type fault struct {
	// finding is the most severe of the reports, with its severity as the targets' standing makes it.
	finding
	rule *rule
	span source.Span
	on   map[target.Target]Severity
	// fingerprint is set once all of the bundle's faults are known.
	fingerprint string
}

// faultList makes one fault of the reports that have the same rule, place and message.
type faultList struct {
	faults []*fault
	index  map[faultKey]*fault
}

type faultKey struct {
	rule    *rule
	span    source.Span
	message string
}

func (l *faultList) add(r *rule, f finding, choice target.Choice) {
	if choice.Standing != target.Firm {
		f.severity = f.severity.lowered()
	}
	key := faultKey{r, f.at.Span(), f.message}
	known := l.index[key]
	if known == nil {
		if l.index == nil {
			l.index = map[faultKey]*fault{}
		}
		known = &fault{finding: f, rule: r, span: key.span, on: map[target.Target]Severity{}}
		l.index[key], l.faults = known, append(l.faults, known)
	}
	if !known.severity.AtLeast(f.severity) {
		known.finding = f
	}
	if f.severity.AtLeast(known.on[choice.Target]) {
		known.on[choice.Target] = f.severity
	}
}

// lowered is one step less severe. Below a note there is nothing.
func (s Severity) lowered() Severity { return map[Severity]Severity{Error: Warning, Warning: Note}[s] }
