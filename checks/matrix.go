package checks

import (
	"context"
	"slices"

	"github.com/olmlint/olmlint/internal/target"
)

// Matrices says for each bundle of the inputs on which clusters it works. It takes every known target as firm,
// unless the options name some. A bundle fails where it has an error; a baseline excuses none.
func Matrices(ctx context.Context, options Options) ([]Matrix, error) {
	b, err := openBatch(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.close()
	matrices := make([]Matrix, len(b.settings))
	err = b.each(ctx, func(i int, t *trial) {
		lineups := target.Lineups()
		if len(options.Targets) > 0 {
			lineups = target.SplitIntoLineups(t.settings.targets)
		}
		matrices[i] = t.matrix(lineups)
	})
	return matrices, err
}

func (t *trial) matrix(lineups [][]target.Target) Matrix {
	shown := slices.Concat(lineups...)
	// The claim needs every OpenShift release, shown or not.
	everywhere := *t.settings
	everywhere.targets = slices.Concat(shown, slices.DeleteFunc(target.OpenShiftReleases(), func(r target.Target) bool { return slices.Contains(shown, r) }))
	v := t.with(t.Bundle, &everywhere).decide(nil)

	for _, f := range v.shown {
		if f.stillWorks {
			f.severity = Warning
		}
	}
	m := Matrix{Input: t.Input, Package: t.Package, Version: t.Version, Declared: t.OpenShiftRange(), Rows: []MatrixRow{}}
	m.Skipped, m.SkipReason = t.explainSkips(v.skipped)
	for _, lineup := range lineups {
		m.Rows = append(m.Rows, v.rows(lineup, len(everywhere.targets))...)
	}
	m.OpenShiftVersions = target.WidestRange(func(release target.Target) bool { return v.firstOn(release, Error) == nil })
	return m
}

func (v verdict) rows(lineup []target.Target, targetCount int) []MatrixRow {
	// A warning on every target says nothing about any one of them.
	v.shown = slices.DeleteFunc(slices.Clone(v.shown), func(f *fault) bool { return f.severity != Error && len(f.on) == targetCount })
	var rows []MatrixRow
	var first target.Target
	for _, t := range lineup {
		row := v.rowOf(t)
		if last := len(rows) - 1; last < 0 || rows[last].Works != row.Works || rows[last].Reason != row.Reason {
			rows, first = append(rows, row), t
		}
		current := &rows[len(rows)-1]
		current.Target, current.Targets = target.Span(first, t), append(current.Targets, t.String())
	}
	return rows
}

func (v verdict) rowOf(t target.Target) MatrixRow {
	if f := v.firstOn(t, Error); f != nil {
		return MatrixRow{Rule: f.rule.id, Reason: f.message}
	}
	if f := v.firstOn(t, Warning); f != nil {
		return MatrixRow{Works: true, Rule: f.rule.id, Reason: f.message}
	}
	return MatrixRow{Works: true}
}

func (v verdict) firstOn(t target.Target, severity Severity) *fault {
	for _, f := range v.shown {
		if f.on[t].AtLeast(severity) && f.severity.AtLeast(severity) {
			return f
		}
	}
	return nil
}
