package checks

import (
	"os"
	"testing"

	apierrors "github.com/operator-framework/api/pkg/validation/errors"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/pool"
)

func TestCSVName(t *testing.T) {
	testRule(t, "csv-name",
		ruleCase{name: "plus", changes: changes(set(csvFile, "metadata.name", "widget.v1.2.0+1")), want: one(Error, "widget.v1.2.0+1", "metadata.name")},
		ruleCase{name: "replaces", changes: changes(set(csvFile, "spec.replaces", "Widget.v1")), want: one(Error, "Widget.v1", "spec.replaces")},
		ruleCase{name: "replaces itself", changes: changes(set(csvFile, "spec.replaces", "widget-operator.v1.2.0")), want: one(Error, "", "itself")},
		ruleCase{name: "pre-release", changes: changes(set(csvFile, "metadata.name", "widget.v1.2.0-rc.1"))},
	)
}

func TestCSVReleaseName(t *testing.T) {
	release, named := set(csvFile, "spec.release", `"2"`), set(csvFile, "metadata.name", "widget-operator-v1.2.0-2")
	testRule(t, "csv-release-name",
		ruleCase{name: "wrong name", changes: changes(release), want: one(Error, "widget-operator.v1.2.0", "widget-operator-v1.2.0-2")},
		ruleCase{name: "with substitutesFor", changes: changes(release, named, annotate("olm.substitutesFor", "a.v1.0.0")), want: one(Error, "olm.substitutesFor")},
		ruleCase{name: "right name", changes: changes(release, named)},
	)
}

func TestCSVRequiredField(t *testing.T) {
	testRule(t, "csv-required-field",
		ruleCase{name: "display name", changes: changes(unset(csvFile, "spec.displayName")), want: one(Error, "spec", "spec.displayName")},
		ruleCase{name: "strategy", changes: changes(unset(csvFile, "spec.install.strategy")), want: one(Error, "install", "spec.install.strategy")},
		ruleCase{name: "apiVersion", changes: changes(unset(csvFile, "apiVersion")), want: one(Error, "", "apiVersion")},
		ruleCase{name: "optional fields", changes: changes(unset(csvFile, "spec.description"), unset(csvFile, "spec.provider"))},
	)
}

func TestCSVSchemaInvalid(t *testing.T) {
	twice := changes(set(csvFile, containerPath+".env", "[{name: A, value: a}, {name: A, value: b}]"))
	testRule(t, "csv-schema-invalid",
		ruleCase{name: "repeated variable", changes: twice, want: one(Error, "A", "Duplicate value")},
		ruleCase{name: "on an older schema", changes: twice, targets: on("openshift:4.14"), want: one(Warning, "A")},
		ruleCase{name: "webhook type", changes: changes(set(csvFile, webhookPath+".type", "Validating")), want: one(Error, "Validating", "supported values")},
		ruleCase{name: "no selector is the deployment's fault", changes: changes(unset(csvFile, deploymentPath+".spec.selector")), also: []string{"deployment-selector"}},
		ruleCase{name: "no verbs is the rule's fault", changes: changes(unset(csvFile, "spec.install.spec.clusterPermissions[0].rules[0].verbs")), also: []string{"rbac-rule-invalid"}},
		ruleCase{name: "one port, two protocols", changes: changes(set(csvFile, containerPath+".ports[1]", "{containerPort: 9443, protocol: UDP}"))},
	)
}

func TestCSVStrategyInvalid(t *testing.T) {
	other := changes(set(csvFile, "spec.install.strategy", "Deployment"))
	testRule(t, "csv-strategy-invalid",
		ruleCase{name: "wrong case", changes: other, want: one(Error, "Deployment")},
		ruleCase{name: "OLMv1", changes: other, targets: on("olmv1")},
	)
}

func TestCSVInstallModes(t *testing.T) {
	testRule(t, "csv-install-modes",
		ruleCase{name: "none listed", changes: changes(unset(csvFile, "spec.installModes")), want: one(Error, "spec")},
		ruleCase{name: "none supported", changes: changes(set(csvFile, "spec.installModes[3].supported", "false")), want: one(Error, "installModes")},
		ruleCase{name: "twice", changes: changes(set(csvFile, "spec.installModes[1].type", "OwnNamespace")), want: one(Error, "OwnNamespace", "twice")},
		ruleCase{name: "misspelt", changes: changes(set(csvFile, "spec.installModes[3].type", "AllNamespace")), want: one(Warning, "AllNamespace", `"AllNamespaces"`)},
		ruleCase{name: "only the supported one", changes: changes(set(csvFile, "spec.installModes", "[{type: AllNamespaces, supported: true}]"))},
	)
}

func TestCSVUnknownField(t *testing.T) {
	miscased := changes(replace(csvFile, "webhookdefinitions", "webhookDefinitions"))
	testRule(t, "csv-unknown-field",
		ruleCase{name: "container's field on the pod", changes: changes(set(csvFile, podPath+".securityContext.capabilities", "{drop: [ALL]}")), want: one(Warning, "capabilities", "securityContext of each container")},
		ruleCase{name: "pod's field on the container", changes: changes(set(csvFile, containerPath+".securityContext.fsGroup", "1")), want: one(Warning, "fsGroup", `container "manager"`, "the pod's securityContext")},
		ruleCase{name: "one level too high", changes: changes(set(csvFile, deploymentPath+".spec.template.tolerations", "[{key: a}]")), want: one(Warning, "tolerations", "template.spec")},
		ruleCase{name: "misspelt", changes: changes(set(csvFile, containerPath+".securityContext.readOnlyRootFileSytem", "true")), want: one(Warning, "readOnlyRootFileSytem", "readOnlyRootFilesystem")},
		ruleCase{name: "harmless", changes: changes(set(csvFile, "spec.customresourcedefinitions.owned[0].group", "shop.example.com")), want: one(Note, "group")},
		ruleCase{name: "wrong case on OLMv1", changes: miscased, targets: on("olmv1"), want: []want{{severity: Error, at: "webhookDefinitions", fixed: "webhookdefinitions:"}}},
		ruleCase{name: "wrong case on classic OLM", changes: miscased},
		ruleCase{name: "status and nulls", changes: changes(set(csvFile, "status.color", "red"), set(csvFile, podPath+".color", "null"))},
	)
}

