package apiserver

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// csvSchemaJSON holds those constraints of the CSV's CRD that a typed CSV can still break; the whole CRD takes
// longer to parse than a bundle takes to lint. To write it again: go test -run TestCSVSchemaIsCurrent -update
//
//go:embed csv_schema.json
var csvSchemaJSON []byte

var csvSchema = sync.OnceValues(func() (*schema.Structural, validation.SchemaValidator) {
	var versioned apiextensionsv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	mustLoad(json.Unmarshal(csvSchemaJSON, &versioned))
	mustLoad(apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&versioned, &internal, nil))
	structural, err := schema.NewStructural(&internal)
	mustLoad(err)
	return structural, validation.NewSchemaValidatorFromOpenAPI(structural.ToKubeOpenAPI())
})

func mustLoad(err error) {
	if err != nil {
		panic("the embedded CSV schema is broken: " + err.Error())
	}
}

// CSV returns where csv, as OLM sends it, breaks the schema of the newest ClusterServiceVersion CRD.
// Metadata is not part of that schema.
func CSV(csv *v1alpha1.ClusterServiceVersion) field.ErrorList {
	structural, validator := csvSchema()
	object := encodeStruct(reflect.ValueOf(csv).Elem(), structural)
	errs := append(validation.ValidateCustomResource(nil, object, validator), listtype.ValidateListSetsAndMaps(nil, structural, object)...)
	slices.SortFunc(errs, func(a, b *field.Error) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Detail, b.Detail))
	})
	// A list's keys are checked twice when they are missing, and a raw value once for its type and once for its format.
	return slices.CompactFunc(errs, func(a, b *field.Error) bool { return a.Field == b.Field })
}
