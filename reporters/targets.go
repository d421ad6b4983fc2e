package reporters

import (
	"fmt"
	"strconv"
	"strings"
)

// A release is a target such as openshift:4.18+olmv1:1.7, in its parts.
type release struct {
	platform, major string
	minor           int
	suffix          string
}

func parseRelease(target string) (release, bool) {
	cluster, _, _ := strings.Cut(target, "+")
	platform, version, _ := strings.Cut(cluster, ":")
	major, minorText, _ := strings.Cut(version, ".")
	minor, err := strconv.Atoi(minorText)
	ok := err == nil && (platform == "openshift" || platform == "kubernetes")
	return release{platform, major, minor, target[len(cluster):]}, ok
}

// foldTargets lists targets, with each run of consecutive releases as a range: openshift:4.12-4.18.
func foldTargets(targets []string) string {
	type run struct{ index, firstMinor int }
	var names []string
	awaiting := map[release]run{} // By the release that would continue the run.
	for _, target := range targets {
		r, ok := parseRelease(target)
		if !ok {
			names = append(names, target)
			continue
		}
		current, continues := awaiting[r]
		if continues {
			names[current.index] = fmt.Sprintf("%s:%s.%d-%s.%d%s", r.platform, r.major, current.firstMinor, r.major, r.minor, r.suffix)
		} else {
			current = run{len(names), r.minor}
			names = append(names, target)
		}
		delete(awaiting, r)
		r.minor++
		awaiting[r] = current
	}
	return strings.Join(names, ", ")
}
