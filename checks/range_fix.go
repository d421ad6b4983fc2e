package checks

import (
	"cmp"
	"fmt"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// narrowRange makes com.redhat.openshift.versions start at the release from which all later ones in it work.
// There is no fix if the user chose the targets, since the range then changes nothing, or if the newest release fails.
func narrowRange(p *pass, works func(target.Target) bool) fix {
	declared, err := target.ParseRange(cmp.Or(p.OpenShiftRange(), "v"+target.OpenShiftReleases()[0].Release()))
	if err != nil || declared.IsList() {
		return fix{}
	}
	releases := declared.Targets()
	first := len(releases)
	for len(p.settings.targets) == 0 && first > 0 && works(releases[first-1]) {
		first--
	}
	if first == 0 || first == len(releases) {
		return fix{}
	}
	narrowed := declared.From(releases[first])
	return fix{
		description: fmt.Sprintf("set %s to %s", bundle.OpenShiftVersionsKey, narrowed),
		edits:       edit.Set(p.Annotations.Key(bundle.OpenShiftVersionsKey), source.StringOf(narrowed)),
	}
}