func TestCSVExamplesInvalid(t *testing.T) {
	examples := func(text string) []change { return changes(annotate("alm-examples", text)) }
	testRule(t, "csv-examples-invalid",
		ruleCase{name: "trailing comma", changes: changes(replace(csvFile, `{"size": 3}`, `{"size": 3,}`)), want: []want{{at: ",", fixed: `{"size": 3}}]`}}},
		ruleCase{name: "not owned", changes: changes(replace(csvFile, `"shop.example.com/v1"`, `"shop.example.com/v2"`)), want: one(Error, `"shop.example.com/v2"`, `"Widget"`)},
		ruleCase{name: "no list", changes: examples(`{"apiVersion": "shop.example.com/v1", "kind": "Widget"}`), want: one(Error, "", "not a list")},
		ruleCase{name: "no kind", changes: examples(`[{"apiVersion": "shop.example.com/v1"}]`), want: one(Error, `"apiVersion"`)},
		ruleCase{name: "empty list", changes: examples("[]")},
	)
}

func TestCSVExamplesMissing(t *testing.T) {
	testRule(t, "csv-examples-missing",
		ruleCase{name: "no annotation", changes: changes(unset(csvFile, "metadata.annotations.alm-examples")), want: one(Note, "annotations", "Widget v1")},
		ruleCase{name: "empty list", changes: changes(annotate("alm-examples", "[]")), want: one(Note, "alm-examples", "Widget v1")},
		ruleCase{name: "both keys", changes: changes(annotate("olm.examples", "[]")), want: one(Note, "olm.examples")},
		ruleCase{name: "no API to show", changes: changes(unset(csvFile, "metadata.annotations.alm-examples"), unset(csvFile, "spec.customresourcedefinitions"), remove(crdFile))},
	)
}

func TestCSVAnnotationCase(t *testing.T) {
	testRule(t, "csv-annotation-case",
		ruleCase{name: "lower case", changes: changes(annotate("olm.skiprange", "<1.2.0")), want: []want{{at: "olm.skiprange", fixed: "olm.skipRange:"}}},
		ruleCase{name: "right case", changes: changes(annotate("olm.skipRange", "<1.2.0"))},
	)
}

func TestCSVAnnotationJSON(t *testing.T) {
	subscription := func(text string) []change {
		return changes(annotate("operators.openshift.io/valid-subscription", text))
	}
	testRule(t, "csv-annotation-json",
		ruleCase{name: "boolean", changes: subscription("false"), want: one(Error, `"false"`, "valid-subscription", "crash")},
		ruleCase{name: "JSON string", changes: subscription(`"Gold"`), want: one(Error, "")},
		ruleCase{name: "prose", changes: subscription("Gold plan"), want: one(Warning, "Gold plan")},
		ruleCase{name: "trailing comma", changes: subscription(`["Gold",]`), want: []want{{severity: Warning, at: ",", fixed: `["Gold"]`}}},
		ruleCase{name: "list for an object", changes: changes(annotate("operatorframework.io/initialization-resource", "[]")), want: one(Warning, "", "object")},
		ruleCase{name: "array", changes: subscription(`["Gold"]`)},
		ruleCase{name: "empty", changes: subscription("")},
	)
}

func TestCSVPropertiesAnnotation(t *testing.T) {
	testRule(t, "csv-properties-annotation",
		ruleCase{name: "annotation", changes: changes(annotate("olm.properties", "[]")), want: one(Note, "olm.properties")},
		ruleCase{name: "file", changes: changes(write(propertiesFile, "properties:\n- {type: a, value: b}\n"))},
	)
}

func TestRelatedImageInvalid(t *testing.T) {
	related := func(image string) []change {
		return changes(set(csvFile, "spec.relatedImages", "- name: a\n  image: "+image))
	}
	testRule(t, "related-image-invalid",
		ruleCase{name: "scheme", changes: related("oci://registry.example.com/a:1"), want: one(Error, "oci://registry.example.com/a:1")},
		ruleCase{name: "empty", changes: related(`""`), want: one(Error, `""`, "empty")},
		ruleCase{name: "port and tag", changes: related("registry.example.com:5000/a:1")},
	)
}

// No result of today's validators is unclaimed, so this plants one.
func TestValidatorError(t *testing.T) {
	loader := &bundle.Loader{Pool: pool.New(1)}
	s := newSubject(loader.Load(t.Context(), os.DirFS(fixture(t)), "bundle", true), &settings{rules: []*rule{&validatorError}})
	s.verdicts.results = map[*validator][]apierrors.Error{&csvValidator: {
		{Level: apierrors.LevelError, Detail: "a new\ncheck failed"},
		{Level: apierrors.LevelError, Detail: "install modes not found"},
		{Level: apierrors.LevelWarn, Detail: "new advice"},
	}}
	if faults, _ := s.judge(nil, company{}); len(faults) != 1 || faults[0].message != "a standard validator says: a new check failed" {
		t.Errorf("got:\n%s", describe(s.publish(faults)))
	}
}
