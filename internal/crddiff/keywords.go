package crddiff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/crdify/pkg/config"
	"sigs.k8s.io/crdify/pkg/runner"
	"sigs.k8s.io/crdify/pkg/validations"
	"sigs.k8s.io/crdify/pkg/validations/property"
)

// olmV1Config is how operator-controller sets up crdify for its CRD upgrade safety check.
func olmV1Config() config.Config {
	return config.Config{
		Conversion:           config.ConversionPolicyIgnore,
		UnhandledEnforcement: config.EnforcementPolicyError,
		Validations: []config.ValidationConfig{
			{Name: "description", Enforcement: config.EnforcementPolicyNone},
			{Name: "enum", Enforcement: config.EnforcementPolicyError, Configuration: map[string]any{"additionPolicy": property.AdditionPolicyAllow}},
		},
	}
}

// comparators are crdify's checks of one property, in the order of their names. Each is named after its keyword.
var comparators = sync.OnceValue(func() []validations.Comparator[schema] {
	all, err := validations.LoadValidationsFromRegistry(runner.DefaultRegistry())
	if err == nil {
		all, err = validations.ConfigureValidations(all, runner.DefaultRegistry(), olmV1Config())
	}
	if err != nil {
		panic(err) // The configuration is fixed.
	}
	var sorted []validations.Validation
	for _, name := range slices.Sorted(maps.Keys(all)) {
		sorted = append(sorted, all[name])
	}
	return validations.ComparatorsForValidations[schema](sorted...)
})

// compareKeywords compares two schemas without their properties and items.
func compareKeywords(old, updated *schema, at Location) []Change {
	before, after := *old, *updated
	before.Properties, before.Items, before.Description = nil, nil, ""
	after.Properties, after.Items, after.Description = nil, nil, ""
	if reflect.DeepEqual(&before, &after) {
		return nil
	}
	// Each comparator clears what it has judged, and whatever still differs is refused as unhandled.
	restBefore, restAfter := normalised(&before), normalised(&after)
	pair := keywordPair{keywordsOf(restBefore), keywordsOf(restAfter)}
	var changes []Change
	for _, comparator := range comparators() {
		switch result := comparator.Compare(restBefore, restAfter); {
		case len(result.Errors) == 0:
		case result.Name == "required":
			changes = append(changes, requirements(old, updated, at)...)
		default:
			c := pair.change(result.Name, result.Name, at, result.Errors...)
			if !at.isCondition && tightens(result.Name, old, updated) {
				c.Kind, c.Harmless = Tightened, false
			}
			changes = append(changes, c)
		}
	}
	rest := keywordPair{keywordsOf(restBefore), keywordsOf(restAfter)}
	for _, keyword := range sets.List(sets.KeySet(rest.before).Union(sets.KeySet(rest.after))) {
		if !bytes.Equal(rest.before[keyword], rest.after[keyword]) {
			changes = append(changes, rest.change(keyword, "unhandled", at, string(rest.before[keyword])+" "+string(rest.after[keyword])))
		}
	}
	return changes
}

// normalised is a copy whose values are spelt as after a trip through the API server, since crdify compares their bytes.
func normalised(s *schema) *schema {
	s = s.DeepCopy()
	respell := func(value *apiextensionsv1.JSON) {
		var decoded any
		if value != nil && json.Unmarshal(value.Raw, &decoded) == nil {
			value.Raw, _ = json.Marshal(decoded) // It was JSON a moment ago.
		}
	}
	respell(s.Default)
	respell(s.Example)
	for i := range s.Enum {
		respell(&s.Enum[i])
	}
	return s
}

// tightens tells, for a keyword that crdify refuses, whether it can also refuse an existing resource.
func tightens(keyword string, old, updated *schema) bool {
	switch keyword {
	case "type":
		wasImplied := old.Type == "" && (updated.Type == "object" && len(old.Properties) > 0 || updated.Type == "array" && old.Items != nil)
		widens := updated.Type == "" || old.Type == "integer" && updated.Type == "number"
		return !wasImplied && !widens
	case "enum":
		return len(updated.Enum) > 0
	case "pattern":
		return updated.Pattern != ""
	case "minLength":
		return *updated.MinLength > 0
	case "minItems":
		return *updated.MinItems > 0
	}
	return strings.HasPrefix(keyword, "min") || strings.HasPrefix(keyword, "max")
}

// requirements has a change for each property that is newly required.
func requirements(old, updated *schema, at Location) []Change {
	var changes []Change
	for _, name := range sets.List(sets.New(updated.Required...).Delete(old.Required...)) {
		c := Change{Location: at, Keyword: "required", Required: name, Detail: "is now required", Check: "required", Harmless: true}
		c.Property = at.enter(step{propertiesKeyword, name}).Property
		c.refusals = []string{c.Property + " required"}
		// The old default has put the property into every resource.
		if !at.isCondition && old.Properties[name].Default == nil {
			c.Kind, c.Harmless = Tightened, false
		}
		changes = append(changes, c)
	}
	return changes
}

type keywords map[string]json.RawMessage

func keywordsOf(s *schema) keywords {
	var found keywords
	text, _ := json.Marshal(s) // A schema that was decoded from JSON encodes.
	_ = json.Unmarshal(text, &found)
	return found
}

type keywordPair struct{ before, after keywords }

func (p keywordPair) change(keyword, check string, at Location, errors ...string) Change {
	return Change{
		Location: at, Keyword: keyword, Check: check, Detail: p.describe(keyword), Harmless: true,
		refusals: []string{fmt.Sprint(at.Path, keyword, errors)},
	}
}

func (p keywordPair) describe(keyword string) string {
	const longest = 60
	before, after := p.before[keyword], p.after[keyword]
	switch {
	case keyword == "enum" && before != nil && after != nil:
		return "no longer allows " + lostValues(before, after)
	case after == nil:
		return "loses its " + keyword
	case before == nil && len(after) <= longest:
		return fmt.Sprintf("gains %s: %s", keyword, after)
	case before == nil:
		return "gains " + keyword
	case len(before) <= longest && len(after) <= longest:
		return fmt.Sprintf("changes %s from %s to %s", keyword, before, after)
	}
	return "changes its " + keyword
}

func lostValues(before, after json.RawMessage) string {
	const most = 5
	valuesOf := func(list json.RawMessage) sets.Set[string] {
		var items []json.RawMessage
		_ = json.Unmarshal(list, &items) // An enum is a list.
		values := sets.New[string]()
		for _, item := range items {
			values.Insert(string(item))
		}
		return values
	}
	lost := sets.List(valuesOf(before).Difference(valuesOf(after)))
	if len(lost) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(lost[:most], ", "), len(lost)-most)
	}
	return strings.Join(lost, ", ")
}
