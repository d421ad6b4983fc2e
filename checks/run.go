package checks

import (
	"cmp"
	"context"
	"slices"

	"github.com/olmlint/olmlint/internal/bundle"
)

// Run checks the bundles of the inputs. A fault in a bundle is a finding, not an error:
// an error means that the run could not be made, as with an unknown target, a missing input or a broken config.
func Run(ctx context.Context, options Options) (*Report, error) {
	known, err := loadBaseline(options.Baseline)
	if err != nil {
		return nil, err
	}
	b, err := openBatch(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.close()
	outcomes := make([]outcome, len(b.settings))
	if err := b.each(ctx, func(i int, t *trial) { outcomes[i] = t.conclude(known) }); err != nil {
		return nil, err
	}
	b.reportIdleIgnores(outcomes, known)
	return b.report(outcomes), nil
}

// outcome is all that is kept of a bundle once it has been checked.
type outcome struct {
	bundle     Bundle
	findings   []Finding
	suppressed int
	ignores    []ignoreUse
}

func (t *trial) conclude(known baseline) outcome {
	v := t.decide(known)
	o := outcome{bundle: Bundle{Input: t.Input, Package: t.Package, Version: t.Version}, suppressed: len(v.hidden), ignores: v.ignores}
	o.bundle.Skipped, o.bundle.SkipReason = t.explainSkips(v.skipped)
	for _, choice := range t.choices {
		o.bundle.Targets = append(o.bundle.Targets, choice.String())
	}
	o.bundle.PodSecurity = t.podSecurity()
	o.findings = t.publish(v.shown)
	return o
}

func (t *trial) explainSkips(skipped []string) (rules []string, reason string) {
	if len(skipped) == 0 {
		return []string{}, ""
	}
	return skipped, t.skipReason()
}

func (t *trial) skipReason() string {
	switch {
	case t.Oversize != "":
		return "the bundle is past a limit"
	case t.Form <= bundle.Summary:
		return "the catalog entry has no Deployments or other manifests; --pull fetches its bundle image"
	case t.CSV == nil:
		return "the bundle has no ClusterServiceVersion that can be read"
	case !t.HasAllManifests():
		return "a manifest cannot be read"
	case t.Form == bundle.Objects:
		return "a catalog entry does not hold the bundle's files and their annotations"
	}
	return "the previous version lacks manifests to compare with"
}

func (b *batch) report(outcomes []outcome) *Report {
	report := &Report{Bundles: []Bundle{}, Findings: []Finding{}}
	for _, o := range outcomes {
		report.Bundles = append(report.Bundles, o.bundle)
		report.Findings = append(report.Findings, o.findings...)
		report.Summary.Suppressed += o.suppressed
	}
	counts := map[Severity]*int{Error: &report.Summary.Errors, Warning: &report.Summary.Warnings, Note: &report.Summary.Notes}
	for _, f := range report.Findings {
		*counts[f.Severity]++
	}
	isOn := map[string]bool{}
	for _, s := range slices.Compact(slices.Clone(b.settings)) {
		for _, r := range s.rules {
			isOn[r.id] = true
		}
	}
	report.Rules = slices.DeleteFunc(Rules(), func(r Rule) bool { return !isOn[r.ID] })
	slices.SortFunc(report.Rules, func(a, b Rule) int { return cmp.Compare(a.ID, b.ID) })
	return report
}
