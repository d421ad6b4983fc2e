package checks

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmlint/olmlint/internal/target"
)

var olmV1Rules = []*rule{&olmV1InstallMode, &olmV1Dependency, &olmV1Layout, &upgradeOLMv1Regressed}

var olmV1InstallMode = rule{
	id: "olmv1-install-mode", severity: Error, needs: needsSummary,
	summary: "The CSV does not support the install mode that OLMv1 needs.",
	explain: `OLMv1 has no operator groups, and installs an operator to watch all namespaces. It refuses a bundle that does not
support ´AllNamespaces´. Make the operator work in that mode, and set ´supported: true´ for it.

Version 1.8 alone also takes ´OwnNamespace´ and ´SingleNamespace´ by default, given a ´watchNamespace´ in the
ClusterExtension's ´spec.config.inline´. Other versions keep that behind a feature gate, which this rule takes to be off.`,
	checkOn: func(p *pass, t target.Target) {
		modes := p.CSV.Spec.InstallModes
		// A CSV that supports no mode at all is refused everywhere, and has its own rule.
		if !t.Has(target.OLMv1) || p.CSV.Supports(v1alpha1.InstallModeTypeAllNamespaces) ||
			!slices.ContainsFunc(modes, func(mode v1alpha1.InstallMode) bool { return mode.Supported }) {
			return
		}
		if w, found := firstConvertingWebhook(p); found && (len(w.ConversionCRDs) > 0 || w.isInstalledOn(t)) {
			return // webhook-conversion-install-mode asks for the same edit.
		}
		refusal := "do not support targeting all namespaces"
		switch {
		case !t.Has(target.V1OwnNamespace) && t.Has(target.V1ChecksInstallModes):
			refusal = "bundle does not support AllNamespaces install mode"
		case !t.Has(target.V1OwnNamespace):
		case p.CSV.Supports(v1alpha1.InstallModeTypeOwnNamespace) || p.CSV.Supports(v1alpha1.InstallModeTypeSingleNamespace):
			return
		default:
			refusal = "bundle must support at least one of [AllNamespaces SingleNamespace OwnNamespace] install modes"
		}
		listed := slices.IndexFunc(modes, func(mode v1alpha1.InstallMode) bool { return mode.Type == v1alpha1.InstallModeTypeAllNamespaces })
		p.report(finding{
			at:      p.CSV.At("spec", "installModes").Item(listed).Field("supported"),
			message: "OLMv1 needs the install mode AllNamespaces, but " + describeModes(p.CSV),
			effect:  olmV1Refuses(refusal),
			help:    "make the operator watch all namespaces, and set supported to true for AllNamespaces",
		})
	},
}
