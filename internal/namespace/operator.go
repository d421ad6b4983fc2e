package namespace

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/scc"
	"github.com/olmlint/olmlint/internal/target"
)

// Operator is a bundle as the tenant of a namespace. One goroutine uses it at a time.
type Operator struct {
	Suggestion
	Bundle *bundle.Bundle

	plan   func(target.Target) *install.Plan
	grants *scc.Grants
	pods   map[target.Target]Pods
}

// NewOperator reads a bundle's suggestion for some targets. Plan is called only if the bundle has deployments to show.
func NewOperator(b *bundle.Bundle, targets []target.Target, plan func(target.Target) *install.Plan) *Operator {
	o := &Operator{Bundle: b, plan: plan, pods: map[target.Target]Pods{}}
	if b.CSV != nil {
		o.Suggestion = suggestionOf(b.CSV, targets)
	}
	return o
}

// String names the operator for a message, as in: package "widget".
func (o *Operator) String() string {
	if o.Bundle.Package == "" && o.Bundle.CSV != nil {
		return fmt.Sprintf("operator %q", o.Bundle.CSV.Name)
	}
	return fmt.Sprintf("package %q", o.Bundle.Package)
}

// DefaultName is the suggested name, else PACKAGE-system, or empty if that is no name.
func (o *Operator) DefaultName() string {
	if derived := o.Bundle.Package + "-system"; IsName(derived) {
		return cmp.Or(o.Name(), derived)
	}
	return o.Name()
}

// Enforced is the policy that the template enforces. If it declares none, that is the privileged level.
func (o *Operator) Enforced() (policy api.LevelVersion, declared bool) {
	return o.Template.Policy(Enforce)
}

// ShowsPods reports whether the input holds the CSV's deployments.
func (o *Operator) ShowsPods() bool { return o.Bundle.CSV != nil && o.Bundle.Form >= bundle.Objects }

// Grants is the bundle's RBAC. The bundle must have a CSV.
func (o *Operator) Grants() *scc.Grants {
	if o.grants == nil {
		o.grants = scc.GrantsOf(o.Bundle)
	}
	return o.grants
}

// Pods are the operator's pods in the namespace that it suggests.
func (o *Operator) Pods(t target.Target) Pods {
	pods, known := o.pods[t]
	if !known {
		site := o.Template.Site()
		site.Name = o.Name()
		pods = o.PodsIn(site, t)
		o.pods[t] = pods
	}
	return pods
}

// PodsIn are the operator's pods in any namespace.
func (o *Operator) PodsIn(site scc.Site, t target.Target) Pods {
	if !o.ShowsPods() {
		return nil
	}
	var pods Pods
	for _, d := range o.plan(t).Deployments {
		request := scc.Request{Target: t, Site: site, Grant: o.Grants().Of(d.ServiceAccount())}
		pods = append(pods, Pod{d, request, request.Admit(d.Pod)})
	}
	return pods
}

// Pod is a deployment's pod on one target, after SCC admission where there is any.
type Pod struct {
	*install.Deployment
	Request scc.Request
	scc.Admission
}

// Violations are the faults for which Pod Security admission is sure to refuse the pod.
// A pod that no SCC takes never gets that far, and an unknown SCC may fill in what a pod lacks.
func (p Pod) Violations(policy api.LevelVersion) []podsecurity.Violation {
	if p.Refused {
		return nil
	}
	violations := podsecurity.On(p.Request.Target, policy).Violations(p.Deployment, p.Arriving)
	return slices.DeleteFunc(violations, func(v podsecurity.Violation) bool { return p.Uncertain && len(v.Lacks) > 0 })
}

// Refusal is the API server's message about all that is wrong with the pod, from the word PodSecurity on.
func (p Pod) Refusal(policy api.LevelVersion) string {
	return podsecurity.On(p.Request.Target, policy).Refusal(p.Arriving)
}

// Pods are those of one operator, on one target or on several.
type Pods []Pod

// Pass reports whether a policy admits every pod.
func (pods Pods) Pass(policy api.LevelVersion) bool {
	return !slices.ContainsFunc(pods, func(p Pod) bool { return !podsecurity.On(p.Request.Target, policy).Admits(p.Arriving) })
}

// Level is the strictest level that admits every pod at a version.
func (pods Pods) Level(version api.Version) api.Level {
	passes := func(level api.Level) bool { return pods.Pass(api.LevelVersion{Level: level, Version: version}) }
	return podsecurity.Levels[slices.IndexFunc(podsecurity.Levels, passes)]
}

// RefusedBy returns the pods that have Violations.
func (pods Pods) RefusedBy(policy api.LevelVersion) Pods {
	return slices.DeleteFunc(slices.Clone(pods), func(p Pod) bool { return len(p.Violations(policy)) == 0 })
}

// Names lists the pods' deployments for a message, as in: Deployments "a", "b".
func (pods Pods) Names() string {
	if len(pods) == 1 {
		return pods[0].String()
	}
	names := make([]string, len(pods))
	for i, p := range pods {
		names[i] = strconv.Quote(p.Name)
	}
	return "Deployments " + strings.Join(names, ", ")
}

// FitSCCsHardened reports whether each pod that an SCC takes would still find one with all that restricted requires.
// The older SCCs refuse a pod that sets a seccomp profile.
func (pods Pods) FitSCCsHardened() bool {
	return !slices.ContainsFunc(pods, func(p Pod) bool { return p.SCC != "" && p.Request.Admit(podsecurity.Harden(p.Pod)).Refused })
}
