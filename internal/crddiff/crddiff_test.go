package crddiff

import (
	"math/rand/v2"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/crdify/pkg/runner"
)

func generate(r *rand.Rand, depth int) *schema {
	s := &schema{Type: "object"}
	switch choice := r.IntN(6); {
	case depth == 0 || choice == 0:
		s.Type = "string"
	case choice == 1:
		s.Type, s.Items = "array", &apiextensionsv1.JSONSchemaPropsOrArray{Schema: generate(r, depth-1)}
	case choice == 2:
		s.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: generate(r, depth-1)}
	default:
		s.Properties = map[string]schema{"a": *generate(r, depth-1), "b": *generate(r, depth-1)}
	}
	if r.IntN(2) == 0 {
		editKeyword(r, s)
	}
	return s
}

func editKeyword(r *rand.Rand, s *schema) {
	values := []apiextensionsv1.JSON{{Raw: []byte(`"x"`)}, {Raw: []byte(`"y"`)}}
	words := []string{"", "a", "b"}
	edits := []func(){
		func() { s.Description = words[r.IntN(3)] },
		func() { s.Pattern = words[r.IntN(3)] },
		func() { s.Format = words[r.IntN(3)] },
		func() { s.Enum = values[:r.IntN(3)] },
		func() { s.Default = &values[r.IntN(2)] },
		// With two names, crdify's verdict on served versions follows the order of a map.
		func() { s.Required = words[1 : 1+r.IntN(2)] },
		func() { s.MaxLength = []*int64{nil, new(int64(1)), new(int64(2))}[r.IntN(3)] },
		func() { s.Nullable = !s.Nullable },
		func() { s.Type = []string{"", "object", "string"}[r.IntN(3)] },
		func() { s.AnyOf = []schema{{Required: []string{"a"}}, {Required: []string{"b"}}}[:r.IntN(3)] },
		func() { s.OneOf = []schema{{Required: []string{"a"}}, {Required: []string{"b"}}}[:r.IntN(3)] },
		func() { delete(s.Properties, "a") },
		func() {
			if s.Properties != nil {
				s.Properties["c"] = schema{Type: "string"}
			}
		},
	}
	edits[r.IntN(len(edits))]()
	// An empty list is no list once it has been JSON.
	s.Enum, s.Required = append([]apiextensionsv1.JSON(nil), s.Enum...), append([]string(nil), s.Required...)
	s.AnyOf, s.OneOf = append([]schema(nil), s.AnyOf...), append([]schema(nil), s.OneOf...)
}

// edited is a copy with one edit at some depth.
func edited(r *rand.Rand, s *schema) *schema {
	s = s.DeepCopy()
	switch child, hasChild := s.Properties["b"]; {
	case r.IntN(3) == 0:
		editKeyword(r, s)
	case hasChild:
		s.Properties["b"] = *edited(r, &child)
	case s.Items != nil:
		s.Items.Schema = edited(r, s.Items.Schema)
	case s.AdditionalProperties != nil:
		s.AdditionalProperties.Schema = edited(r, s.AdditionalProperties.Schema)
	default:
		editKeyword(r, s)
	}
	return s
}

func crdOf(schemas ...*schema) *CRD {
	crd := &CRD{}
	for i, s := range schemas {
		crd.Spec.Versions = append(crd.Spec.Versions, crdVersion{
			Name: []string{"v1", "v2"}[i], Served: true, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: s},
		})
	}
	return crd
}

func TestVerdictIsThatOfCrdify(t *testing.T) {
	crdify, err := runner.New(new(olmV1Config()), runner.DefaultRegistry())
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[bool]int{}
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		base := generate(r, 3)
		other := edited(r, base)
		pair := [][2]*CRD{
			{crdOf(base), crdOf(other)},
			{crdOf(base), crdOf(base, other)},
			{crdOf(base, other), crdOf(edited(r, base), other)},
		}[seed%3]
		changes := Compare(pair[0], pair[1], false, nil)
		refused := slices.ContainsFunc(changes, func(c Change) bool { return c.Check != "" })
		if results := crdify.Run(pair[0], pair[1]); results.HasFailures() != refused {
			t.Fatalf("seed %d: got %+v, but crdify says:\n%s", seed, changes, results.RenderPlainText())
		}
		verdicts[refused]++
	}
	if verdicts[true] < 200 || verdicts[false] < 200 {
		t.Errorf("too few cases have one of the verdicts: %v", verdicts)
	}
}

func TestVersionWithoutSchema(t *testing.T) {
	bare, strict := crdOf(nil), crdOf(&schema{Type: "object", Required: []string{"spec"}})
	bare.Spec.Group, bare.Spec.Names.Kind, bare.Spec.Versions[0].Schema = "example.com", "Widget", nil
	changes := Compare(bare, strict, false, []map[string]any{nil, {"apiVersion": "example.com/v1", "kind": "Widget"}})
	if len(changes) != 1 || changes[0].Property != "spec" || changes[0].Example.Index != 1 {
		t.Errorf("a schema is added: got %+v", changes)
	}
	if changes := Compare(strict, bare, false, nil); len(changes) != 0 {
		t.Errorf("the schema is dropped: got %+v", changes)
	}
}
