package target

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads targets as --target takes them. Ranges are expanded, and repeats dropped.
func Parse(specs ...string) ([]Target, error) {
	var all []Target
	for _, spec := range specs {
		targets, err := parse(strings.ToLower(strings.TrimSpace(spec)))
		if err != nil {
			return nil, fmt.Errorf("target %q: %w", spec, err)
		}
		for _, t := range targets {
			if !slices.Contains(all, t) {
				all = append(all, t)
			}
		}
	}
	return all, nil
}

var errForm = errors.New("write it as openshift:4.16, openshift:4.12-4.18, kubernetes:1.34, olm:0.16.1, olmv1 or kubernetes:1.34+olmv1:1.6")

func parse(spec string) ([]Target, error) {
	if strings.HasPrefix(spec, "olm") {
		olm, err := parseOLM(spec)
		return []Target{olm.alone()}, err
	}
	cluster, suffix, hasOLM := strings.Cut(spec, "+")
	targets, err := parseCluster(cluster)
	if err != nil || !hasOLM {
		return targets, err
	}
	olm, err := parseOLM(suffix)
	for i := 0; i < len(targets) && err == nil; i++ {
		targets[i], err = olm.on(targets[i])
	}
	return targets, err
}

func parseCluster(spec string) ([]Target, error) {
	platform, releases, _ := strings.Cut(spec, ":")
	first, last, isRange := strings.Cut(releases, "-")
	if !isRange {
		last = first
	}
	from, fromOK := parseVersion(first, false)
	to, toOK := parseVersion(last, false)
	list, known := map[string]func(period) []Target{"openshift": openShiftIn, "kubernetes": kubernetesIn}[platform]
	switch {
	case !known || !fromOK || !toOK:
		return nil, errForm
	case from > to:
		return nil, errors.New("the range must start with the older release")
	}
	for _, end := range []version{from, to} {
		if len(list(period{end, end + 1})) == 0 {
			all := list(always)
			return nil, fmt.Errorf("%s is no known release; they run from %s to %s", end, all[0], all[len(all)-1])
		}
	}
	return list(period{from, to + 1}), nil
}

// parseVersion reads X.Y or vX.Y, and X.Y.Z too if withPatch is set.
func parseVersion(text string, withPatch bool) (version, bool) {
	parts := strings.Split(strings.TrimPrefix(text, "v"), ".")
	if len(parts) != 2 && (len(parts) != 3 || !withPatch) {
		return 0, false
	}
	var numbers [3]int
	for i, part := range parts {
		number, err := strconv.Atoi(part)
		if err != nil || number < 0 || number > 99 || part != strconv.Itoa(number) {
			return 0, false
		}
		numbers[i] = number
	}
	return v(numbers[0], numbers[1], numbers[2]), true
}

// olmChoice is the OLM part of a target.
type olmChoice struct {
	name string
	v1   bool
	// version is zero for the OLMv1 that comes with the cluster, or else the newest.
	version version
}

func parseOLM(spec string) (olmChoice, error) {
	flavour, number, pinned := strings.Cut(spec, ":")
	choice := olmChoice{name: strings.Replace(spec, ":v", ":", 1), v1: flavour == "olmv1"}
	if choice.v1 && !pinned {
		return choice, nil
	}
	oldest, newest := oldestOLM, newestOLM
	if choice.v1 {
		oldest, newest = oldestOLMv1, newestOLMv1
	}
	var ok bool
	switch choice.version, ok = parseVersion(number, true); {
	case !ok, !choice.v1 && flavour != "olm":
		return choice, errForm
	case choice.version < oldest, choice.version >= newest+v(0, 1, 0):
		return choice, fmt.Errorf("%s is no known version of %s; they run from %s to %s", number, flavour, oldest, newest)
	}
	return choice, nil
}

// alone is the OLM on plain Kubernetes of its time.
func (c olmChoice) alone() Target {
	t := Target{name: c.name, olm: c.version, v1: c.v1}
	if c.version == 0 {
		t.olm = newestOLMv1
	}
	if t.kubernetes = kubernetesOfItsTime(t.olm, classicContemporaries); c.v1 {
		t.kubernetes = kubernetesOfItsTime(t.olm, v1Contemporaries)
	}
	return t
}

func (c olmChoice) on(t Target) (Target, error) {
	t.name, t.v1, t.olm = t.name+"+"+c.name, c.v1, c.alone().olm
	if t.builtIn = t.builtIn && c.version == 0; !t.builtIn {
		return t, nil
	}
	i := slices.IndexFunc(openShiftReleases, func(r openShiftRelease) bool { return r.openShift == t.openShift })
	if t.olm = openShiftReleases[i].olmV1; t.olm == 0 {
		return t, fmt.Errorf("OpenShift %s does not ship OLMv1", t.openShift)
	}
	return t, nil
}

// Span names a run of neighbouring targets as Parse takes it, such as openshift:4.18-4.20+olmv1.
func Span(first, last Target) string {
	if first == last {
		return first.name
	}
	cluster, _, _ := strings.Cut(first.name, "+")
	_, end, _ := strings.Cut(last.name, ":")
	return cluster + "-" + end
}

// SplitIntoLineups cuts a list of targets into the runs that Span can name.
func SplitIntoLineups(targets []Target) [][]Target {
	var lineups [][]Target
	for _, t := range targets {
		if last := len(lineups) - 1; last >= 0 {
			if run, _ := Parse(Span(lineups[last][0], t)); slices.Equal(run, append(slices.Clone(lineups[last]), t)) {
				lineups[last] = run
				continue
			}
		}
		lineups = append(lineups, []Target{t})
	}
	return lineups
}
