package target

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// Range is a value of com.redhat.openshift.versions: the OpenShift releases whose catalogs get the bundle.
type Range struct {
	periods []period
}

// ParseRange reads v4.12 (and later), =v4.12 (only), v4.12-v4.15, and the comma lists of old.
func ParseRange(text string) (Range, error) {
	text = strings.TrimSpace(text)
	exact, isExact := strings.CutPrefix(text, "=")
	separator := ","
	if !strings.Contains(text, ",") {
		separator = "-"
	}
	var releases []version
	for part := range strings.SplitSeq(exact, separator) {
		release, ok := parseVersion(strings.TrimSpace(part), false)
		if !ok || release < openShiftReleases[0].openShift {
			return Range{}, errors.New("each release must be written like v4.12")
		}
		releases = append(releases, release)
	}
	first, last := releases[0], releases[len(releases)-1]
	switch {
	case isExact && len(releases) > 1:
		return Range{}, errors.New("= takes a single release")
	case isExact:
		return Range{[]period{{first, first + 1}}}, nil
	case len(releases) == 1:
		return Range{[]period{{first, endless}}}, nil
	case separator == ",":
		return listedRange(releases), nil
	case len(releases) > 2:
		return Range{}, errors.New("a range has two ends")
	case first > last:
		return Range{}, errors.New("a range must start with the older release")
	}
	return Range{[]period{{first, last + 1}}}, nil
}

func listedRange(releases []version) Range {
	slices.Sort(releases)
	if slices.Equal(releases, []version{v(4, 5, 0), v(4, 6, 0)}) { // The one list with a defined meaning.
		return Range{[]period{since(4, 5, 0)}}
	}
	var listed Range
	for _, release := range releases {
		listed.periods = append(listed.periods, period{release, release + 1})
	}
	return listed
}

// IsList reports whether the range is a comma list whose meaning is not defined.
func (r Range) IsList() bool { return len(r.periods) > 1 }

func (r Range) holds(release version) bool {
	return slices.ContainsFunc(r.periods, func(p period) bool { return p.holds(release) })
}

// Targets lists the releases in the range that are out, or the coming ones if it has no others.
func (r Range) Targets() []Target {
	outside := func(t Target) bool { return !r.holds(t.openShift) }
	if released := slices.DeleteFunc(OpenShiftReleases(), outside); len(released) > 0 {
		return released
	}
	return slices.DeleteFunc(openShiftIn(always), outside)
}

// RangeOf writes a run of neighbouring releases as a value of com.redhat.openshift.versions.
// An open range stays open for the releases to come.
func RangeOf(first, last Target, open bool) string {
	switch {
	case open:
		return "v" + first.Release()
	case first == last:
		return "=v" + first.Release()
	}
	return "v" + first.Release() + "-v" + last.Release()
}

// WidestRange is the value of com.redhat.openshift.versions for the releases that work: the run that reaches
// the newest release if there is one, else the longest run. It is empty if none works.
func WidestRange(works func(Target) bool) string {
	releases := OpenShiftReleases()
	var longest []Target
	start := 0
	for i, release := range releases {
		if !works(release) {
			start = i + 1
		} else if run := releases[start : i+1]; len(run) >= len(longest) {
			longest = run
		}
	}
	switch {
	case start < len(releases):
		return RangeOf(releases[start], releases[len(releases)-1], true)
	case len(longest) > 0:
		return RangeOf(longest[0], longest[len(longest)-1], false)
	}
	return ""
}

// From writes what is left of the range from one of its releases on.
func (r Range) From(first Target) string {
	switch last := r.periods[len(r.periods)-1].before - 1; {
	case r.IsOpen():
		return "v" + first.Release()
	case last == first.openShift:
		return "=v" + first.Release()
	default:
		return "v" + first.Release() + "-v" + last.String()
	}
}

// IsOpen reports whether the range has no end.
func (r Range) IsOpen() bool { return r.holds(endless - 1) }

// CompareRelease orders the target's OpenShift release against X.Y. 4.23 and 5.0 count as one release,
// and plain Kubernetes comes before all.
func (t Target) CompareRelease(major, minor int) int {
	return cmp.Compare(sameRelease(t.openShift), sameRelease(v(major, minor, 0)))
}

func sameRelease(release version) version {
	if release == v(5, 0, 0) {
		return v(4, 23, 0)
	}
	return release
}
