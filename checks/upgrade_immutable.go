package checks

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/install"
)

var upgradeDeploymentSelector = rule{
	id: "upgrade-deployment-selector", severity: Error, when: onUpgrade,
	summary: "A Deployment keeps its name and changes its selector.",
	explain: `OLM updates a Deployment that keeps its name, and the API server refuses any change to ´spec.selector´. The new CSV
never succeeds, and the old one stays in the phase Replacing until somebody deletes the Deployment. The usual cause is a
label added with kustomize's ´commonLabels´, which also goes into selectors.

Restore the selector, and put new labels only on the pod template. Or rename the Deployment: OLM then creates the new one
and deletes the old.`,
	check: func(p *pass) {
		olds := map[string]*install.Deployment{}
		for _, old := range p.previous.anyPlan().Deployments {
			olds[old.Name] = old
		}
		for _, d := range p.anyPlan().Deployments {
			old := olds[d.Name]
			if old == nil || old.Written.Selector == nil || d.Written.Selector == nil ||
				len(apiserver.Update(&appsv1.Deployment{Spec: *old.Written}, &appsv1.Deployment{Spec: *d.Written})) == 0 {
				continue
			}
			p.report(finding{
				at:      d.At.Field("spec", "selector"),
				message: fmt.Sprintf("%s changes its selector, which is immutable", d),
				related: p.before(old.At.Field("spec", "selector")),
				effect:  fmt.Sprintf(`the upgrade from %s hangs, as the API server refuses the update: "spec.selector: Invalid value: field is immutable"`, p.previousName()),
				help:    fmt.Sprintf("set the selector back to %s, or give the Deployment a new name", metav1.FormatLabelSelector(old.Written.Selector)),
			})
		}
	},
}

var upgradeObjectImmutable = rule{
	id: "upgrade-object-immutable", severity: Error, needs: needsObjects, when: onUpgrade,
	summary: "An object keeps its name and changes a field that cannot be updated.",
	explain: `OLM updates an object of the bundle that keeps its kind and name, and the upgrade fails if the API server refuses. These
cannot change: the ´roleRef´ of a binding, the ´type´ of a Secret, the ´clusterIP´ of a Service, the ´value´ and
´preemptionPolicy´ of a PriorityClass, and the data of a ConfigMap or Secret that has ´immutable: true´.

Restore the old value, or give the object a new name.`,
	check: func(p *pass) {
		for old, updated := range p.keptObjects() {
			for _, refusal := range apiserver.Update(old.Typed, updated.Typed) {
				p.report(finding{
					at:      updated.At.Follow(refusal.Field),
					message: fmt.Sprintf("%s changes %s, which is immutable", updated, refusal.Field),
					related: p.before(old.At.Follow(refusal.Field)),
					effect:  fmt.Sprintf("the upgrade from %s fails, as the API server refuses the update: %q", p.previousName(), refusal.Field+": "+refusal.Detail),
					help:    fmt.Sprintf("restore %s, or give the %s a new name", refusal.Field, updated.Kind),
				})
			}
		}
	},
}
