package checks

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var versionRules = []*rule{
	&csvVersionInvalid, &minKubeVersionMissing, &minKubeVersionInvalid, &minKubeVersionUnmet, &skipRangeInvalid,
	&openShiftVersionsInvalid, &openShiftVersionsConflict, &maxOpenShiftVersionInvalid, &maxOpenShiftVersionBlocks,
}

var csvVersionInvalid = rule{
	id: "csv-version-invalid", severity: Error, fixable: true, yieldsTo: yieldsToTypes,
	summary: "`spec.version` is missing, or is not a semantic version.",
	explain: `The SDK and OLM read ´v1.2.0´ and ´"1.2"´ as 1.2.0, but opm copies the text into the catalog, whose validation wants
exactly ´MAJOR.MINOR.PATCH´.`,
	check: func(p *pass) {
		at := p.CSV.At("spec", "version")
		if _, err := semver.Parse(at.Text()); err == nil {
			return
		}
		f := finding{at: at, message: "the CSV has no spec.version", effect: "opm validate refuses the catalog with: error parsing bundle version", help: "set it, as in 1.2.0"}
		if at.Text() != "" {
			meant := p.CSV.Spec.Version.String()
			f.message, f.help = fmt.Sprintf("spec.version %q is not a semantic version", at.Text()), "write it as "+meant
			f.fix = fix{description: f.help, safe: true, edits: edit.Set(at, source.StringOf(meant))}
		}
		p.report(f)
	},
}

var minKubeVersionMissing = rule{
	id: "min-kube-version-missing", severity: Note, needs: needsSummary, optIn: true,
	summary: "The CSV has no `minKubeVersion`.",
	explain: `Without it, classic OLM offers the operator on any cluster, however old. The SDK warns about this. Half of all healthy
bundles have none, so the rule is off unless you turn it on. ´olmlint matrix´ shows the oldest Kubernetes that can work.`,
	check: func(p *pass) {
		if len(p.matching(&csvValidator, "csv.Spec.minKubeVersion is not informed")) > 0 {
			p.report(finding{at: p.CSV.At("spec", "minKubeVersion"), message: "the CSV has no minKubeVersion", effect: "OLM installs it on any cluster, however old", help: "set it to the oldest Kubernetes that you test on"})
		}
	},
}

var minKubeVersionInvalid = rule{
	id: "min-kube-version-invalid", severity: Error, needs: needsSummary, fixable: true, yieldsTo: yieldsToTypes,
	summary: "`minKubeVersion` is not a full version such as `1.25.0`.",
	explain: `Classic OLM needs all three numbers, and otherwise never finds the requirement met. It does accept a leading ´v´, which
the SDK refuses; that is a warning.`,
	check: func(p *pass) {
		if len(p.matching(&csvValidator, "csv.Spec.MinKubeVersion has an invalid")) == 0 {
			return
		}
		at := p.CSV.At("spec", "minKubeVersion")
		f := finding{
			at: at, message: fmt.Sprintf("minKubeVersion %q is not a version with three numbers", at.Text()),
			effect: "the CSV stays Pending with: CSV version parsing error", help: "write it like 1.25.0",
		}
		_, isAccepted := p.MinKubeVersion()
		if isAccepted {
			f.severity, f.message, f.effect = Warning, fmt.Sprintf("minKubeVersion %q has a leading v, which OLM accepts but the SDK refuses", at.Text()), sdkRefuses
		}
		if meant, err := semver.ParseTolerant(at.Text()); err == nil && at.Kind() == source.String {
			f.help, f.fix = "write it as "+meant.String(), fix{description: "write it as " + meant.String(), safe: isAccepted, edits: edit.Set(at, source.StringOf(meant.String()))}
		}
		p.report(f)
	},
}

var minKubeVersionUnmet = rule{
	id: "min-kube-version-unmet", severity: Error, needs: needsSummary,
	summary: "A target's Kubernetes is older than `minKubeVersion`.",
	explain: `Classic OLM does not install the operator there. Where only the patch number decides, on a target that you named, this
is a warning. OLMv1 does not read the field.`,
	check: func(p *pass) {
		minimum, isSet := p.MinKubeVersion()
		if !isSet {
			return
		}
		compare := func(t target.Target) int {
			return semver.Version{Major: 1, Minor: uint64(t.KubernetesMinor())}.Compare(semver.Version{Major: minimum.Major, Minor: minimum.Minor})
		}
		f := finding{
			at: p.CSV.At("spec", "minKubeVersion"), on: func(t target.Target) bool { return t.Has(target.ClassicOLM) && compare(t) < 0 },
			message: fmt.Sprintf("minKubeVersion %q is above the cluster's Kubernetes version", p.CSV.Spec.MinKubeVersion),
			effect:  "the CSV stays Pending with: CSV version requirement not met", help: "lower minKubeVersion, or leave out the older targets",
		}
		if p.report(f); minimum.Patch > 0 && len(p.settings.targets) > 0 {
			f.severity, f.on = Warning, func(t target.Target) bool { return t.Has(target.ClassicOLM) && compare(t) == 0 }
			f.message, f.help = fmt.Sprintf("minKubeVersion %q rules out the early patch releases of its Kubernetes", p.CSV.Spec.MinKubeVersion), "end it in .0, unless the operator needs that patch"
			p.report(f)
		}
	},
}

