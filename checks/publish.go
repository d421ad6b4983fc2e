package checks

import (
	"cmp"
	"slices"

	"github.com/olmlint/olmlint/internal/source"
)

// publish turns faults into findings that hold nothing of the bundle's files.
func (s *subject) publish(faults []*fault) []Finding {
	findings := make([]Finding, len(faults))
	for i, f := range faults {
		var targets []string
		for _, choice := range s.choices {
			if _, holds := f.on[choice.Target]; holds {
				targets = append(targets, choice.String())
			}
		}
		findings[i] = f.publish(s.Input, targets)
	}
	return findings
}

func (f *fault) publish(input string, targets []string) Finding {
	published := Finding{
		Rule: f.rule.id, Severity: f.severity, Message: f.message, Effect: f.effect, Help: f.help, Label: f.label, Bundle: input,
		Location: locate(f.span), Targets: targets, Related: []Related{}, Fingerprint: f.fingerprint, Fix: f.fix.publish(),
	}
	for _, r := range f.related {
		if span := r.at.Span(); span.File != nil {
			published.Related = append(published.Related, Related{r.message, locate(span)})
		}
	}
	return published
}

func sortFaults(faults []*fault) {
	slices.SortStableFunc(faults, func(a, b *fault) int {
		return cmp.Or(
			cmp.Compare(a.span.File.Path, b.span.File.Path), a.span.File.Lines-b.span.File.Lines, a.span.Start-b.span.Start,
			b.severity.rank()-a.severity.rank(), cmp.Compare(a.rule.id, b.rule.id), cmp.Compare(a.message, b.message),
		)
	})
}

func locate(span source.Span) Location {
	start, end := span.File.Position(span.Start), span.File.Position(span.End)
	location := Location{File: span.File.Path, Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column}
	location.Excerpt, location.ExcerptColumn = span.File.Excerpt(span.Start)
	return location
}

func (f fix) publish() *Fix {
	if len(f.edits) == 0 {
		return nil
	}
	published := &Fix{Description: f.description, Safe: f.safe}
	for _, e := range f.edits {
		published.Edits = append(published.Edits, Edit{locate(e.Span), e.Text})
	}
	return published
}
