package checks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/olmlint/olmlint/internal/decode"
	"github.com/olmlint/olmlint/internal/schemacheck"
)

const baselineVersion = 1

type baselineFile struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
}

type baselineEntry struct {
	Package     string   `json:"package"`
	Rule        string   `json:"rule"`
	Severity    Severity `json:"severity"`
	Message     string   `json:"message"`
	Fingerprint string   `json:"fingerprint"`
}

// Baseline returns the content of a file for Options.Baseline that holds the report's findings.
func (r *Report) Baseline() []byte {
	packages := map[string]string{}
	for _, b := range r.Bundles {
		packages[b.Input] = b.Package
	}
	entries := []baselineEntry{}
	for _, f := range r.Findings {
		entries = append(entries, baselineEntry{packages[f.Bundle], f.Rule, f.Severity, f.Message, f.Fingerprint})
	}
	// An order that moved lines do not change, and one entry for all versions of a package.
	slices.SortStableFunc(entries, func(a, b baselineEntry) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint), b.Severity.rank()-a.Severity.rank())
	})
	entries = slices.CompactFunc(entries, func(a, b baselineEntry) bool { return a.Fingerprint == b.Fingerprint })
	text, _ := json.MarshalIndent(baselineFile{baselineVersion, entries}, "", "  ") // Strings always encode.
	return append(text, '\n')
}

// baseline maps the fingerprint of each known finding to its severity.
type baseline map[string]Severity

var checkBaselineSchema = schemacheck.Checker("baseline.schema.json")

func loadBaseline(path string) (baseline, error) {
	known := baseline{}
	if path == "" {
		return known, nil
	}
	root, err := schemacheck.ReadStored(path, baselineVersion, checkBaselineSchema)
	if err != nil {
		return nil, fmt.Errorf("baseline %w", err)
	}
	var file baselineFile
	decode.Into(root, &file) // The schema has checked the types.
	for _, entry := range file.Findings {
		known[entry.Fingerprint] = entry.Severity
	}
	return known, nil
}

// knows is false for a finding that has become more severe.
func (b baseline) knows(f *fault) bool {
	severity, found := b[f.fingerprint]
	return found && severity.AtLeast(f.severity)
}
