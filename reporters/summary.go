package reporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/checks"
)

// summary is the run in one line: what was found, and what can be fixed.
func summary(report *checks.Report) string {
	where := count(len(report.Bundles), "bundle")
	if len(report.Findings) == 0 && len(report.Bundles) == 1 {
		b := report.Bundles[0]
		where = bundleTitle(b.Input, b.Package, b.Version)
	}
	line := severityCounts(report.Findings) + " in " + where
	if report.Summary.Suppressed > 0 {
		line += fmt.Sprintf("; %d suppressed", report.Summary.Suppressed)
	}
	return line + "." + fixableCounts(report.Findings)
}

func severityCounts(findings []checks.Finding) string {
	if len(findings) == 0 {
		return "No findings"
	}
	totals := map[checks.Severity]int{}
	for _, f := range findings {
		totals[f.Severity]++
	}
	var parts []string
	for _, severity := range []checks.Severity{checks.Error, checks.Warning, checks.Note} {
		if totals[severity] > 0 {
			parts = append(parts, count(totals[severity], string(severity)))
		}
	}
	return strings.Join(parts, ", ")
}

func fixableCounts(findings []checks.Finding) string {
	var safe, unsafe int
	for _, f := range findings {
		switch {
		case f.Fix == nil:
		case f.Fix.Safe:
			safe++
		default:
			unsafe++
		}
	}
	switch {
	case safe > 0 && unsafe > 0:
		return fmt.Sprintf(" %d fixable with --fix, %d more with --fix --unsafe-fixes.", safe, unsafe)
	case safe > 0:
		return fmt.Sprintf(" %d fixable with --fix.", safe)
	case unsafe > 0:
		return fmt.Sprintf(" %d fixable with --fix --unsafe-fixes.", unsafe)
	}
	return ""
}

// cleanDetails says what a clean result covers, when it is about one bundle.
func cleanDetails(report *checks.Report) []detail {
	if len(report.Findings) > 0 || len(report.Bundles) != 1 || len(report.Bundles[0].Targets) == 0 {
		return nil
	}
	b := report.Bundles[0]
	covered := []detail{{"targets", foldTargets(b.Targets)}}
	if levels := podSecurityLevels(b); levels != "" {
		covered = append(covered, detail{"Pod Security level", levels})
	}
	return covered
}

func podSecurityLevels(b checks.Bundle) string {
	var parts []string
	for _, g := range groupBy(b.Targets, func(target string) string { return b.PodSecurity[target] }) {
		if len(g.members) == len(b.Targets) {
			return g.key
		}
		if g.key != "" {
			parts = append(parts, g.key+" on "+foldTargets(g.members))
		}
	}
	return strings.Join(parts, "; ")
}

// skipNotices has a sentence for each set of rules that could not run for one reason.
// A catalog's entries mostly share theirs, so it stays short however many there are.
func skipNotices(bundles []checks.Bundle) []string {
	type cause struct{ rules, reason string }
	var notices []string
	for _, g := range groupBy(bundles, func(b checks.Bundle) cause { return cause{strings.Join(b.Skipped, " "), b.SkipReason} }) {
		first := g.members[0]
		if len(first.Skipped) == 0 {
			continue
		}
		where := first.Input
		if len(g.members) > 1 {
			where += " and " + count(len(g.members)-1, "other bundle")
		}
		notices = append(notices, skipNotice(first.Skipped, where, first.SkipReason))
	}
	return notices
}

func skipNotice(rules []string, where, reason string) string {
	const named = 4
	names := strings.Join(rules[:min(len(rules), named)], ", ")
	if len(rules) > named {
		names += fmt.Sprintf(" and %d more", len(rules)-named)
	}
	notice := fmt.Sprintf("%s (%s) could not run on %s", count(len(rules), "rule"), names, where)
	if reason != "" {
		notice += ": " + reason
	}
	return notice
}

// worstFirst is the findings' indexes by falling severity, for the formats whose readers keep only the first few.
func worstFirst(findings []checks.Finding) []int {
	var errors, warnings, notes []int
	for i, f := range findings {
		switch f.Severity {
		case checks.Error:
			errors = append(errors, i)
		case checks.Warning:
			warnings = append(warnings, i)
		default:
			notes = append(notes, i)
		}
	}
	return slices.Concat(errors, warnings, notes)
}
