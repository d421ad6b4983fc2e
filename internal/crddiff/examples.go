package crddiff

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Failure is an example that the old schema accepts and the new one refuses.
type Failure struct {
	// Index is the example's position.
	Index int
	Err   *field.Error
}

// failures does what classic OLM does with the resources on a cluster: it validates them as they are stored, by OpenAPI alone.
func failures(old *CRD, before, after crdVersion, examples []map[string]any) []Failure {
	isOfVersion := func(example map[string]any) bool {
		return example["apiVersion"] == old.Spec.Group+"/"+before.Name && example["kind"] == old.Spec.Names.Kind
	}
	if !slices.ContainsFunc(examples, isOfVersion) {
		return nil
	}
	oldSchema := internalSchema(before)
	oldValidator, _, oldErr := validation.NewSchemaValidator(oldSchema)
	newValidator, _, newErr := validation.NewSchemaValidator(internalSchema(after))
	if oldErr != nil || newErr != nil {
		return nil
	}
	store := storage(old, before, oldSchema)
	var found []Failure
	for i, example := range examples {
		if !isOfVersion(example) {
			continue
		}
		if stored := store(example); len(validation.ValidateCustomResource(nil, stored, oldValidator)) == 0 {
			errs := validation.ValidateCustomResource(nil, stored, newValidator)
			slices.SortFunc(errs, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) })
			for _, err := range errs {
				found = append(found, Failure{i, err})
			}
		}
	}
	return found
}

// internalSchema is empty for a version without a schema, and so accepts anything.
func internalSchema(v crdVersion) *apiextensions.JSONSchemaProps {
	internal := &apiextensions.JSONSchemaProps{}
	if s := schemaOf(v); s != nil {
		// This fails only on a default or an example that is no JSON.
		_ = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(s, internal, nil)
	}
	return internal
}

// storage returns what the API server makes of a resource when it is created.
func storage(crd *CRD, v crdVersion, s *apiextensions.JSONSchemaProps) func(map[string]any) map[string]any {
	structural, err := structuralschema.NewStructural(s)
	return func(resource map[string]any) map[string]any {
		resource = runtime.DeepCopyJSON(resource)
		if v.Subresources != nil && v.Subresources.Status != nil {
			delete(resource, "status")
		}
		if err == nil && !crd.Spec.PreserveUnknownFields {
			pruning.Prune(resource, structural, true)
			defaulting.PruneNonNullableNullsWithoutDefaults(resource, structural)
			defaulting.Default(resource, structural)
		}
		return resource
	}
}

// withFailures attaches each failure to the change at its property, or to a new change where crdify sees none.
func withFailures(changes []Change, v crdVersion, failed []Failure) []Change {
	for _, failure := range failed {
		at := locate(schemaOf(v), failure.Err.Field)
		explains := func(c Change) bool {
			return c.Property == at.Property && (c.Required != "") == (failure.Err.Type == field.ErrorTypeRequired)
		}
		i := slices.IndexFunc(changes, func(c Change) bool { return explains(c) && c.Kind == Tightened })
		if i < 0 {
			i = slices.IndexFunc(changes, func(c Change) bool { return explains(c) && c.Kind == Other })
		}
		if i < 0 {
			i, changes = len(changes), append(changes, Change{Version: v.Name, Location: at, Detail: "refuses a value that was allowed"})
		}
		c := &changes[i]
		c.Kind, c.Harmless, c.Example = Tightened, false, cmp.Or(c.Example, &failure)
	}
	return changes
}

// locate follows a path in a resource, such as spec.ports[0].name, as far as the schema goes.
func locate(s *schema, path string) Location {
	var at Location
	for name := range strings.SplitSeq(strings.ReplaceAll(path, "[", ".["), ".") {
		next := step{propertiesKeyword, name}
		if strings.HasPrefix(name, "[") {
			next = step{keyword: itemsKeyword}
		} else if s.AdditionalProperties != nil {
			next = step{keyword: valuesKeyword}
		}
		child := next.from(s)
		if child == nil && slices.Contains(s.Required, name) {
			return at.enter(next)
		} else if child == nil {
			break
		}
		s, at = child, at.enter(next)
	}
	return at
}
