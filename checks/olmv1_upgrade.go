package checks

import (
	"fmt"
	"slices"

	"github.com/olmlint/olmlint/internal/target"
)

var upgradeOLMv1Regressed = rule{
	id: "upgrade-olmv1-regressed", severity: Error, needs: needsSummary, when: onUpgrade,
	summary: "OLMv1 could install the previous version, and refuses this one.",
	explain: `The new version adds something that OLMv1 does not take, such as a dependency, an API service, or a webhook on an
early release, or it drops ´AllNamespaces´. Whoever installed the operator as a ClusterExtension stays on the old
version.

On an OLMv1 target this is an error about the upgrade, beside the one at the line to change. If no target has OLMv1, the
bundle is tried on the OLMv1 of the same clusters, and the finding is a warning at that line.`,
	checkOn: func(p *pass, t target.Target) {
		if t.Has(target.OLMv1) {
			if refusal := newOLMv1Refusal(p, t); refusal != nil {
				p.report(finding{
					at:      p.CSV.At("spec", "version"),
					message: fmt.Sprintf("extensions that OLMv1 installed at version %q cannot upgrade to this one", p.previous.Version),
					related: []related{{refusal.at, refusal.message}},
					effect:  "they stay on the old version; " + refusal.effect,
					help:    refusal.help,
				})
			}
			return
		}
		if p.anyTarget(target.OLMv1.On) {
			return
		}
		sibling, err := target.Parse(t.String() + "+olmv1")
		if err != nil { // The cluster has no OLMv1, or the user pinned a classic one.
			return
		}
		// What classic OLM refuses too is an error of this run already.
		if refusal := newOLMv1Refusal(p, sibling[0]); refusal != nil && !slices.ContainsFunc(refusalsOn(p.subject, t), refusal.isSame) {
			p.report(finding{
				at: refusal.at, severity: Warning,
				message: fmt.Sprintf("OLMv1 could install version %q, but refuses this one: %s", p.previous.Version, refusal.message),
				effect:  "whoever installed the operator as a ClusterExtension stays on the old version; " + refusal.effect,
				help:    refusal.help,
			})
		}
	},
}

// olmV1Gates are the rules by which OLMv1 can refuse a bundle that classic OLM installs.
var olmV1Gates = []*rule{
	&olmV1InstallMode, &olmV1Dependency, &olmV1Layout, &kindUnsupported,
	&webhookUnsupported, &webhookRulesForbidden, &webhookNameInvalid, &webhookConversionCRD,
}

// newOLMv1Refusal is the first reason for which a target refuses the bundle, if it takes the previous one.
func newOLMv1Refusal(p *pass, t target.Target) *fault {
	refusals := refusalsOn(p.subject, t)
	if len(refusals) == 0 || len(refusalsOn(p.previous, t)) > 0 {
		return nil
	}
	return refusals[0]
}

func refusalsOn(s *subject, t target.Target) []*fault {
	var list faultList
	for _, gate := range olmV1Gates {
		if gate.needs.isMetBy(s.Bundle) {
			(&pass{subject: s, targets: []target.Choice{{Target: t}}, rule: gate, faults: &list}).run()
		}
	}
	return slices.DeleteFunc(list.faults, func(f *fault) bool { return f.severity != Error })
}

func (f *fault) isSame(other *fault) bool { return f.rule == other.rule && f.span == other.span }