var skipRangeInvalid = rule{
	id: "skip-range-invalid", severity: Error, needs: needsSummary,
	summary: "`olm.skipRange` is not a range that OLM can parse, or includes the bundle itself.",
	explain: `A range has full versions and blanks between its conditions: ´>=1.0.0 <1.2.0´. It takes no ´v´, ´~´, ´^´ or comma. OLM
ignores a bad range without a word, so the upgrades that it promises are never offered, and ´opm validate´ refuses the
catalog. A range that holds the bundle's own version is a warning.`,
	check: func(p *pass) {
		at := p.CSV.AnnotationAt(v1alpha1.SkipRangeAnnotationKey)
		if at.Kind() != source.String || at.Text() == "" {
			return
		}
		own := p.CSV.Spec.Version.Version
		if holds, err := semver.ParseRange(at.Text()); err != nil {
			p.report(finding{
				at: at, message: fmt.Sprintf("olm.skipRange %q is not a valid range", at.Text()),
				effect: "OLM ignores it, so no upgrade from those versions is offered; opm validate says: invalid skipRange",
				help:   fmt.Sprintf(`write full versions, without v or commas, as in ">=0.1.0 <%s"`, own),
			})
		} else if holds(own) {
			p.report(finding{
				at: at, severity: Warning, message: fmt.Sprintf("olm.skipRange %q includes the bundle's own version", at.Text()),
				effect: "the bundle counts as an upgrade of itself, and of any later version in the range", help: fmt.Sprintf("end the range with <%s", own),
			})
		}
	},
}

var openShiftVersionsInvalid = rule{
	id: "openshift-versions-invalid", severity: Error, needs: needsFiles,
	summary: "`com.redhat.openshift.versions` is malformed, or is where nothing reads it.",
	explain: `The annotation in ´metadata/annotations.yaml´ picks the OpenShift catalogs that get the bundle: ´v4.12´ is that release
and later, ´=v4.12´ only that, and ´v4.12-v4.15´ a range with both ends. The pipelines refuse anything else, and olmlint
then checks the bundle as if it had no range. A comma list is a warning, as only ´v4.5,v4.6´ has a defined meaning.
So is the annotation in the CSV alone.`,
	check: func(p *pass) {
		const forms = "write v4.12 for that release and later, =v4.12 for only that, or v4.12-v4.15"
		at := p.Annotations.Key(bundle.OpenShiftVersionsKey)
		switch declared, err := target.ParseRange(p.OpenShiftRange()); {
		case !at.Exists() && p.CSV != nil && p.CSV.Annotations[bundle.OpenShiftVersionsKey] != "":
			p.report(finding{
				at: p.CSV.AnnotationAt(bundle.OpenShiftVersionsKey).AtKey(), severity: Warning,
				message: "com.redhat.openshift.versions is on the CSV, where the catalogs' pipelines do not read it",
				effect:  "the bundle goes into the catalogs of all releases", help: "move it to metadata/annotations.yaml",
			})
		case p.OpenShiftRange() == "":
		case err != nil:
			p.report(finding{
				at: at, message: fmt.Sprintf("com.redhat.openshift.versions %q is invalid: %v", p.OpenShiftRange(), err),
				effect: "the pipelines refuse the bundle, or put it into the wrong catalogs", help: forms,
			})
		case declared.IsList():
			p.report(finding{
				at: at, severity: Warning, message: fmt.Sprintf("com.redhat.openshift.versions %q is a comma list, which has no defined meaning", at.Text()),
				effect: "tools disagree on which catalogs get the bundle", help: forms,
			})
		}
	},
}

var openShiftVersionsConflict = rule{
	id: "openshift-versions-conflict", severity: Warning, needs: needsFiles, fixable: true,
	summary: "`com.redhat.openshift.versions` includes releases that `minKubeVersion` rules out.",
	explain: `The catalogs of those releases offer the bundle, but its CSV stays Pending there. If it is the head of its channel, their
users can neither install nor upgrade. Start the range at the first release that has the needed Kubernetes.`,
	check: func(p *pass) {
		declared, _ := target.ParseRange(p.OpenShiftRange())
		minimum, _ := p.MinKubeVersion()
		isMet := func(t target.Target) bool { return uint64(t.KubernetesMinor()) >= minimum.Minor }
		releases := declared.Targets()
		// If none is left, or the user named such a release, min-kube-version-unmet says more.
		if first := slices.IndexFunc(releases, isMet); first > 0 && !p.anyTarget(func(t target.Target) bool { return !isMet(t) }) {
			at, narrowed := p.Annotations.Key(bundle.OpenShiftVersionsKey), declared.From(releases[first])
			p.report(finding{
				at: at, related: []related{{p.CSV.At("spec", "minKubeVersion"), "this needs OpenShift " + releases[first].Release()}},
				message: fmt.Sprintf("com.redhat.openshift.versions %q includes OpenShift %s, which is below minKubeVersion %q", p.OpenShiftRange(), releases[0].Release(), p.CSV.Spec.MinKubeVersion),
				effect:  "the bundle is offered there, and its CSV stays Pending", help: fmt.Sprintf("set the range to %s, or lower minKubeVersion", narrowed),
				fix: fix{description: "narrow the range to " + narrowed, edits: edit.Set(at, source.StringOf(narrowed))},
			})
		}
	},
}
