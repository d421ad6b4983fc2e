//go:build conformance

package conformance

import (
	"regexp"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// agreement holds predictions against the server's verdicts. A false refusal always fails the test.
// A missed one fails it unless each of the server's reasons is a known gap.
type agreement struct {
	t                         *testing.T
	gaps                      []*regexp.Regexp
	accepted, refused, missed int
}

// newAgreement also fails the test if its inputs never reached one of the two verdicts.
func newAgreement(t *testing.T, gaps ...string) *agreement {
	a := newOneSidedAgreement(t, gaps...)
	t.Cleanup(func() {
		if a.refused == 0 {
			t.Error("the inputs must include refused ones")
		}
	})
	return a
}

// newOneSidedAgreement is for real inputs, which may all be sound.
func newOneSidedAgreement(t *testing.T, gaps ...string) *agreement {
	a := &agreement{t: t}
	for _, gap := range gaps {
		a.gaps = append(a.gaps, regexp.MustCompile(gap))
	}
	t.Cleanup(func() {
		t.Logf("both accept %d, both refuse %d, known gaps %d", a.accepted, a.refused, a.missed)
		if a.accepted == 0 {
			t.Error("the inputs must include accepted ones")
		}
	})
	return a
}

// check says whether both sides accepted the objects.
func (a *agreement) check(predicted field.ErrorList, actual refusal, objects ...object) bool {
	a.t.Helper()
	switch unexplained := slices.DeleteFunc(slices.Clone(actual), a.isGap); {
	case len(predicted) == 0 && len(actual) == 0:
		a.accepted++
		return true
	case len(actual) == 0:
		a.t.Errorf("false refusal: %v\n%s", predicted.ToAggregate(), encode(a.t, objects))
	case len(predicted) > 0:
		a.refused++
	case len(unexplained) > 0:
		a.t.Errorf("missed refusal: %s\n%s", unexplained, encode(a.t, objects))
	default:
		a.missed++
	}
	return false
}

func (a *agreement) isGap(reason string) bool {
	return slices.ContainsFunc(a.gaps, func(gap *regexp.Regexp) bool { return gap.MatchString(reason) })
}
