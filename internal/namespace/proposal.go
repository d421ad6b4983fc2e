package namespace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/target"
)

// Request asks for the one Namespace that serves some bundles.
type Request struct {
	Bundles []*bundle.Bundle
	// Targets is empty if the bundles' own claims decide.
	Targets []target.Target
	// Name, Previous and Export are optional.
	Name     string
	Previous []*bundle.Bundle
	Export   *Export
}

// Fault is an error in the bundles, as opposed to one in the request.
type Fault struct{ error }

// Proposal is a Namespace, and what its reader should know about it.
type Proposal struct {
	Name    string
	Notices []string

	entries  map[Key]string
	group    *Group
	previous []*Operator
	live     *Live
}

// Propose merges the bundles' templates, at the level that all their pods need.
func Propose(r Request) (*Proposal, error) {
	if r.Name != "" && !IsName(r.Name) {
		return nil, fmt.Errorf("--name %q is no name for a namespace, which is %s", r.Name, NameRule)
	}
	for _, b := range slices.Concat(r.Bundles, r.Previous) {
		if err := checkReadable(b); err != nil {
			return nil, err
		}
	}
	targets := r.targets()
	p := &Proposal{entries: map[Key]string{}, previous: operatorsOf(r.Previous, targets)}
	operators := operatorsOf(r.Bundles, targets)
	for _, o := range operators {
		if r.Name != "" && o.lacksOnlyName() {
			o.Template = o.Meant
		}
		if err := o.checkTemplate(); err != nil {
			return nil, err
		}
	}
	p.group = NewGroup(operators)
	if err := cmp.Or(p.mergeTemplates(), p.chooseName(r)); err != nil {
		return nil, err
	}
	p.chooseLevel(targets)
	return p, nil
}

// targets are those with Pod Security admission. If there is none, the labels are for the cluster's future.
func (r Request) targets() []target.Target {
	targets := slices.Clone(r.Targets)
	for i := 0; len(r.Targets) == 0 && i < len(r.Bundles); i++ {
		for _, choice := range r.Bundles[i].DefaultTargets() {
			if !slices.Contains(targets, choice.Target) {
				targets = append(targets, choice.Target)
			}
		}
	}
	if targets = slices.DeleteFunc(targets, target.PodSecurity.Off); len(targets) == 0 {
		return target.TargetsOf(target.Defaults(target.Range{}, 0)[:1])
	}
	return targets
}

func operatorsOf(bundles []*bundle.Bundle, targets []target.Target) []*Operator {
	operators := make([]*Operator, len(bundles))
	for i, b := range bundles {
		operators[i] = NewOperator(b, targets, func(t target.Target) *install.Plan { return install.New(b.CSV, install.GenerationOf(t)) })
	}
	return operators
}

func checkReadable(b *bundle.Bundle) error {
	switch {
	case b.Form == bundle.Listing:
		return fmt.Errorf("%s: the catalog entry holds nothing of the CSV; --pull fetches its bundle image", b.Input)
	case b.CSV == nil:
		return Fault{fmt.Errorf("%s has no ClusterServiceVersion that can be read; olmlint check says why", b.Input)}
	}
	return nil
}

func (o *Operator) checkTemplate() error {
	if o.IsBroken() {
		return Fault{o.Defects[0].At.Errorf("the namespace template %s", o.Defects[0].Reason)}
	}
	if mislabels := o.Template.Mislabels(); len(mislabels) > 0 {
		return Fault{mislabels[0].At.Errorf("the namespace template %s", mislabels[0].Reason())}
	}
	return nil
}

func (p *Proposal) notice(format string, args ...any) {
	p.Notices = append(p.Notices, fmt.Sprintf(format, args...))
}

func (p *Proposal) mergeTemplates() error {
	for _, o := range p.group.Operators {
		for _, entry := range o.Template.Entries {
			if _, isSet := p.entries[entry.Key]; !isSet {
				p.entries[entry.Key] = entry.Value
			}
		}
		for _, c := range p.group.Conflicts(o) {
			if c.Section != Label || !IsPodSecurityLabel(c.Name) {
				return Fault{c.At.Errorf("%s sets %s to %q, but %s sets it to %q; they cannot share a namespace", o, c.Key, c.Value, c.Rival, c.Theirs.Value)}
			}
			p.entries[c.Key] = reconcile(p.entries[c.Key], c.Value)
		}
	}
	return nil
}

// reconcile takes the looser of two warn or audit levels, or the newer of two of their versions.
func reconcile(a, b string) string {
	if first, err := api.ParseVersion(a); err == nil {
		if second, _ := api.ParseVersion(b); first.Older(second) {
			return b
		}
	} else if podsecurity.IsStricter(api.Level(a), api.Level(b)) {
		return b
	}
	return a
}

// chooseName prefers the namespace that exists, since an upgrade leaves an operator where it is.
func (p *Proposal) chooseName(r Request) error {
	suggested, earlier := SuggestedNames(p.group.Operators), SuggestedNames(p.previous)
	switch only := p.group.Operators[0]; {
	case r.Export != nil:
		return p.chooseLive(r, slices.Concat(earlier, suggested))
	case r.Name != "":
		p.Name = r.Name
	case len(earlier) == 1 && !slices.Equal(earlier, suggested):
		p.Name = earlier[0]
		p.notice("keeping the name %q of the previous version, since an upgrade does not move an operator; --name sets another", p.Name)
	case len(suggested) == 1:
		p.Name = suggested[0]
	case len(suggested) > 1:
		return Fault{fmt.Errorf("the operators suggest different namespaces (%s); choose one with --name", strings.Join(suggested, ", "))}
	case len(p.group.Operators) == 1 && only.DefaultName() != "":
		p.Name = only.DefaultName()
		p.notice("%s suggests no namespace, so the name is %q; --name sets another", only, p.Name)
	default:
		return errors.New("no namespace is suggested; give it a name with --name")
	}
	return nil
}

func (p *Proposal) chooseLive(r Request, names []string) (err error) {
	if r.Name != "" {
		names = []string{r.Name}
	}
	if p.live, err = r.Export.Choose(names...); err != nil {
		return err
	}
	if p.Name = p.live.Name; r.Name != "" && r.Name != p.Name {
		return fmt.Errorf("--name is %q, but --live holds the namespace %q", r.Name, p.Name)
	}
	return nil
}

func (p *Proposal) chooseLevel(targets []target.Target) {
	g, accord := p.group, p.group.accord(targets)
	isDerived := false
	for _, o := range g.Operators {
		switch _, declared := o.Enforced(); {
		case declared:
		case !o.ShowsPods():
			p.notice("%s declares no Pod Security level, and its catalog entry has no Deployments to derive one from; --pull fetches them", o)
			if g.Loosest == nil && accord.Level != api.LevelPrivileged {
				return
			}
		case !o.Template.Exists():
			isDerived = true
			p.notice("%s has no namespace template, so the level is derived from its pods; pods that it creates later may need more", o)
		}
	}
	// An author who wrote a template without a level may have operands that a derived one would lock out.
	if g.Loosest == nil && !isDerived && accord.Level != api.LevelPrivileged {
		return
	}
	p.entries[EnforceLevel] = string(accord.Level)
	if g.Loosest != nil && g.Has(enforceVersion) {
		p.entries[enforceVersion] = accord.Version.String()
	}
	if accord.ByPods {
		p.notice("the level is %s, which the pods of %s need", accord.Level, accord.Forcer)
	} else if accord.Forcer != nil && len(g.Operators) > 1 {
		p.notice("the level is %s, which %s declares", accord.Level, accord.Forcer)
	}
}
