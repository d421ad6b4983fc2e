package checks

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/target"
)

var namespaceLifeRules = []*rule{
	&upgradePSATightened, &upgradePSALoosened, &upgradeLabelDropped, &upgradeNamespaceRenamed,
	&livePSABlocks, &liveLabelStale, &sharedPSAConflict, &sharedLabelConflict,
}

// installedIn is the likely name of the namespace that holds the previous version.
func installedIn(p *pass) string {
	return cmp.Or(p.previous.tenant().Name(), p.tenant().Name(), "NAMESPACE")
}

// policyName is a level, with its pin if it has one.
func policyName(policy api.LevelVersion) string {
	return strings.TrimSuffix(policy.String(), ":"+api.VersionLatest)
}

// relabelling is the changes that take a namespace from one enforced policy to another.
func relabelling(from, to api.LevelVersion) []namespace.Change {
	var changes []namespace.Change
	if from.Level != to.Level {
		changes = append(changes, namespace.SetLevel(to.Level))
	}
	if from.Version != to.Version && to.Level != api.LevelPrivileged {
		changes = append(changes, namespace.SetVersion(to.Version))
	}
	return changes
}

// commandLines continues a finding's help.
func commandLines(name string, changes ...namespace.Change) string {
	var lines strings.Builder
	for _, change := range changes {
		lines.WriteString("\n" + change.Command(name))
	}
	return lines.String()
}

var upgradePSATightened = rule{
	id: "upgrade-psa-tightened", severity: Warning, needs: needsSummary, when: onUpgrade,
	summary: "The namespace template enforces a stricter Pod Security level than the previous version's.",
	explain: `Raising a namespace's level always succeeds, and evicts nothing. Pods that fail the new level keep running until they
must be replaced, by a drain, an eviction or a rollback, and then no new pod is admitted. So a namespace that is relabelled
before the upgrade has finished, or that holds operands which need more, breaks long after the change.

Upgrade first, let a server-side dry run list the pods that would be refused, and then set the label. The finding names the
previous version's Deployments that fail; it cannot see operands. A version without a level counts as privileged.`,
	check: func(p *pass) {
		old := p.previous.tenant()
		before, _ := old.Enforced()
		after, declared := p.tenant().Enforced()
		if !declared || before == after || podsecurity.IsStricter(before.Level, after.Level) {
			return
		}
		p.reportWorst(target.PodSecurity, func(t target.Target) (finding, int) {
			pods := old.Pods(t)
			refused := pods.RefusedBy(after)
			switch {
			case before.Level == after.Level && (len(refused) == 0 || !pods.Pass(before)):
				return finding{}, 0
			case len(refused) == 0:
				return levelTightened(p, before, after, nil), 1
			}
			return levelTightened(p, before, after, refused), 2
		})
	},
}

func levelTightened(p *pass, before, after api.LevelVersion, refused namespace.Pods) finding {
	old, name, changes := p.previous.tenant(), installedIn(p), relabelling(before, after)
	f := finding{
		at:      p.tenant().Template.LabelAt(changes[0].Name),
		message: fmt.Sprintf("the enforced level tightens from %q to %q", policyName(before), policyName(after)),
		effect:  "once the namespace is relabelled, running pods that fail the level stay up, but cannot be replaced when they next restart",
		help:    "upgrade first, see which pods the level refuses, and then relabel:\n" + changes[0].DryRun(name) + commandLines(name, changes...),
	}
	if _, wasDeclared := old.Enforced(); wasDeclared {
		f.related = []related{{old.Template.LabelAt(api.EnforceLevelLabel), "the previous version's level"}}
	} else {
		f.message = fmt.Sprintf("the enforced level tightens from none to %q", policyName(after))
	}
	switch {
	case len(refused) > 0:
		f.message += ", which refuses the previous version's " + refused.Names()
		f.effect += ": violates " + refused[0].Refusal(after)
		for _, pod := range refused {
			f.related = append(f.related, violationPlaces(pod.Violations(after)[:1])...)
		}
	case old.ShowsPods():
		f.effect += "; the previous version's own pods pass, but its operands may not"
	default:
		f.effect += "; the input does not show the previous version's pods"
	}
	return f
}

var upgradePSALoosened = rule{
	id: "upgrade-psa-loosened", severity: Warning, needs: needsSummary, when: onUpgrade,
	summary: "The new version needs a looser Pod Security level, but an upgrade does not relabel the namespace.",
	explain: `A template is applied once, when the namespace is created. At an upgrade the namespace keeps the previous version's
label, so new pods that need more are refused: the old pod stays, and the upgrade times out. Fresh installs work, which is
why tests miss it.

Have administrators relabel the namespace before they upgrade, and say so in the release notes.

It is an error if a new pod fails the level that the previous template enforced. It is a warning if only the label changes,
or if the previous version declared no level and its pods passed baseline, which the new ones fail.`,
	check: func(p *pass) {
		before, wasDeclared := p.previous.tenant().Enforced()
		if !wasDeclared {
			before = podsecurity.Unpinned(api.LevelBaseline)
		}
		after, declared := p.tenant().Enforced()
		isLooser := declared && podsecurity.IsStricter(before.Level, after.Level)
		p.reportWorst(target.PodSecurity, func(t target.Target) (finding, int) {
			pods := p.tenant().Pods(t)
			switch refused := pods.RefusedBy(before); {
			case len(refused) == 0 && wasDeclared && isLooser:
				return levelLoosened(p, before, after), 1
			case len(refused) == 0,
				!isLooser && !pods.Pass(after), // A fresh install fails too, and has its own rule.
				!wasDeclared && (!p.previous.tenant().ShowsPods() || !p.previous.tenant().Pods(t).Pass(before)):
				return finding{}, 0
			default:
				return podsOutgrowLevel(p, before, refused), 2
			}
		})
	},
}

