package checks

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var upgradeInstallModeDropped = rule{
	id: "upgrade-install-mode-dropped", severity: Error, needs: needsSummary, when: onUpgrade,
	summary: "An install mode that the previous version supported is no longer supported.",
	explain: `The OperatorGroup of an existing installation does not change with an upgrade. If it selects a mode that the new CSV
does not support, that CSV fails. OLMv1 installs for all namespaces, so there only the loss of AllNamespaces is reported.

Keep supporting the mode. If that is impossible, publish the version in a channel of its own, without an edge from the
old one, so that users install it anew.`,
	check: func(p *pass) {
		for _, mode := range p.previous.CSV.Spec.InstallModes {
			if !mode.Supported || p.CSV.Supports(mode.Type) {
				continue
			}
			p.report(finding{
				at:      upgradeModeAt(p.subject, mode.Type),
				message: fmt.Sprintf("install mode %q is no longer supported", mode.Type),
				related: p.before(upgradeModeAt(p.previous, mode.Type)),
				effect:  fmt.Sprintf(`where %s is installed in that mode, the upgrade fails: "%s InstallModeType not supported"`, p.previousName(), mode.Type),
				help:    fmt.Sprintf("set supported: true for %s, or take away the upgrade edge from %s", mode.Type, p.previousName()),
				on: func(t target.Target) bool {
					return t.Has(target.ClassicOLM) || mode.Type == v1alpha1.InstallModeTypeAllNamespaces
				},
			})
		}
	},
}

func upgradeModeAt(s *subject, mode v1alpha1.InstallModeType) source.Place {
	modes := s.CSV.At("spec", "installModes")
	if i := slices.IndexFunc(s.CSV.Spec.InstallModes, func(m v1alpha1.InstallMode) bool { return m.Type == mode }); i >= 0 {
		return modes.Item(i).Field("supported")
	}
	return modes
}

var upgradeEdgeMissing = rule{
	id: "upgrade-edge-missing", severity: Warning, when: onUpgrade,
	summary: "The CSV neither replaces nor skips the previous version.",
	explain: `A catalog that is built from bundles takes its upgrade edges from the CSV's ´spec.replaces´, ´spec.skips´ and
´olm.skipRange´ annotation. If none of them covers the previous version, its users are not offered this one.

Name the previous CSV in ´spec.replaces´. If you write the edges into a file-based catalog, or have them made from the order
of the versions, turn the rule off. It looks only at a single bundle given with ´--previous´, and not at a downgrade.`,
	check: func(p *pass) {
		old := p.previous.CSV
		if p.previous.upgrades.isLinked || old.Name == "" || old.Spec.Version.GTE(p.CSV.Spec.Version.Version) ||
			p.CSV.Spec.Replaces == old.Name || slices.Contains(p.CSV.Spec.Skips, old.Name) {
			return
		}
		if holds, err := semver.ParseRange(p.CSV.Annotations[v1alpha1.SkipRangeAnnotationKey]); err == nil && holds(old.Spec.Version.Version) {
			return
		}
		help := fmt.Sprintf("set spec.replaces to %s, unless your catalog supplies the edge", old.Name)
		if p.CSV.Spec.Replaces != "" {
			help = fmt.Sprintf("set spec.replaces to %s or add it to spec.skips, unless your catalog supplies the edge", old.Name)
		}
		p.report(finding{
			at:      p.CSV.At("spec", "replaces").Or(p.CSV.At("spec", "version")),
			message: fmt.Sprintf("none of replaces, skips and olm.skipRange covers the previous version %q", old.Name),
			related: []related{{old.At("metadata", "name"), "the previous version"}},
			effect:  fmt.Sprintf("clusters that run %s are offered no direct upgrade to this version", p.previousName()),
			help:    help,
		})
	},
}
