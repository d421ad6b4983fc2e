package checks

import (
	"strings"
	"testing"
)

func TestWebhookRulesForbidden(t *testing.T) {
	covers := func(group, resource string) []change {
		return changes(set(csvFile, webhookPath+".rules[0].apiGroups", "["+group+"]"), set(csvFile, webhookPath+".rules[0].resources", "["+resource+"]"))
	}
	const admission = "admissionregistration.k8s.io"
	testRule(t, "webhook-rules-forbidden", fitForOldOpenShift(
		ruleCase{name: "all groups", changes: covers(`"*"`, "pods"), targets: onEachOLM, want: []want{{severity: Error, at: `"*"`, says: []string{"all groups"}, targets: onEachOLM}}},
		ruleCase{name: "classic OLM's group", changes: covers("operators.coreos.com", "subscriptions"), targets: onEachOLM, want: []want{{targets: onEachOLM[:2]}}},
		ruleCase{name: "OLMv1's group", changes: covers("olm.operatorframework.io", "clusterextensions"), targets: onEachOLM, want: []want{{targets: onOLMv1}}},
		ruleCase{name: "the kind", changes: covers(admission, "MutatingWebhookConfiguration"), targets: onEachOLM, want: []want{{targets: onEachOLM}}},
		ruleCase{name: "the plural", changes: covers(admission, "validatingwebhookconfigurations"), targets: onEachOLM,
			want: []want{{at: "validatingwebhookconfigurations", says: []string{"forbidden rule"}, targets: onOLMv1}}},
		ruleCase{name: "another resource", changes: covers(admission, "validatingadmissionpolicies"), targets: onEachOLM},
		ruleCase{name: "all of another group", changes: covers("apps", `"*"`), targets: onEachOLM},
		ruleCase{name: "OLMv1 skips a conversion webhook", changes: changes(conversionWebhook, set(csvFile, secondWebhookPath+".rules", `[{apiGroups: ["*"]}]`)), targets: onOLMv1},
	)...)
}

func TestWebhookNameInvalid(t *testing.T) {
	named := func(name string) []change { return changes(set(csvFile, webhookPath+".generateName", name)) }
	twin := func(kind string) []change {
		return changes(secondWebhook(kind, "validate-widget.shop.example.com", "containerPort: 9443"))
	}
	conversionNamed := func(name string) []change {
		return changes(conversionWebhook, set(csvFile, secondWebhookPath+".generateName", name))
	}
	testRule(t, "webhook-name-invalid", fitForOldOpenShift(
		ruleCase{name: "repeated", changes: twin("ValidatingAdmissionWebhook"), targets: onEachOLM, want: []want{{severity: Error, says: []string{"repeated"}, targets: onEachOLM}}},
		ruleCase{name: "repeated in another type", changes: twin("MutatingAdmissionWebhook"), targets: onEachOLM, want: []want{{targets: onEachOLM[:2]}}},
		ruleCase{name: "two parts", changes: named("widget.io"), targets: onEachOLM, want: []want{{at: "widget.io", targets: onEachOLM}}},
		ruleCase{name: "a dash at the end", changes: named("v.example.com-"), targets: onEachOLM, want: []want{{targets: onEachOLM}}},
		ruleCase{name: "too long for a label", changes: named(strings.Repeat("v", 52) + ".example.com"), targets: onEachOLM, want: []want{{targets: onEachOLM[:2]}}},
		ruleCase{name: "a conversion webhook in upper case", changes: conversionNamed("Convert"), targets: onEachOLM, want: []want{{targets: onOLMv1}}},
		ruleCase{name: "a conversion webhook with one part", changes: conversionNamed("convert"), targets: onEachOLM},
		ruleCase{name: "63 characters", changes: named(strings.Repeat("v", 51) + ".example.com")},
	)...)
}

func TestWebhookInvalid(t *testing.T) {
	with := func(field, value string) []change { return changes(set(csvFile, webhookPath+"."+field, value)) }
	testRule(t, "webhook-invalid", fitForOldOpenShift(
		ruleCase{name: "side effects", changes: with("sideEffects", "Some"), targets: onEachOLM, want: []want{{severity: Error, at: "Some", says: []string{"NoneOnDryRun"}, targets: onEachOLM}}},
		ruleCase{name: "side effects on the oldest OLM", changes: append(with("sideEffects", "Some"), with("containerPort", "9443")...), targets: []string{"openshift:4.5"},
			want: []want{{severity: Warning}}},
		ruleCase{name: "an operation", changes: with("rules[0].operations", "[CREATE, PATCH]"), want: []want{{severity: Error, at: "PATCH"}}},
		ruleCase{name: "a path", changes: with("webhookPath", "validate"), want: []want{{at: "validate"}}},
		ruleCase{name: "OLMv1 has no schema for the CSV", changes: changes(unset(csvFile, webhookPath+".sideEffects")), targets: onOLMv1, want: []want{{says: []string{"set sideEffects"}}}},
		ruleCase{name: "a port out of range", changes: with("containerPort", "70000"), targets: onOLMv1, want: []want{{at: "70000"}}},
		ruleCase{name: "an unknown type", changes: with("type", "Validating"), targets: onOLMv1, want: []want{{at: "Validating"}}},
		ruleCase{name: "classic OLM cannot create the CSV", changes: changes(unset(csvFile, webhookPath+".sideEffects")), also: []string{"csv-schema-invalid"}},
		ruleCase{name: "the longest timeout", changes: with("timeoutSeconds", "30")},
	)...)
}
