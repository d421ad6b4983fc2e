package scc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/target"
)

const (
	// RunLevelLabel takes a namespace out of SCC admission if it is 0 or 1.
	RunLevelLabel = "openshift.io/run-level"
	// AllotmentPrefix starts the annotations in which a namespace has its ids and its SELinux level.
	AllotmentPrefix = "openshift.io/sa.scc."
)

// Site is the namespace in which pods are created.
type Site struct {
	Name                string
	Labels, Annotations map[string]string
}

// IsBypassLevel reports whether a value of RunLevelLabel has any effect.
func IsBypassLevel(value string) bool { return value == "0" || value == "1" }

func (s Site) appliesSCCs(t target.Target) bool {
	bypassed := []string{"default", "kube-system", "kube-public", "openshift", "openshift-infra", "openshift-node"}
	return t.Has(target.OpenShift) && !IsBypassLevel(s.Labels[RunLevelLabel]) && !slices.Contains(bypassed, s.Name)
}

// HasAllotment reports whether the namespace states its ids or its SELinux level.
func (s Site) HasAllotment() bool {
	return cmp.Or(s.allotment("uid-range"), s.allotment("supplemental-groups"), s.allotment("mcs")) != ""
}

func (s Site) allotment(name string) string { return s.Annotations[AllotmentPrefix+name] }

// idRange holds both of its ends.
type idRange struct{ first, last int64 }

func (r idRange) holds(id *int64) bool { return id == nil || r.first <= *id && *id <= r.last }

func (s Site) users(how strategy) idRange { return how.within(s.allotment("uid-range")) }

func (s Site) groups(how strategy) idRange {
	return how.within(cmp.Or(s.allotment("supplemental-groups"), s.allotment("uid-range")))
}

func (how strategy) within(allotment string) idRange {
	switch how {
	case nonRoot:
		return idRange{1, math.MaxInt64}
	case mapped:
		return idRange{0, 65534}
	case mappedFrom1000:
		return idRange{1000, 65534}
	case allotted:
		return parseBlock(allotment)
	}
	return idRange{math.MinInt64, math.MaxInt64}
}

// parseBlock reads START/SIZE or FIRST-LAST. Where it cannot be sure of the block, it allows every id that the block could hold.
func parseBlock(text string) idRange {
	if text == "" {
		return idRange{1_000_000_000, 1_999_999_999}
	}
	var first, second int64
	var separator rune
	switch _, err := fmt.Sscanf(text, "%d%c%d", &first, &separator, &second); {
	case err != nil || strings.Contains(text, ","):
		return idRange{1, math.MaxInt64}
	case separator == '/':
		return idRange{first, first + second - 1}
	}
	return idRange{first, second}
}
