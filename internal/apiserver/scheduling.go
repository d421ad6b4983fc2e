package apiserver

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	requiredTerms  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredTerms = "preferredDuringSchedulingIgnoredDuringExecution"
)

func (c *checker) scheduling(path *field.Path, spec *corev1.PodSpec) {
	c.optional(path.Child("nodeName"), spec.NodeName, validation.IsDNS1123Subdomain)
	c.optional(path.Child("priorityClassName"), spec.PriorityClassName, validation.IsDNS1123Subdomain)
	c.labels(path.Child("nodeSelector"), spec.NodeSelector)
	for i, toleration := range spec.Tolerations {
		c.toleration(path.Child("tolerations").Index(i), toleration)
	}
	c.topologySpread(path.Child("topologySpreadConstraints"), spec.TopologySpreadConstraints)
	if spec.Affinity == nil {
		return
	}
	path = path.Child("affinity")
	if affinity := spec.Affinity.NodeAffinity; affinity != nil {
		c.nodeAffinity(path.Child("nodeAffinity"), affinity)
	}
	if affinity := spec.Affinity.PodAffinity; affinity != nil {
		c.podAffinity(path.Child("podAffinity"), affinity)
	}
	if affinity := spec.Affinity.PodAntiAffinity; affinity != nil {
		c.podAffinity(path.Child("podAntiAffinity"), (*corev1.PodAffinity)(affinity))
	}
}

func (c *checker) toleration(path *field.Path, toleration corev1.Toleration) {
	c.optional(path.Child("key"), toleration.Key, content.IsLabelKey)
	switch operator := toleration.Operator; {
	case operator == corev1.TolerationOpExists:
		if toleration.Value != "" {
			c.add(field.Invalid(path.Child("value"), toleration.Value, "value must be empty when `operator` is 'Exists'"))
		}
	case toleration.Key == "":
		c.add(field.Invalid(path.Child("operator"), string(operator),
			"operator must be Exists when `key` is empty, which means \"match all values and all keys\""))
	case operator == corev1.TolerationOpLt, operator == corev1.TolerationOpGt: // Behind a feature gate.
	case emptyOrOneOf(c, path.Child("operator"), operator, corev1.TolerationOpEqual, corev1.TolerationOpExists):
		c.matches(path.Child("value"), toleration.Value, content.IsLabelValue)
	}
	path = path.Child("effect")
	known := emptyOrOneOf(c, path, toleration.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	if known && toleration.TolerationSeconds != nil && toleration.Effect != corev1.TaintEffectNoExecute {
		c.add(field.Invalid(path, string(toleration.Effect), "effect must be 'NoExecute' when `tolerationSeconds` is set"))
	}
}

func (c *checker) topologySpread(path *field.Path, constraints []corev1.TopologySpreadConstraint) {
	seen := sets.New[string]()
	for i, constraint := range constraints {
		at := path.Index(i)
		if constraint.MaxSkew <= 0 {
			c.add(field.Invalid(at.Child("maxSkew"), constraint.MaxSkew, "must be greater than zero"))
		}
		keyed := c.require(at.Child("topologyKey"), constraint.TopologyKey != "")
		if oneOf(c, at.Child("whenUnsatisfiable"), constraint.WhenUnsatisfiable, corev1.DoNotSchedule, corev1.ScheduleAnyway) && keyed {
			c.unique(at, fmt.Sprintf("{%s, %s}", constraint.TopologyKey, constraint.WhenUnsatisfiable), seen)
		}
	}
}

func (c *checker) nodeAffinity(path *field.Path, affinity *corev1.NodeAffinity) {
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		at := path.Child(requiredTerms, "nodeSelectorTerms")
		if len(required.NodeSelectorTerms) == 0 {
			c.add(field.Required(at, "must have at least one node selector term"))
		}
		for i, term := range required.NodeSelectorTerms {
			c.nodeTerm(at.Index(i), term)
		}
	}
	for i, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		at := path.Child(preferredTerms).Index(i)
		c.weight(at, term.Weight)
		c.nodeTerm(at.Child("preference"), term.Preference)
	}
}

func (c *checker) nodeTerm(path *field.Path, term corev1.NodeSelectorTerm) {
	for i, requirement := range term.MatchExpressions {
		c.nodeLabelRequirement(path.Child("matchExpressions").Index(i), requirement)
	}
	for i, requirement := range term.MatchFields {
		at := path.Child("matchFields").Index(i)
		if requirement.Key != "metadata.name" {
			c.add(field.Invalid(at.Child("key"), requirement.Key, "not a valid field selector key"))
		}
		switch {
		case requirement.Operator != corev1.NodeSelectorOpIn && requirement.Operator != corev1.NodeSelectorOpNotIn:
			c.add(field.Invalid(at.Child("operator"), string(requirement.Operator), "not a valid selector operator"))
		case len(requirement.Values) != 1:
			c.add(field.Required(at.Child("values"), "must be only one value when `operator` is 'In' or 'NotIn' for node field selector"))
		default:
			c.matches(at.Child("values").Index(0), requirement.Values[0], validation.IsDNS1123Subdomain)
		}
	}
}

func (c *checker) nodeLabelRequirement(path *field.Path, requirement corev1.NodeSelectorRequirement) {
	c.matches(path.Child("key"), requirement.Key, content.IsLabelKey)
	switch values := path.Child("values"); requirement.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		if len(requirement.Values) == 0 {
			c.add(field.Required(values, "must be specified when `operator` is 'In' or 'NotIn'"))
		}
	case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
		if len(requirement.Values) > 0 {
			c.add(field.Forbidden(values, "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"))
		}
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		if len(requirement.Values) != 1 {
			c.add(field.Required(values, "must be specified single value when `operator` is 'Lt' or 'Gt'"))
		}
	default:
		c.add(field.Invalid(path.Child("operator"), string(requirement.Operator), "not a valid selector operator"))
	}
}

func (c *checker) podAffinity(path *field.Path, affinity *corev1.PodAffinity) {
	for i, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution {
		c.podTerm(path.Child(requiredTerms).Index(i), term)
	}
	for i, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		at := path.Child(preferredTerms).Index(i)
		c.weight(at, term.Weight)
		c.podTerm(at.Child("podAffinityTerm"), term.PodAffinityTerm)
	}
}

func (c *checker) podTerm(path *field.Path, term corev1.PodAffinityTerm) {
	c.selector(path.Child("labelSelector"), term.LabelSelector)
	for i, namespace := range term.Namespaces {
		c.matches(path.Child("namespaces").Index(i), namespace, validation.IsDNS1123Label)
	}
	c.required(path.Child("topologyKey"), term.TopologyKey, content.IsLabelKey)
}

func (c *checker) weight(term *field.Path, weight int32) {
	if weight < 1 || weight > 100 {
		c.add(field.Invalid(term.Child("weight"), weight, "must be in the range 1-100"))
	}
}
