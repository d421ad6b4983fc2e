package bundle

import (
	"math/rand/v2"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/source"
)

func crdWith(schema, versionFields string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.com}, spec: {group: example.com,
names: {kind: A, plural: as}, scope: Cluster, versions: [{name: v1, served: true, storage: true, ` + versionFields + `schema: {openAPIV3Schema: ` + schema + `}}]}}`
}

// randomSchema draws from few shapes, so that they repeat. Whether most keywords are valid depends on the properties beside them.
func randomSchema(r *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	if depth == 0 {
		if r.IntN(40) == 0 {
			return pick("{}", "{type: string, default: 1}", "{type: string, pattern: '('}", "{type: string, description: 1}")
		}
		return pick("{type: string}", "{type: string, description: Text.}", "{type: integer}", "{type: string, nullable: true}", "{type: object}",
			"{type: string, x-kubernetes-validations: [{rule: \"self.matches('a+b')\"}]}")
	}
	var properties []string
	for _, name := range []string{"a", "b", "kind", "metadata"}[:2+r.IntN(8)/6*(1+r.IntN(2))] {
		properties = append(properties, name+": "+randomSchema(r, r.IntN(depth)))
	}
	object := "{type: object, required: [b], properties: {" + strings.Join(properties, ", ") + "}"
	if r.IntN(5) == 0 {
		object += pick(", default: {b: x}", ", default: {b: 1}", ", x-kubernetes-validations: [{rule: 'self.b > 0'}]", ", x-kubernetes-embedded-resource: true",
			", additionalProperties: {type: string}", ", anyOf: [{properties: {b: {minLength: 1}}}]")
	}
	switch object += "}"; r.IntN(8) {
	case 0:
		return "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b], items: " + object + "}"
	case 1:
		return "{type: array, items: " + object + "}"
	case 2:
		return "{type: object, additionalProperties: " + object + "}"
	}
	return object
}

func TestThinningKeepsTheVerdict(t *testing.T) {
	r, sound := rand.New(rand.NewPCG(1, 2)), &soundSchemas{}
	verdicts := map[bool]int{}
	for range 1500 {
		text := crdWith(randomSchema(r, 3), []string{"", "", "", "selectableFields: [{jsonPath: .a.b}], "}[r.IntN(4)])
		file := &source.File{Text: text}
		object := newObject(file.Root(source.Parse(text)[0].Root), sound)
		got := len(object.Mismatches)+len(object.CRD.Refusals) == 0

		var whole apiextensionsv1.CustomResourceDefinition
		want := !strings.Contains(text, "description: 1") && yaml.Unmarshal([]byte(text), &whole) == nil && len(apiserver.CRD(&whole)) == 0
		if verdicts[want]++; got != want {
			t.Fatalf("accepted: %v, but the whole gives %v:\n%s", got, apiserver.CRD(&whole), text)
		}
	}
	if verdicts[true] < 200 || verdicts[false] < 200 {
		t.Errorf("the verdicts are too one-sided to show anything: %v", verdicts)
	}
}

func TestThinningDropsRepeats(t *testing.T) {
	const fields = "properties: {name: {type: string}, size: {type: integer}}}"
	text := crdWith("{type: object, properties: {spec: {type: object, properties: {"+
		"a: {type: object, description: One., "+fields+", b: {type: object, description: Two., "+fields+", c: {type: boolean}}}}}", "")
	thin := (&thinner{&soundSchemas{}, map[uint64]bool{}}).crd(*source.Parse(text)[0].Root)
	if json := string(thin.AppendJSON(nil)); strings.Contains(json, `"b"`) || !strings.Contains(json, `"a"`) || !strings.Contains(json, `"c"`) {
		t.Errorf("want a and c, but not b:\n%s", json)
	}
}
