package apiserver

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// CRD returns the reasons why the server would refuse to create crd, by the newest server's own code.
// Paths are in the server's internal form: a schema that all versions share is at spec.validation.
func CRD(crd *apiextensionsv1.CustomResourceDefinition) field.ErrorList {
	// Defaults reach no deeper than the conversion stanza, so the schemas need no copy.
	defaulted := *crd
	defaulted.Spec.Conversion, defaulted.Status = crd.Spec.Conversion.DeepCopy(), apiextensionsv1.CustomResourceDefinitionStatus{}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&defaulted)
	var internal apiextensions.CustomResourceDefinition
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&defaulted, &internal, nil); err != nil {
		return field.ErrorList{field.Invalid(field.NewPath("spec"), field.OmitValueType{}, err.Error())}
	}
	dropBaselessSelectableFields(&internal.Spec)
	errs := validation.ValidateCustomResourceDefinition(context.Background(), &internal)
	// The server writes the status itself; an error there only repeats one in spec.versions.
	return slices.DeleteFunc(errs, func(err *field.Error) bool { return strings.HasPrefix(err.Field, "status") })
}
