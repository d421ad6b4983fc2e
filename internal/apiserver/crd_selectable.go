package apiserver

import (
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
)

// dropBaselessSelectableFields removes the selectable fields of a schema that is absent or has no structural form.
// The server's validation panics on them, and without them it refuses the schema itself.
func dropBaselessSelectableFields(spec *apiextensions.CustomResourceDefinitionSpec) {
	drop := func(fields *[]apiextensions.SelectableField, holder *apiextensions.CustomResourceValidation) {
		if len(*fields) == 0 || holder == nil {
			return
		}
		if structural, _ := schema.NewStructural(holder.OpenAPIV3Schema); structural == nil {
			*fields = nil
		}
	}
	drop(&spec.SelectableFields, spec.Validation)
	for i := range spec.Versions {
		drop(&spec.Versions[i].SelectableFields, spec.Versions[i].Schema)
	}
}
