package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/target"
)

// pass is one run of one rule on one bundle.
type pass struct {
	*subject
	company
	// previous is the version being upgraded from, for an onUpgrade rule.
	previous *subject
	// predecessors are all the versions being upgraded from, for a rule of another occasion that can use them.
	predecessors []*subject
	// targets are those that the rule looks at.
	targets []target.Choice

	rule *rule
	// scope holds the targets to which a report applies.
	scope  []target.Choice
	faults *faultList
}

// report records a finding on the current target in checkOn, and on all targets in check.
func (p *pass) report(f finding) {
	f.severity = cmp.Or(f.severity, p.rule.severity)
	if f.at.File == nil {
		f.at = p.Home
	}
	for _, choice := range p.scope {
		if f.on == nil || f.on(choice.Target) {
			p.faults.add(p.rule, f, choice)
		}
	}
}

// eachPlan runs a check once for each distinct plan; its reports apply to the targets that share the plan.
func (p *pass) eachPlan(check func(*install.Plan)) {
	all := p.scope
	for rest := slices.Clone(all); len(rest) > 0; {
		plan := p.plan(rest[0].Target)
		hasPlan := func(c target.Choice) bool { return p.plan(c.Target) == plan }
		p.scope = slices.DeleteFunc(slices.Clone(rest), func(c target.Choice) bool { return !hasPlan(c) })
		check(plan)
		rest = slices.DeleteFunc(rest, hasPlan)
	}
	p.scope = all
}

// anyTarget reports whether the rule looks at a target of some sort.
func (p *pass) anyTarget(is func(target.Target) bool) bool {
	return slices.ContainsFunc(p.targets, func(c target.Choice) bool { return is(c.Target) })
}

func (p *pass) run() {
	defer func() {
		if cause := recover(); cause != nil {
			crashed := p.rule.id
			p.rule, p.scope = &internalError, p.targets
			p.report(crash(p.Home, fmt.Sprintf("rule %q", crashed), cause))
		}
	}()
	if p.scope = p.targets; p.rule.check != nil {
		p.rule.check(p)
	}
	for i := 0; i < len(p.targets) && p.rule.checkOn != nil; i++ {
		p.scope = p.targets[i : i+1]
		p.rule.checkOn(p, p.targets[i].Target)
	}
}

// judge runs the subject's rules, and lists those that its input has too little for.
func (s *subject) judge(previous []*subject, others company) (faults []*fault, skipped []string) {
	var list faultList
	usual := slices.DeleteFunc(slices.Clone(s.choices), func(c target.Choice) bool { return c.Standing == target.AssumedForCertificates })
	for _, r := range s.settings.rules {
		p := pass{subject: s, company: others, predecessors: previous, targets: usual, rule: r, faults: &list}
		if r.certificates {
			p.targets = s.choices
		}
		runs := []*subject{nil}
		switch {
		case r.when == onUpgrade:
			runs = previous
		case !others.calls(r.when):
			runs = nil
		}
		for _, p.previous = range runs {
			if r.needs.isMetBy(s.Bundle) && (p.previous == nil || r.needs.isMetBy(p.previous.Bundle)) {
				p.run()
			} else if !slices.Contains(skipped, r.id) {
				skipped = append(skipped, r.id)
			}
		}
	}
	slices.Sort(skipped)
	return slices.DeleteFunc(list.faults, func(f *fault) bool { return f.severity == "" }), skipped
}
