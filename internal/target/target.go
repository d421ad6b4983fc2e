// Package target holds all that olmlint knows about versions: which clusters exist, and what each one does.
// A new release is a new row in releases.go; a change in behaviour is a row in features.go.
package target

import "fmt"

// Target is one kind of cluster. Targets can be compared, and used as map keys.
type Target struct {
	name       string
	kubernetes version
	// openShift is zero for plain Kubernetes.
	openShift version
	// olm is the version of classic OLM, or of operator-controller if v1 is set. It is zero for OpenShift's own classic OLM.
	olm version
	v1  bool
	// builtIn is set if OLM is the one that the OpenShift release ships.
	builtIn bool
}

// String is the target as --target takes it.
func (t Target) String() string { return t.name }

// KubernetesMinor is the N of Kubernetes 1.N.
func (t Target) KubernetesMinor() int { return t.kubernetes.minor() }

// Release is the OpenShift release, such as 4.16, or empty.
func (t Target) Release() string {
	if t.openShift == 0 {
		return ""
	}
	return t.openShift.String()
}

// version orders releases: 4.16 is 4_16_00, and 0.16.1 is 16_01.
type version int

func v(major, minor, patch int) version { return version(major*10000 + minor*100 + patch) }

func (v version) minor() int { return int(v) / 100 % 100 }

func (v version) String() string { return fmt.Sprintf("%d.%d", v/10000, v.minor()) }

// period holds the versions from one up to, but not including, another. The zero period holds none.
type period struct{ from, before version }

const endless = version(1 << 30)

var always = period{1, endless}

func since(major, minor, patch int) period { return period{v(major, minor, patch), endless} }

func before(major, minor, patch int) period { return period{1, v(major, minor, patch)} }

func (p period) until(major, minor, patch int) period { return period{p.from, v(major, minor, patch)} }

func (p period) holds(v version) bool { return p.from <= v && v < p.before }

// support says where something holds. One column that matches is enough.
type support struct {
	// kubernetes covers OpenShift too.
	kubernetes, openShift period
	// olm is upstream's classic OLM, and builtIn the one in an OpenShift release.
	olm, builtIn period
	// olmV1 is operator-controller. builtInV1 replaces it for OpenShift's own, where the two differ.
	olmV1, builtInV1 period
}

func (s support) holds(t Target) bool {
	switch {
	case s.kubernetes.holds(t.kubernetes), s.openShift.holds(t.openShift):
		return true
	case t.v1 && t.builtIn && s.builtInV1 != period{}:
		return s.builtInV1.holds(t.openShift)
	case t.v1:
		return s.olmV1.holds(t.olm)
	case t.builtIn:
		return s.builtIn.holds(t.openShift)
	}
	return s.olm.holds(t.olm)
}
