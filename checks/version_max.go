package checks

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

const maxOpenShiftKey = "olm.maxOpenShiftVersion"

// maxOpenShiftValues lists the values of that property. One that is in both places with the same value counts once, as it does for opm.
func maxOpenShiftValues(b *bundle.Bundle) []source.Place {
	var values []source.Place
	for _, property := range b.Properties {
		value := property.Field("value")
		isKnown := func(other source.Place) bool { return other.Kind() == value.Kind() && other.Text() == value.Text() }
		if property.Field("type").Text() == maxOpenShiftKey && value.Exists() && !slices.ContainsFunc(values, isKnown) {
			values = append(values, value)
		}
	}
	return values
}

// lostItsZero tells a number that YAML reads as another release than was written.
func lostItsZero(value source.Place) bool {
	return value.Kind() == source.Number && value.Written().Text() != value.Text()
}

// parseMaxOpenShift reads the value as classic OLM does.
func parseMaxOpenShift(value source.Place) (release semver.Version, ok bool) {
	release, err := semver.ParseTolerant(value.Text())
	return release, err == nil && release.Patch == 0 && release.Pre == nil
}

var maxOpenShiftVersionInvalid = rule{
	id: "max-openshift-version-invalid", severity: Error, needs: needsSummary, fixable: true,
	summary: "`olm.maxOpenShiftVersion` is malformed, repeated, or not a property.",
	explain: `The property keeps a cluster from upgrading past the last release that the operator supports. If OLM cannot parse it, or
finds two, it blocks every minor upgrade of the cluster. Write it once, as a quoted ´"4.18"´: without quotes, YAML reads
´4.20´ as 4.2. OLMv1 also refuses ´v4.18´ and ´4.18.0´. As a plain annotation it does nothing, which is a warning.`,
	check: func(p *pass) {
		const blocks = "once the operator is installed, OLM blocks every minor upgrade of the cluster"
		values := maxOpenShiftValues(p.Bundle)
		for i, value := range values {
			f := finding{at: value, effect: blocks, help: `write only the major and minor version, in quotes, such as "4.18"`}
			switch release, ok := parseMaxOpenShift(value); {
			case i > 0:
				f.message, f.help = maxOpenShiftKey+" is set twice", "keep one"
			case lostItsZero(value):
				f.message = fmt.Sprintf("%s %s has no quotes, so it is read as %s", maxOpenShiftKey, value.Written().Text(), value.Text())
				f.help, f.fix = quoteAdvice(value)
			case !ok:
				f.message = fmt.Sprintf("%s %q is not an OpenShift release", maxOpenShiftKey, value.Text())
			case value.Text() != fmt.Sprintf("%d.%d", release.Major, release.Minor):
				f.message, f.on = fmt.Sprintf("%s %q has a form that OLMv1 refuses", maxOpenShiftKey, value.Text()), func(t target.Target) bool { return t.Has(target.OLMv1) && t.Has(target.OpenShift) }
			default:
				continue
			}
			p.report(f)
		}
		if at := p.CSV.AnnotationAt(maxOpenShiftKey).Or(p.Annotations.Key(maxOpenShiftKey)); at.Exists() && len(values) == 0 {
			p.report(finding{
				at: at.AtKey(), severity: Warning, message: maxOpenShiftKey + " is an annotation here, but OLM reads it only as a property",
				effect: "nothing keeps the cluster from upgrading", help: "move it to metadata/properties.yaml, as a property with that type",
			})
		}
	},
}

var maxOpenShiftVersionBlocks = rule{
	id: "max-openshift-version-blocks", severity: Warning, needs: needsSummary,
	summary: "`olm.maxOpenShiftVersion` keeps a target from upgrading.",
	explain: `The operator installs, but from that release on, OLM reports ´Upgradeable=False´ and the cluster cannot move to the next
minor release until the operator is upgraded or removed. On the named release itself that is the purpose, and only a
note. On a later one it is a warning: the bundle is offered on a release that it says it does not support.`,
	check: func(p *pass) {
		values := maxOpenShiftValues(p.Bundle)
		if len(values) != 1 || lostItsZero(values[0]) {
			return
		}
		release, ok := parseMaxOpenShift(values[0])
		if !ok {
			return
		}
		isPast := func(t target.Target) bool { return t.CompareRelease(int(release.Major), int(release.Minor)) > 0 }
		f := finding{
			at: values[0], on: func(t target.Target) bool {
				return t.Has(target.OpenShift) && t.CompareRelease(int(release.Major), int(release.Minor)) >= 0
			},
			message: fmt.Sprintf("%s %q keeps the cluster from its next minor upgrade", maxOpenShiftKey, values[0].Text()),
			effect:  "the cluster operator operator-lifecycle-manager reports Upgradeable=False",
			help:    "raise it, or end com.redhat.openshift.versions at that release",
		}
		if !p.anyTarget(isPast) {
			f.severity, f.help = Note, "publish a version with a higher value before users need to upgrade"
		}
		p.report(f)
	},
}
