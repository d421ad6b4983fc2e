package namespace

import (
	"slices"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/target"
)

// Group is the operators that go into one namespace. It remembers its answers, since each operator asks the same questions.
type Group struct {
	Operators []*Operator
	// Loosest is the first operator to declare the loosest level that any enforces, or nil.
	Loosest *Operator

	first    map[Key]*Operator
	values   map[declaration]bool
	accords  map[target.Target]Accord
	refusals map[question][]*Operator
}

type declaration struct {
	Key
	value string
}

type question struct {
	policy api.LevelVersion
	target target.Target
}

// NewGroup takes the operators in the order of the inputs.
func NewGroup(operators []*Operator) *Group {
	g := &Group{
		Operators: operators, first: map[Key]*Operator{}, values: map[declaration]bool{},
		accords: map[target.Target]Accord{}, refusals: map[question][]*Operator{},
	}
	for _, o := range operators {
		for _, entry := range o.Template.Entries {
			if g.values[declaration{entry.Key, entry.Value}] = true; g.first[entry.Key] == nil {
				g.first[entry.Key] = o
			}
		}
		if policy, declared := o.Enforced(); declared && (g.Loosest == nil || podsecurity.IsStricter(g.declared().Level, policy.Level)) {
			g.Loosest = o
		}
	}
	return g
}

// SuggestedNames lists the names that operators suggest, in their order and each once.
func SuggestedNames(operators []*Operator) []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, o := range operators {
		if name := o.Name(); !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	return names
}

// declared is where the search for an Accord starts.
func (g *Group) declared() api.LevelVersion {
	if g.Loosest == nil {
		return podsecurity.Unpinned(api.LevelRestricted)
	}
	policy, _ := g.Loosest.Enforced()
	return policy
}

// Has reports whether any template has an entry.
func (g *Group) Has(key Key) bool { return g.first[key] != nil }

// Declares reports whether any template has the entry with that value.
func (g *Group) Declares(entry Entry) bool { return g.values[declaration{entry.Key, entry.Value}] }

// Conflict is an entry to which an earlier operator gives another value.
type Conflict struct {
	Entry
	Rival  *Operator
	Theirs Entry
}

// Conflicts compares an operator's entries with the first of each key. It leaves the enforced policy to Accord.
func (g *Group) Conflicts(o *Operator) []Conflict {
	var conflicts []Conflict
	for _, entry := range o.Template.Entries {
		rival := g.first[entry.Key]
		isEnforce := entry.Key == EnforceLevel || entry.Key == enforceVersion
		if theirs, _ := rival.Template.Lookup(entry.Key); theirs.Value != entry.Value && !isEnforce {
			conflicts = append(conflicts, Conflict{entry, rival, theirs})
		}
	}
	return conflicts
}

// Victim is the first operator but one that has a pod which a policy refuses, or nil.
func (g *Group) Victim(policy api.LevelVersion, t target.Target, except *Operator) *Operator {
	refused, known := g.refusals[question{policy, t}]
	if !known {
		refused = slices.DeleteFunc(slices.Clone(g.Operators), func(o *Operator) bool { return len(o.Pods(t).RefusedBy(policy)) == 0 })
		g.refusals[question{policy, t}] = refused
	}
	if i := slices.IndexFunc(refused, func(o *Operator) bool { return o != except }); i >= 0 {
		return refused[i]
	}
	return nil
}

// Accord is the strictest policy that is no stricter than any declared one, and admits every pod.
type Accord struct {
	api.LevelVersion
	// Forcer is the operator that keeps it from being stricter, or nil. ByPods means through its pods, not its template.
	Forcer *Operator
	ByPods bool
}

// AccordOn is the Accord for one target.
func (g *Group) AccordOn(t target.Target) Accord {
	if _, known := g.accords[t]; !known {
		g.accords[t] = g.accord([]target.Target{t})
	}
	return g.accords[t]
}

func (g *Group) accord(targets []target.Target) Accord {
	accord, versions := Accord{LevelVersion: g.declared(), Forcer: g.Loosest}, g.versions(targets)
	fails := func(o *Operator) bool {
		return slices.ContainsFunc(targets, func(t target.Target) bool { return !o.Pods(t).Pass(accord.LevelVersion) })
	}
	for _, accord.Level = range podsecurity.Levels[slices.Index(podsecurity.Levels, accord.Level):] {
		var blocker *Operator
		for _, accord.Version = range versions {
			i := slices.IndexFunc(g.Operators, fails)
			if i < 0 {
				return accord
			}
			blocker = g.Operators[i]
		}
		accord.Forcer, accord.ByPods = blocker, true
	}
	return accord // Not reached: the privileged level admits any pod.
}

// versions lists the pins to try: one that all share, and then each from the targets' newest down to the oldest declared.
// All are tried, since a newer policy is not always stricter.
func (g *Group) versions(targets []target.Target) []api.Version {
	shared := g.declared().Version
	oldest, isShared := shared, true
	for _, o := range g.Operators {
		if policy, declared := o.Enforced(); declared && policy.Version != shared {
			if isShared = false; policy.Older(oldest) {
				oldest = policy.Version
			}
		}
	}
	var versions []api.Version
	if isShared {
		if versions = append(versions, shared); shared.Latest() || len(g.Operators) == 1 {
			return versions
		}
	}
	newest := slices.MaxFunc(targets, func(a, b target.Target) int { return a.KubernetesMinor() - b.KubernetesMinor() }).KubernetesMinor()
	for minor := newest; minor >= min(oldest.Minor(), newest); minor-- {
		versions = append(versions, api.MajorMinorVersion(1, minor))
	}
	return versions
}
