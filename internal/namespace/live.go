package namespace

import (
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/scc"
	"github.com/olmlint/olmlint/internal/source"
)

// Live is a namespace as it is on a cluster. It does not change once it is read.
type Live struct {
	Object
	managers map[Key][]string
}

func newLive(at source.Place) *Live {
	l := &Live{readObject(at), map[Key][]string{}}
	for managed := range at.Key("metadata").Key("managedFields").Items() {
		for _, section := range []Section{Label, Annotation} {
			for field := range managed.Key("fieldsV1").Key("f:metadata").Key("f:" + string(section) + "s").Entries() {
				key := Key{section, strings.TrimPrefix(field.Name, "f:")}
				l.managers[key] = append(l.managers[key], managed.Key("manager").Text())
			}
		}
	}
	return l
}

// Managers names the programs that last wrote an entry, if the export has managedFields. They do not tell who ran them, or why.
func (l *Live) Managers(key Key) []string { return l.managers[key] }

func (l *Live) isManagedBy(key Key, programs ...string) bool {
	return slices.ContainsFunc(l.managers[key], func(manager string) bool { return slices.Contains(programs, manager) })
}

// IsSynchronised reports whether OpenShift's label synchroniser owns an entry.
func (l *Live) IsSynchronised(key Key) bool {
	return l.isManagedBy(key, "pod-security-admission-label-synchronization-controller", "cluster-policy-controller")
}

// IsOpenShift reports whether the export evidently comes from OpenShift, which allots ids to every namespace.
func (l *Live) IsOpenShift() bool { return l.Site().HasAllotment() || l.IsSynchronised(EnforceLevel) }

// BelongsToPlatform reports whether the cluster or OLM wrote an entry, and would miss it or write it again.
func (l *Live) BelongsToPlatform(key Key) bool {
	isOLMSwitch := key == Key{Label, SyncLabel} && l.Label(SyncLabel) == "true" && strings.HasPrefix(l.Name, "openshift-")
	return key.isPlatformKey() || isOLMSwitch || key == RunLevel && IsPlatformName(l.Name) ||
		l.IsSynchronised(key) || l.isManagedBy(key, "cluster-version-operator", "olm")
}

func (k Key) isPlatformKey() bool {
	return strings.HasPrefix(k.Name, "olm.operatorgroup.uid/") || strings.HasPrefix(k.Name, scc.AllotmentPrefix)
}

// Leftover is an entry of a live namespace that no template asks for any more.
type Leftover struct {
	Entry
	// Origin is the same entry in an earlier template. It is missing for a run level that none explains.
	Origin source.Place
	// ByHand marks such a run level as an administrator's, which is worth a word but not ours to remove.
	ByHand bool
}

// Leftovers lists the entries that still have an earlier template's value, and a run level, unless they are wanted.
// Any other entry may be an administrator's.
func (l *Live) Leftovers(earlier []*Operator, isWanted func(Key) bool) []Leftover {
	var leftovers []Leftover
	for _, entry := range l.Entries {
		if isWanted(entry.Key) || l.BelongsToPlatform(entry.Key) {
			continue
		}
		leftover := Leftover{Entry: entry}
		for _, old := range earlier {
			if origin, found := old.Template.Lookup(entry.Key); found && origin.Value == entry.Value {
				leftover.Origin = origin.At
			}
		}
		if leftover.Origin.Exists() {
			leftovers = append(leftovers, leftover)
		} else if entry.BypassesSCCs() {
			leftover.ByHand = l.isManagedBy(RunLevel, "kubectl-label", "kubectl-edit", "kubectl-patch")
			leftovers = append(leftovers, leftover)
		}
	}
	return leftovers
}

// Dropped lists the entries of an earlier template that are no longer wanted, but for those that the platform takes over.
func (o Object) Dropped(isWanted func(Key) bool) []Entry {
	return slices.DeleteFunc(slices.Clone(o.Entries), func(e Entry) bool { return isWanted(e.Key) || e.isPlatformKey() })
}
