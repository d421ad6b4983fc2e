package bundle

import (
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// OpenShiftRange is com.redhat.openshift.versions as it is written, so 4.20 without quotes is still 4.20. It may be empty.
func (b *Bundle) OpenShiftRange() string {
	at := b.Annotations.Key(OpenShiftVersionsKey)
	if at.Kind() == source.Number {
		return at.Written().Text()
	}
	return at.Text()
}

// MinKubeVersion reads spec.minKubeVersion as OLM does, which allows a leading v.
func (b *Bundle) MinKubeVersion() (version semver.Version, ok bool) {
	if b.CSV == nil {
		return version, false
	}
	version, err := semver.Parse(strings.TrimPrefix(b.CSV.Spec.MinKubeVersion, "v"))
	return version, err == nil
}

// DefaultTargets are the targets that follow from the bundle's own claims.
func (b *Bundle) DefaultTargets() []target.Choice {
	declared, _ := target.ParseRange(b.OpenShiftRange()) // A range that is wrong counts as none; a rule reports it.
	minimum, _ := b.MinKubeVersion()
	return target.Defaults(declared, int(minimum.Minor))
}
