// Package crddiff finds the changes between two releases of a CRD's schemas that matter to an upgrade.
package crddiff

import (
	"cmp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/version"
)

// Kind says what a change does to existing resources.
type Kind uint8

const (
	// Other is any change that only OLMv1's safety check minds.
	Other Kind = iota
	// Tightened refuses values that were allowed.
	Tightened
	// Removed is a property that is gone.
	Removed
)

// Change is one difference at one property.
type Change struct {
	Kind Kind
	// Version is that of the new CRD. Against is set where it was compared with another of that CRD's served versions.
	Version, Against string
	Location
	// Keyword is the key of the property's schema that changed, if there is one.
	Keyword string
	// Required is the name that was added to the keyword "required".
	Required string
	// Detail continues a sentence that starts with the property.
	Detail string
	// Check is crdify's name for its validation that refuses the change, if any does.
	Check string
	// Harmless means that existing resources stay valid and keep their data.
	Harmless bool
	// Example is set if one of the old examples fails here.
	Example *Failure

	// refusals identify each of crdify's errors that the change stands for.
	refusals []string
}

// CRD is one release of a CRD, with its schemas.
type CRD = apiextensionsv1.CustomResourceDefinition

type crdVersion = apiextensionsv1.CustomResourceDefinitionVersion

// Compare lists the changes by version and property. The examples are resources of the old release, of any kind.
// converts says that OLM gives the new CRD a conversion webhook.
func Compare(old, updated *CRD, converts bool, examples []map[string]any) []Change {
	var changes []Change
	for _, after := range updated.Spec.Versions {
		i := slices.IndexFunc(old.Spec.Versions, func(v crdVersion) bool { return v.Name == after.Name })
		if i < 0 {
			continue
		}
		before := old.Spec.Versions[i]
		found := compareVersions(before, after)
		isServed := before.Served && after.Served
		for j := range found {
			keepsData := found[j].Kind == Removed && updated.Spec.PreserveUnknownFields
			found[j].Harmless = found[j].Harmless || keepsData || !isServed
		}
		if isServed && (len(found) > 0 || keepsUnknownFields(old, before)) {
			found = withFailures(found, after, failures(old, before, after, examples))
		}
		changes = append(changes, found...)
	}
	if !converts && !HasWebhook(updated) {
		changes = append(changes, newDisagreements(old, updated, changes)...)
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Version, b.Version), cmp.Compare(a.Property, b.Property))
	})
	return changes
}

// HasWebhook reports whether a CRD declares a conversion webhook.
func HasWebhook(crd *CRD) bool {
	return crd.Spec.Conversion != nil && crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
}

// keepsUnknownFields tells a version whose resources may hold anything, so that even a new property can refuse one.
func keepsUnknownFields(crd *CRD, v crdVersion) bool {
	return crd.Spec.PreserveUnknownFields || schemaOf(v) == nil || hasFreeForm(schemaOf(v))
}

func hasFreeForm(s *schema) bool {
	if isFreeForm(s) {
		return true
	}
	for _, child := range childrenOf(s) {
		if hasFreeForm(child) {
			return true
		}
	}
	return false
}

func schemaOf(v crdVersion) *schema {
	if v.Schema == nil {
		return nil
	}
	return v.Schema.OpenAPIV3Schema
}

func compareVersions(before, after crdVersion) []Change {
	if schemaOf(before) == nil || schemaOf(after) == nil {
		return nil
	}
	changes := compareSchemas(schemaOf(before), schemaOf(after), Location{})
	for i := range changes {
		changes[i].Version = after.Name
	}
	return changes
}

// newDisagreements are those among the new CRD's served versions that the old CRD did not have, and that no known change explains.
func newDisagreements(old, updated *CRD, known []Change) []Change {
	found := disagreements(updated)
	if len(found) == 0 {
		return nil
	}
	tolerated, explained := sets.New[[3]string](), sets.New[[2]string]()
	for _, c := range disagreements(old) {
		for _, refusal := range c.refusals {
			tolerated.Insert([3]string{c.Against, c.Version, refusal})
		}
	}
	for _, c := range known {
		explained.Insert([2]string{c.Version, c.Property})
	}
	return slices.DeleteFunc(found, func(c Change) bool {
		isNew := func(refusal string) bool { return !tolerated.Has([3]string{c.Against, c.Version, refusal}) }
		return !slices.ContainsFunc(c.refusals, isNew) || explained.HasAny([2]string{c.Version, c.Property}, [2]string{c.Against, c.Property})
	})
}

// disagreements compares each served version with each later one, as crdify does where nothing converts between them.
func disagreements(crd *CRD) []Change {
	served := slices.DeleteFunc(slices.Clone(crd.Spec.Versions), func(v crdVersion) bool { return !v.Served })
	slices.SortFunc(served, func(a, b crdVersion) int { return version.CompareKubeAwareVersionStrings(a.Name, b.Name) })
	var changes []Change
	for i, earlier := range served {
		for _, later := range served[i+1:] {
			for _, c := range compareVersions(earlier, later) {
				c.Kind, c.Against, c.Harmless = Other, earlier.Name, true
				changes = append(changes, c)
			}
		}
	}
	return changes
}
