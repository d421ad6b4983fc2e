package apiserver

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func sortedKeys[K ~string, V any](m map[K]V) []K {
	if len(m) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(m))
}

// labels stands in for apimachinery's ValidateLabels, which reports in map order and without the key.
func (c *checker) labels(path *field.Path, labels map[string]string) {
	for _, key := range sortedKeys(labels) {
		c.matches(path.Key(key), key, content.IsLabelKey)
		c.matches(path.Key(key), labels[key], content.IsLabelValue)
	}
}

func (c *checker) annotations(path *field.Path, annotations map[string]string) {
	for _, key := range sortedKeys(annotations) {
		c.matches(path.Key(key), key, annotationKey)
	}
	if apivalidation.ValidateAnnotationsSize(annotations) != nil {
		c.add(field.TooLong(path, "", apivalidation.TotalAnnotationSizeLimitB))
	}
}

func annotationKey(key string) []string { return content.IsLabelKey(strings.ToLower(key)) }

// selector leaves the values of matchExpressions alone: older servers do not look at them.
func (c *checker) selector(path *field.Path, selector *metav1.LabelSelector) {
	c.selectorWith(path, selector, metavalidation.LabelSelectorValidationOptions{AllowInvalidLabelValueInSelector: true})
}

// parsedSelector is for selectors that every server also parses, which does check those values.
func (c *checker) parsedSelector(path *field.Path, selector *metav1.LabelSelector) bool {
	before := len(c.errs)
	c.selectorWith(path, selector, metavalidation.LabelSelectorValidationOptions{})
	return len(c.errs) == before
}

func (c *checker) selectorWith(path *field.Path, selector *metav1.LabelSelector, options metavalidation.LabelSelectorValidationOptions) {
	if selector == nil {
		return
	}
	c.labels(path.Child("matchLabels"), selector.MatchLabels)
	for i, requirement := range selector.MatchExpressions {
		errs := metavalidation.ValidateLabelSelectorRequirement(requirement, options, path.Child("matchExpressions").Index(i))
		c.add(slices.CompactFunc(errs, func(a, b *field.Error) bool { return a.Field == b.Field })...)
	}
}
