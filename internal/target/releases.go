package target

import "slices"

var (
	oldestKubernetes, newestKubernetes = v(1, 13, 0), v(1, 37, 0)
	oldestOLM, newestOLM               = v(0, 10, 0), v(0, 46, 0)
	oldestOLMv1, newestOLMv1           = v(1, 0, 0), v(1, 11, 0)
	// newestOpenShift is the newest release that is out. Later rows count only when they are asked for.
	newestOpenShift = v(4, 22, 0)
)

type openShiftRelease struct {
	openShift, kubernetes version
	// olmV1 is the operator-controller that the release ships, or zero.
	olmV1 version
}

var openShiftReleases = []openShiftRelease{
	{v(4, 1, 0), v(1, 13, 0), 0},
	{v(4, 2, 0), v(1, 14, 0), 0},
	{v(4, 3, 0), v(1, 16, 0), 0},
	{v(4, 4, 0), v(1, 17, 0), 0},
	{v(4, 5, 0), v(1, 18, 0), 0},
	{v(4, 6, 0), v(1, 19, 0), 0},
	{v(4, 7, 0), v(1, 20, 0), 0},
	{v(4, 8, 0), v(1, 21, 0), 0},
	{v(4, 9, 0), v(1, 22, 0), 0},
	{v(4, 10, 0), v(1, 23, 0), 0},
	{v(4, 11, 0), v(1, 24, 0), 0},
	{v(4, 12, 0), v(1, 25, 0), 0},
	{v(4, 13, 0), v(1, 26, 0), 0},
	{v(4, 14, 0), v(1, 27, 0), 0},
	{v(4, 15, 0), v(1, 28, 0), 0},
	{v(4, 16, 0), v(1, 29, 0), 0},
	{v(4, 17, 0), v(1, 30, 0), 0},
	{v(4, 18, 0), v(1, 31, 0), v(1, 1, 0)},
	{v(4, 19, 0), v(1, 32, 0), v(1, 2, 0)},
	{v(4, 20, 0), v(1, 33, 0), v(1, 5, 0)},
	{v(4, 21, 0), v(1, 34, 0), v(1, 7, 0)},
	{v(4, 22, 0), v(1, 35, 0), v(1, 9, 0)},
	{v(4, 23, 0), v(1, 36, 0), v(1, 10, 0)},
	{v(5, 0, 0), v(1, 36, 0), v(1, 10, 0)},
}

// contemporary pairs the first OLM version of a run with the Kubernetes that it was built against.
type contemporary struct{ olm, kubernetes version }

var classicContemporaries = []contemporary{
	{v(0, 10, 0), v(1, 14, 0)}, {v(0, 13, 0), v(1, 16, 0)}, {v(0, 14, 0), v(1, 17, 0)}, {v(0, 15, 0), v(1, 18, 0)},
	{v(0, 16, 0), v(1, 19, 0)}, {v(0, 18, 0), v(1, 21, 0)}, {v(0, 19, 0), v(1, 22, 0)}, {v(0, 20, 0), v(1, 23, 0)},
	{v(0, 22, 0), v(1, 24, 0)}, {v(0, 23, 0), v(1, 26, 0)}, {v(0, 25, 0), v(1, 27, 0)}, {v(0, 26, 0), v(1, 28, 0)},
	{v(0, 27, 0), v(1, 29, 0)}, {v(0, 28, 0), v(1, 30, 0)}, {v(0, 29, 0), v(1, 31, 0)}, {v(0, 31, 0), v(1, 32, 0)},
	{v(0, 32, 0), v(1, 33, 0)}, {v(0, 35, 0), v(1, 34, 0)}, {v(0, 39, 0), v(1, 35, 0)}, {v(0, 43, 0), v(1, 36, 0)},
}

var v1Contemporaries = []contemporary{
	{v(1, 0, 0), v(1, 31, 0)}, {v(1, 1, 0), v(1, 32, 0)}, {v(1, 3, 0), v(1, 33, 0)},
	{v(1, 6, 0), v(1, 34, 0)}, {v(1, 8, 0), v(1, 35, 0)}, {v(1, 10, 0), v(1, 36, 0)},
}

func kubernetesOfItsTime(olm version, table []contemporary) version {
	for _, row := range slices.Backward(table) {
		if row.olm <= olm {
			return row.kubernetes
		}
	}
	return table[0].kubernetes
}

func (r openShiftRelease) target() Target {
	return Target{name: "openshift:" + r.openShift.String(), openShift: r.openShift, kubernetes: r.kubernetes, builtIn: true}
}

// kubernetesTarget has today's classic OLM, as that is what a cluster's owner would install.
func kubernetesTarget(release version) Target {
	return Target{name: "kubernetes:" + release.String(), kubernetes: release, olm: newestOLM}
}

// OpenShiftReleases lists each release that is out, with its classic OLM, oldest first.
func OpenShiftReleases() []Target { return openShiftIn(always.through(newestOpenShift)) }

func (p period) through(last version) period { return period{p.from, last + 1} }

func openShiftIn(p period) []Target {
	var targets []Target
	for _, release := range openShiftReleases {
		if p.holds(release.openShift) {
			targets = append(targets, release.target())
		}
	}
	return targets
}

func kubernetesIn(p period) []Target {
	var targets []Target
	for release := oldestKubernetes; release <= newestKubernetes; release += v(0, 1, 0) {
		if p.holds(release) {
			targets = append(targets, kubernetesTarget(release))
		}
	}
	return targets
}

// Lineups lists what a support matrix covers, each line-up oldest first:
// OpenShift, Kubernetes since it has had v1 CRDs, OpenShift with its own OLMv1, and upstream's newest OLMv1.
func Lineups() [][]Target {
	var withV1 []Target
	for _, t := range OpenShiftReleases() {
		if t, err := (olmChoice{name: "olmv1", v1: true}).on(t); err == nil {
			withV1 = append(withV1, t)
		}
	}
	upstreamV1 := olmChoice{name: "olmv1", v1: true}.alone()
	return [][]Target{OpenShiftReleases(), kubernetesIn(since(1, 16, 0)), withV1, {upstreamV1}}
}
