package checks

import (
	"fmt"
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// narrowRange makes com.redhat.openshift.versions start at the release from which all later ones in it work.
// There is no fix if the user chose the targets, since the range then changes nothing, or if the newest release fails.
func narrowRange(p *pass, works func(target.Target) bool) fix {
	written := p.OpenShiftRange()
	releases, open := target.OpenShiftReleases(), true
	if written != "" {
		declared, err := target.ParseRange(written)
		if err != nil || declared.IsList() {
			return fix{}
		}
		releases, open = declared.Targets(), declared.IsOpen()
	}
	first := len(releases)
	for len(p.settings.targets) == 0 && first > 0 && works(releases[first-1]) {
		first--
	}
	if first == 0 || first == len(releases) {
		return fix{}
	}
	narrowed := target.RangeOf(releases[first], releases[len(releases)-1], open)
	if _, end, closed := strings.Cut(written, "-"); closed && first < len(releases)-1 {
		narrowed = target.RangeOf(releases[first], releases[first], true) + "-" + strings.TrimSpace(end) // It may lie past the known releases.
	}
	return fix{
		description: fmt.Sprintf("set %s to %s", bundle.OpenShiftVersionsKey, narrowed),
		edits:       edit.Set(p.Annotations.Key(bundle.OpenShiftVersionsKey), source.StringOf(narrowed)),
	}
}
