package apiserver

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	envFieldPaths = []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	}
	volumeFieldPaths = []string{"metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"}
	exposedResources = []string{
		"limits.cpu", "limits.ephemeral-storage", "limits.memory", "requests.cpu", "requests.ephemeral-storage", "requests.memory",
	}
	cpuDivisors  = []string{"1m", "1"}
	byteDivisors = []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
)

const severalSources = "may not have more than one field specified at a time"

func (c *checker) env(path *field.Path, env []corev1.EnvVar) {
	for i, variable := range env {
		at := path.Index(i)
		c.required(at.Child("name"), variable.Name, validation.IsRelaxedEnvVarName)
		if variable.ValueFrom != nil {
			c.envSource(at.Child("valueFrom"), variable.ValueFrom, variable.Value != "")
		}
	}
}

func (c *checker) envSource(path *field.Path, from *corev1.EnvVarSource, hasValue bool) {
	// Older servers drop fileKeyRef, so it may stand in for a source but never counts as a second one.
	switch sources := count(from.FieldRef != nil, from.ResourceFieldRef != nil, from.ConfigMapKeyRef != nil, from.SecretKeyRef != nil); {
	case hasValue:
		c.add(field.Invalid(path, "", "may not be specified when `value` is not empty"))
	case sources == 0 && from.FileKeyRef == nil:
		c.add(field.Invalid(path, "", "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`"))
	case sources > 1:
		c.add(field.Invalid(path, "", severalSources))
	case from.FieldRef != nil:
		c.fieldRef(path.Child("fieldRef"), from.FieldRef, envFieldPaths)
	case from.ResourceFieldRef != nil:
		c.resourceFieldRef(path.Child("resourceFieldRef"), from.ResourceFieldRef)
	case from.ConfigMapKeyRef != nil:
		c.keyRef(path.Child("configMapKeyRef"), from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Key)
	case from.SecretKeyRef != nil:
		c.keyRef(path.Child("secretKeyRef"), from.SecretKeyRef.Name, from.SecretKeyRef.Key)
	}
}

func (c *checker) keyRef(path *field.Path, name, key string) {
	c.matches(path.Child("name"), name, validation.IsDNS1123Subdomain)
	c.required(path.Child("key"), key, validation.IsConfigMapKey)
}

func (c *checker) fieldRef(path *field.Path, ref *corev1.ObjectFieldSelector, supported []string) {
	at := path.Child("fieldPath")
	if !emptyOrOneOf(c, path.Child("apiVersion"), ref.APIVersion, "v1") || !c.require(at, ref.FieldPath != "") {
		return
	}
	name, subscript, _ := strings.Cut(ref.FieldPath, "['")
	switch key, closed := strings.CutSuffix(subscript, "']"); {
	case closed && name == "metadata.labels":
		c.matches(at, key, content.IsLabelKey)
	case closed && name == "metadata.annotations":
		c.matches(at, key, annotationKey)
	case ref.FieldPath == "spec.host" && slices.Contains(supported, "spec.nodeName"): // Its old name.
	default:
		oneOf(c, at, ref.FieldPath, supported...)
	}
}

func (c *checker) resourceFieldRef(path *field.Path, ref *corev1.ResourceFieldSelector) {
	hugePages := strings.HasPrefix(ref.Resource, "limits.hugepages-") || strings.HasPrefix(ref.Resource, "requests.hugepages-")
	at := path.Child("resource")
	if !c.require(at, ref.Resource != "") || !hugePages && !oneOf(c, at, ref.Resource, exposedResources...) {
		return
	}
	divisors := byteDivisors
	if strings.HasSuffix(ref.Resource, ".cpu") {
		divisors = cpuDivisors
	}
	// String caches its result in the quantity, hence the copy.
	if divisor := ref.Divisor.DeepCopy(); !divisor.IsZero() && !slices.Contains(divisors, divisor.String()) {
		c.add(field.Invalid(path.Child("divisor"), divisor.String(),
			"only divisor's values "+strings.Join(divisors, ", ")+" are supported with "+ref.Resource))
	}
}

func (c *checker) envFrom(path *field.Path, sources []corev1.EnvFromSource) {
	// The server checks these names as prefixes, so a trailing dash passes.
	name := func(name string) []string { return apivalidation.NameIsDNSSubdomain(name, true) }
	for i, source := range sources {
		at := path.Index(i)
		c.optional(at.Child("prefix"), source.Prefix, validation.IsRelaxedEnvVarName)
		switch {
		case source.ConfigMapRef != nil && source.SecretRef != nil:
			c.add(field.Invalid(at, "", severalSources))
		case source.ConfigMapRef != nil:
			c.required(at.Child("configMapRef", "name"), source.ConfigMapRef.Name, name)
		case source.SecretRef != nil:
			c.required(at.Child("secretRef", "name"), source.SecretRef.Name, name)
		default:
			c.add(field.Invalid(at, "", "must specify one of: `configMapRef` or `secretRef`"))
		}
	}
}
