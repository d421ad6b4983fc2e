package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/config"
	"github.com/olmlint/olmlint/internal/suppress"
	"github.com/olmlint/olmlint/internal/target"
)

// These two judge the other rules' findings, so the filter reports them and they have no check.

var suppressionUnused = rule{
	id: "suppression-unused", severity: Warning, needs: needsNothing,
	summary: "A suppression matches no finding.",
	explain: `A ´# olmlint:ignore´ comment, a line of the CSV's ´olmlint/ignore´ annotation or an ´ignore´ entry of the config hides
nothing. Either the fault was mended, and the suppression would now hide its return; or it is in the wrong place.

A suppression is not reported while its rule is off or skipped. An entry of the config whose ´path´ holds none of the
checked files is only a note, since it may be there for another bundle.`,
}

var suppressionInvalid = rule{
	id: "suppression-invalid", severity: Warning, needs: needsNothing,
	summary: "A suppression names no known rule, or gives no reason.",
	explain: `Write ´# olmlint:ignore RULE reason´. RULE is an id, a glob, or several with commas between them. The reason tells the
next reader whether the suppression still holds. A suppression without one works, but is reported.`,
}

// filter applies a bundle's suppressions and the config's ignore entries, and remembers which were of use.
type filter struct {
	*trial
	skipped    []string
	directives []suppress.Directive
	scopes     suppress.Index
	// used holds a directive's index and one of its rule patterns.
	used map[usedPattern]bool
	uses []ignoreUse
}

type usedPattern struct {
	directive int
	pattern   string
}

// ignoreUse is how near an ignore entry came to hiding a finding.
type ignoreUse uint8

const (
	ruleDidNotRun ignoreUse = iota
	pathHoldsNoFile
	hidNothing
	hidSomething
)

func (t *trial) newFilter(skipped []string) *filter {
	f := &filter{trial: t, skipped: skipped, used: map[usedPattern]bool{}, uses: make([]ignoreUse, len(t.settings.ignores))}
	files := slices.Concat(t.Manifests, t.Metadata)
	for i := 0; i < len(files) && t.Form == bundle.Files; i++ {
		f.directives = append(f.directives, suppress.FromComments(files[i].File, files[i].Documents)...)
	}
	if t.CSV != nil {
		f.directives = append(f.directives, suppress.FromAnnotation(t.CSV.AnnotationAt(suppress.Annotation))...)
	}
	f.scopes = suppress.NewIndex(f.directives)
	for i, ignore := range t.settings.ignores {
		switch {
		case !f.ran(ignore.Rule):
		case ignore.CoversFile(t.Home.File.Path), slices.ContainsFunc(files, func(file *bundle.File) bool { return ignore.CoversFile(file.Path) }):
			f.uses[i] = hidNothing
		default:
			f.uses[i] = pathHoldsNoFile
		}
	}
	return f
}

// ran reports whether some rule that matches a pattern had its turn on this bundle.
func (f *filter) ran(pattern string) bool {
	return slices.ContainsFunc(f.settings.rules, func(r *rule) bool {
		isCalled := f.company.calls(r.when) || r.when == onUpgrade && len(f.previous) > 0
		return isCalled && config.Matches(pattern, r.id) && !slices.Contains(f.skipped, r.id)
	})
}

func (f *filter) hides(found *fault) bool {
	hidden := f.ignores(found)
	for _, i := range f.scopes.Around(found.span) {
		for _, pattern := range f.directives[i].Rules {
			if object := f.directives[i].Object; config.Matches(pattern, found.rule.id) && (object == "" || config.MatchesObject(object, holdersOf(found.at))) {
				hidden, f.used[usedPattern{i, pattern}] = true, true
			}
		}
	}
	return hidden
}

func (f *filter) ignores(found *fault) bool {
	if len(f.settings.ignores) == 0 {
		return false
	}
	hidden, holders := false, holdersOf(found.at)
	for i, ignore := range f.settings.ignores {
		if ignore.Covers(found.rule.id, found.span.File.Path, holders) {
			hidden, f.uses[i] = true, hidSomething
		}
	}
	return hidden
}

// faults reports the bundle's own suppressions. Call it after hides has seen every fault.
func (f *filter) faults() []*fault {
	var list faultList
	report := func(r *rule, d suppress.Directive, message, help string) {
		if f.settings.runs(r) {
			list.addAside(r, finding{at: d.At, message: message, help: help, severity: r.severity}, f.choices)
		}
	}
	const form = "write it as RULE followed by the reason; `olmlint rules` lists the ids"
	checked := map[string]error{}
	for i, d := range f.directives {
		if len(d.Rules) == 0 {
			report(&suppressionInvalid, d, "the suppression names no rule", form)
		} else if d.Reason == "" {
			report(&suppressionInvalid, d, fmt.Sprintf("the suppression of %q gives no reason", strings.Join(d.Rules, ",")), form)
		}
		for _, pattern := range d.Rules {
			if _, known := checked[pattern]; !known {
				checked[pattern] = config.CheckRulePattern(pattern, ruleIDs())
			}
			if err := checked[pattern]; err != nil {
				report(&suppressionInvalid, d, "the suppression does nothing: "+err.Error(), form)
			} else if !f.used[usedPattern{i, pattern}] && f.ran(pattern) {
				report(&suppressionUnused, d, fmt.Sprintf("the suppression of %q matches no finding", pattern), "remove it, or move it to the line that the finding points at")
			}
		}
	}
	return list.faults
}

// addAside records a fault that has nothing to do with any cluster, so that no target's standing lowers it.
func (l *faultList) addAside(r *rule, f finding, choices []target.Choice) {
	for _, choice := range choices {
		l.add(r, f, target.Choice{Target: choice.Target})
	}
}

// reportIdleIgnores adds a finding for each ignore entry that hid nothing in any bundle, to the config's first bundle.
func (b *batch) reportIdleIgnores(outcomes []outcome, known baseline) {
	first := map[*settings]*outcome{}
	for i, s := range b.settings {
		if first[s] == nil {
			first[s] = &outcomes[i]
		}
		for j, use := range outcomes[i].ignores {
			first[s].ignores[j] = max(first[s].ignores[j], use)
		}
	}
	for s, o := range first {
		if s.runs(&suppressionUnused) {
			o.addIdleIgnores(s, known)
		}
	}
}

func (o *outcome) addIdleIgnores(s *settings, known baseline) {
	var faults []*fault
	for i, ignore := range s.ignores {
		if severity := map[ignoreUse]Severity{pathHoldsNoFile: Note, hidNothing: Warning}[o.ignores[i]]; severity != "" {
			severity = cmp.Or(s.severities[&suppressionUnused], severity)
			message := fmt.Sprintf("the ignore entry with the reason %q matches no finding", ignore.At.Key("reason").Text())
			faults = append(faults, &fault{
				finding: finding{at: ignore.At, message: message, help: "remove the entry, or correct its rule, path or object", severity: severity},
				rule:    &suppressionUnused, span: ignore.At.Span(),
			})
		}
	}
	setFingerprints("", faults)
	count := len(faults)
	faults = slices.DeleteFunc(faults, known.knows)
	o.suppressed += count - len(faults)
	for _, f := range faults {
		o.findings = append(o.findings, f.publish(o.bundle.Input, o.bundle.Targets))
	}
}
