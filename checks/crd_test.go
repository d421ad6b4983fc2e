package checks

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	crdSpecSchema = "spec.versions[0].schema.openAPIV3Schema.properties.spec"
	ownedPath     = "spec.customresourcedefinitions.owned"
)

func TestCRDInvalid(t *testing.T) {
	testRule(t, "crd-invalid",
		ruleCase{name: "name", changes: changes(set(crdFile, "spec.names.plural", "gadgets")), want: one(Error, "widgets.shop.example.com", "spec.names.plural")},
		ruleCase{name: "no storage version", changes: changes(set(crdFile, "spec.versions[0].storage", "false")), want: one(Error, "versions", "storage version")},
		ruleCase{name: "printer column", changes: changes(set(crdFile, "spec.versions[0].additionalPrinterColumns", "[{name: a, type: text, jsonPath: .a}]")), want: one(Error, "text")},
		ruleCase{name: "namespace", changes: changes(set(crdFile, "metadata.namespace", "system")), want: one(Error, "system", "operator-sdk")},
		ruleCase{name: "v1beta1 by today's rules", changes: changes(betaCRD), targets: on("olm:0.18.3"), want: one(Error, "spec", "preserveUnknownFields")},
		ruleCase{name: "v1beta1 where it is gone", changes: changes(betaCRD), also: []string{"api-removed"}},
		ruleCase{name: "generated status", changes: changes(set(crdFile, "status", "{acceptedNames: {kind: '', plural: ''}, storedVersions: [v0]}"))},
	)
}

func TestCRDSchemaInvalid(t *testing.T) {
	size := func(key, value string) []change {
		return changes(set(crdFile, crdSpecSchema+".properties.size."+key, value))
	}
	rules := func(rule string) change {
		return set(crdFile, crdSpecSchema+".x-kubernetes-validations", "[{rule: '"+rule+"'}]")
	}
	tags := set(crdFile, crdSpecSchema+".properties.tags", "{type: array, items: {type: string}}")
	testRule(t, "crd-schema-invalid",
		ruleCase{name: "no type", changes: changes(unset(crdFile, crdSpecSchema+".properties.size.type")), want: one(Error, "size", "size.type", "must not be empty")},
		ruleCase{name: "default", changes: size("default", "0"), want: one(Error, "0", "greater than or equal to 1")},
		ruleCase{name: "pattern", changes: changes(set(crdFile, crdSpecSchema+".properties.color.pattern", "a(?!b)")), want: one(Error, "a(?!b)")},
		ruleCase{name: "no schema", changes: changes(unset(crdFile, "spec.versions[0].schema")), want: one(Error, "v1", "Required")},
		ruleCase{name: "CEL", changes: changes(rules("self.weight > 0")), want: one(Error, "'self.weight > 0'", "undefined field")},
		ruleCase{name: "CEL cost", changes: changes(tags, rules("self.tags.all(a, self.tags.exists(b, a == b))")), want: one(Error, "", "cost")},
		ruleCase{name: "CEL before it counted", changes: changes(rules("self.weight > 0")), targets: on("kubernetes:1.24")},
		ruleCase{name: "sound", changes: append(size("default", "1"), rules("self.size > 0"))},
	)
}

func TestCRDCELUnsupported(t *testing.T) {
	rules := changes(set(crdFile, crdSpecSchema+".properties.color", "{type: string, maxLength: 40, x-kubernetes-validations: [{rule: isQuantity(self)}, {rule: isIP(self)}]}"))
	testRule(t, "crd-cel-unsupported",
		ruleCase{name: "boundary", changes: rules, targets: on("kubernetes:1.30-1.31"), want: []want{{at: "isIP(self)", says: []string{"1.31"}, targets: on("kubernetes:1.30")}}},
		ruleCase{name: "range", changes: rules, targets: bundleDefaults, want: []want{{fixed: "v4.18"}}},
		ruleCase{name: "before rules counted", changes: rules, targets: on("kubernetes:1.24")},
	)
}

// copyOfCRD ships the CRD again in another file, with replacements.
func copyOfCRD(oldAndNew ...string) change {
	return func(t *testing.T, dir string) {
		write("manifests/z.yaml", strings.NewReplacer(oldAndNew...).Replace(readText(t, filepath.Join(dir, crdFile))))(t, dir)
	}
}

var (
	noExamples    = unset(csvFile, "metadata.annotations.alm-examples")
	secondVersion = set(crdFile, "spec.versions[1]", "{name: v0, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}")
)

func TestCRDOwnedMissing(t *testing.T) {
	owns := func(key, value string) []change {
		return changes(noExamples, set(csvFile, ownedPath+"[0]."+key, value))
	}
	testRule(t, "crd-owned-missing",
		ruleCase{name: "not shipped", changes: changes(remove(crdFile)), want: one(Error, "widgets.shop.example.com", "does not ship")},
		ruleCase{name: "plural", changes: owns("name", "widget.shop.example.com"), want: one(Error, "widget.shop.example.com", "set name to widgets.shop.example.com")},
		ruleCase{name: "no group", changes: changes(set(csvFile, ownedPath+"[1]", "{name: gadgets, version: v1, kind: Gadget}")), want: one(Error, "gadgets")},
		ruleCase{name: "version", changes: owns("version", "v2"), want: one(Error, "v2")},
		ruleCase{name: "kind", changes: owns("kind", "Widgets"), want: one(Error, "Widgets", "set kind to Widget")},
		ruleCase{name: "listed twice", changes: changes(set(csvFile, ownedPath+"[1]", "{name: 'widgets.shop.example.com', version: v1, kind: Widget}")), want: one(Error, "'widgets.shop.example.com'", "twice")},
		ruleCase{name: "second document", changes: changes(replace(crdFile, "", configMap+"---\n")), want: one(Error, "", "not the first document")},
		ruleCase{name: "in a broken file", changes: changes(replace(crdFile, "spec:", "spec: [")), also: []string{"manifest-parse"}},
	)
}

func TestCRDOwnedMismatch(t *testing.T) {
	testRule(t, "crd-owned-mismatch",
		ruleCase{name: "owned", changes: changes(secondVersion, set(csvFile, ownedPath+"[1]", "{name: widgets.shop.example.com, version: v0, kind: Widget}")), want: one(Error, "v0", "not served")},
		ruleCase{name: "not owned", changes: changes(secondVersion)},
	)
}

func TestCRDNotOwned(t *testing.T) {
	testRule(t, "crd-not-owned",
		ruleCase{name: "with two versions", changes: changes(secondVersion, copyOfCRD("widget", "gadget", "Widget", "Gadget")), want: one(Error, "gadgets.shop.example.com")},
		ruleCase{name: "one version is enough", changes: changes(secondVersion)},
	)
}

func TestCRDDuplicate(t *testing.T) {
	testRule(t, "crd-duplicate",
		ruleCase{name: "same name", changes: changes(copyOfCRD()), want: one(Error, "widgets.shop.example.com", "twice")},
		ruleCase{name: "same kind", changes: changes(copyOfCRD("widgets", "things")), want: one(Error, "things.shop.example.com")},
		ruleCase{name: "same kind in another group", changes: changes(copyOfCRD("shop", "depot"), set(csvFile, ownedPath+"[1]", "{name: widgets.depot.example.com, version: v1, kind: Widget}"))},
	)
}
