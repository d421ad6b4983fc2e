package apiserver

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const highestUserPriority = 1_000_000_000

func (c *checker) disruptionBudget(path *field.Path, spec *policyv1.PodDisruptionBudgetSpec) {
	if spec.MinAvailable != nil && spec.MaxUnavailable != nil {
		c.add(field.Invalid(path.Child("maxUnavailable"), *spec.MaxUnavailable, "minAvailable and maxUnavailable cannot be both set"))
	} else {
		c.shareOfPods(path.Child("minAvailable"), spec.MinAvailable)
		c.shareOfPods(path.Child("maxUnavailable"), spec.MaxUnavailable)
	}
	c.selector(path.Child("selector"), spec.Selector)
}

func (c *checker) priorityClass(class *schedulingv1.PriorityClass) {
	switch {
	case isSystemPriorityClass(class):
	case strings.HasPrefix(class.Name, "system-"):
		c.add(field.Forbidden(field.NewPath("metadata", "name"), "priority class names with 'system-' prefix are reserved for system use only"))
	case class.Value > highestUserPriority:
		c.add(field.Forbidden(field.NewPath("value"), "maximum allowed value of a user defined priority is 1000000000"))
	}
	nilOrOneOf(c, field.NewPath("preemptionPolicy"), class.PreemptionPolicy, corev1.PreemptLowerPriority, corev1.PreemptNever)
}

// isSystemPriorityClass recognises an exact copy of one of the server's own classes.
func isSystemPriorityClass(class *schedulingv1.PriorityClass) bool {
	return !class.GlobalDefault && (class.Name == "system-cluster-critical" && class.Value == 2_000_000_000 ||
		class.Name == "system-node-critical" && class.Value == 2_000_001_000)
}
