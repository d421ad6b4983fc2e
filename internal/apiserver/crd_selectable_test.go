package apiserver

import (
	"fmt"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestSelectableFieldsOfUnusableSchema(t *testing.T) {
	const text = `
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, storage: true, selectableFields: [{jsonPath: .color}], schema: %s}, %s]`
	for _, schema := range []string{`{}`, `{openAPIV3Schema: {type: object, $ref: other}}`} {
		for _, otherVersion := range []string{``, `{name: v2, schema: {openAPIV3Schema: {type: object}}}`} {
			var crd apiextensionsv1.CustomResourceDefinition
			if err := yaml.Unmarshal(fmt.Appendf(nil, text, schema, otherVersion), &crd); err != nil {
				t.Fatal(err)
			}
			if errs := CRD(&crd); len(errs) == 0 || !strings.Contains(errs[0].Field, "openAPIV3Schema") {
				t.Errorf("schema %s beside %q: got %v, want a refusal of the schema", schema, otherVersion, errs)
			}
		}
	}
}