func levelLoosened(p *pass, before, after api.LevelVersion) finding {
	return finding{
		at:      p.tenant().Template.LabelAt(api.EnforceLevelLabel),
		message: fmt.Sprintf("the enforced level loosens from %q to %q, but an upgrade does not relabel the namespace", policyName(before), policyName(after)),
		related: []related{{p.previous.tenant().Template.LabelAt(api.EnforceLevelLabel), "upgraded namespaces keep this level"}},
		effect:  "on upgraded clusters, pods that need the looser level are refused (FailedCreate)",
		help:    "have administrators relabel the namespace before they upgrade:" + commandLines(installedIn(p), relabelling(before, after)...),
	}
}

func podsOutgrowLevel(p *pass, before api.LevelVersion, refused namespace.Pods) finding {
	needed, declared := p.tenant().Enforced()
	if pods := p.podsOn(target.PodSecurity); !declared || !pods.Pass(needed) {
		needed = api.LevelVersion{Level: pods.Level(before.Version), Version: before.Version}
	}
	violations := refused[0].Violations(before)
	f := finding{
		at: violations[0].At, related: violationPlaces(violations[1:]),
		message: fmt.Sprintf("%s, so it fails the level %q, which the previous version's pods passed", violations[0].Cause, policyName(before)),
		effect:  "where the namespace enforces that level, the old pod stays and the upgrade times out (FailedCreate): violates " + refused[0].Refusal(before),
		help:    "have administrators relabel the namespace before they upgrade:" + commandLines(installedIn(p), relabelling(before, needed)...),
	}
	for _, pod := range refused[1:] {
		f.related = append(f.related, violationPlaces(pod.Violations(before)[:1])...)
	}
	if _, wasDeclared := p.previous.tenant().Enforced(); wasDeclared {
		f.severity = Error
		f.message = fmt.Sprintf("%s, so it fails the level %q, which the namespace keeps from the previous version", violations[0].Cause, policyName(before))
		f.related = append(f.related, related{p.previous.tenant().Template.LabelAt(api.EnforceLevelLabel), "upgraded namespaces keep this level"})
	}
	return f
}

var upgradeLabelDropped = rule{
	id: "upgrade-label-dropped", severity: Warning, needs: needsSummary, when: onUpgrade,
	summary: "A label or annotation left the namespace template, but stays on existing namespaces.",
	explain: `Nothing removes a label from a namespace when it leaves the template. Upgraded clusters keep it and fresh ones lack
it, so the two behave differently for good. It matters most for ´openshift.io/run-level´, which keeps SCC admission off, and
for the enforced Pod Security level.

Give administrators the command that removes it, or keep the key in the template with a neutral value.`,
	check: func(p *pass) {
		tenant := p.tenant()
		if tenant.IsBroken() {
			return
		}
		for _, entry := range p.previous.tenant().Template.Dropped(tenant.Template.Has) {
			f := finding{
				at:      tenant.Template.At.Key("metadata").Key(string(entry.Section) + "s").Or(tenant.TemplateAt),
				message: fmt.Sprintf("%s left the namespace template, but stays on upgraded namespaces", entry.Key),
				related: []related{{entry.At.AtKey(), "the previous version set it"}},
				effect:  fmt.Sprintf("upgraded clusters keep %s=%s, and fresh installs lack it", entry.Name, entry.Value),
				help:    "have administrators remove it after the upgrade:" + commandLines(installedIn(p), namespace.Change{Key: entry.Key, Remove: true}),
			}
			if entry.BypassesSCCs() {
				f.effect += "; while it stays, " + runLevelEffect
			}
			p.report(f)
		}
	},
}

var upgradeNamespaceRenamed = rule{
	id: "upgrade-namespace-renamed", severity: Note, needs: needsSummary, when: onUpgrade,
	summary: "The suggested namespace has another name than in the previous version.",
	explain: `An upgrade leaves an operator in the namespace where it was installed. From then on it runs under the old name on
upgraded clusters and under the new one on fresh ones, and whatever spells out either name is wrong on some of them: role
bindings, monitoring rules, documentation.

Keep the name, or have the operator find its own namespace at run time and document the move.`,
	check: func(p *pass) {
		old, tenant := p.previous.tenant(), p.tenant()
		if old.Name() != "" && tenant.Name() != "" && old.Name() != tenant.Name() {
			p.report(finding{
				at:      tenant.WinningNameAt(),
				message: fmt.Sprintf("the suggested namespace changes from %q to %q", old.Name(), tenant.Name()),
				related: []related{{old.WinningNameAt(), "upgraded operators stay here"}},
				effect:  "upgraded operators stay in the old namespace, so anything that names the new one fails for them",
				help:    fmt.Sprintf("keep %q, or see that the operator works in both, and document the move", old.Name()),
			})
		}
	},
}
