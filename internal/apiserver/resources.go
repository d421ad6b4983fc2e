package apiserver

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (c *checker) resources(path *field.Path, resources corev1.ResourceRequirements) {
	var hugePages, cpuOrMemory bool
	valid := func(list string, quantities corev1.ResourceList) corev1.ResourceList {
		passed := corev1.ResourceList{}
		for _, name := range sortedKeys(quantities) {
			hugePages = hugePages || isHugePages(name)
			cpuOrMemory = cpuOrMemory || name == corev1.ResourceCPU || name == corev1.ResourceMemory
			quantity := quantities[name].DeepCopy()
			quantity.RoundUp(resource.Milli) // As defaulting does.
			if c.quantity(path.Child(list).Key(string(name)), name, quantity) {
				passed[name] = quantity
			}
		}
		return passed
	}
	limits, requests := valid("limits", resources.Limits), valid("requests", resources.Requests)

	for _, name := range sortedKeys(requests) {
		at, request := path.Child("requests").Key(string(name)), requests[name]
		limit, bounded := limits[name]
		_, limited := resources.Limits[name]
		switch exact := isExtended(name) || isHugePages(name); {
		case exact && !limited:
			c.add(field.Required(path.Child("limits").Key(string(name)), "Limit must be set for non overcommitable resources"))
		case exact && bounded && request.Cmp(limit) != 0:
			c.add(field.Invalid(at, request.String(), fmt.Sprintf("must be equal to %s limit of %s", name, &limit)))
		case bounded && request.Cmp(limit) > 0:
			c.add(field.Invalid(at, request.String(), fmt.Sprintf("must be less than or equal to %s limit of %s", name, &limit)))
		}
	}
	if hugePages && !cpuOrMemory {
		c.add(field.Forbidden(path, "HugePages require cpu or memory"))
	}
}

func (c *checker) quantity(path *field.Path, name corev1.ResourceName, quantity resource.Quantity) bool {
	switch {
	case !c.matches(path, string(name), resourceName):
		return false
	case quantity.Sign() < 0:
		return c.add(field.Invalid(path, quantity.String(), apivalidation.IsNegativeErrorMsg))
	case isExtended(name) && quantity.MilliValue()%1000 != 0:
		return c.add(field.Invalid(path, quantity.String(), "must be an integer"))
	}
	return true
}

func resourceName(text string) []string {
	name := corev1.ResourceName(text)
	if name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage {
		return nil
	}
	// A quota counts an extended resource under this prefix, so the name must leave room for it.
	const quotaPrefix = corev1.DefaultResourceRequestsPrefix
	switch problems := content.IsLabelKey(text); {
	case len(problems) > 0:
		return problems
	case !strings.Contains(text, "/") && !isHugePages(name):
		return []string{"must be a standard resource for containers"}
	case isExtended(name) && (strings.HasPrefix(text, quotaPrefix) || len(content.IsLabelKey(quotaPrefix+text)) > 0):
		return []string{"doesn't follow extended resource name standard"}
	}
	return nil
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

func isExtended(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}
