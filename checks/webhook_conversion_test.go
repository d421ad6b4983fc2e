package checks

import "testing"

func TestWebhookConversionInstallMode(t *testing.T) {
	ownNamespace := set(csvFile, "spec.installModes[0].supported", "true")
	testRule(t, "webhook-conversion-install-mode", fitForOldOpenShift(
		ruleCase{name: "a second mode", changes: changes(conversionWebhook, ownNamespace), targets: onEachOLM,
			want: []want{{severity: Error, at: "true", says: []string{"OwnNamespace, AllNamespaces", "must support only AllNamespaces"}, targets: onEachOLM}}},
		ruleCase{name: "another mode alone", changes: changes(conversionWebhook, ownNamespace, set(csvFile, "spec.installModes[3].supported", "false")), targets: onOLMv1,
			want: []want{{says: []string{"OLMv1 refuses"}}}},
		ruleCase{name: "only the SDK minds", changes: changes(ownNamespace, set(csvFile, webhookPath+".conversionCRDs", "[widgets.shop.example.com]")), targets: onEachOLM,
			want: []want{{severity: Error, says: []string{"operator-sdk refuses"}, targets: onEachOLM}}},
		ruleCase{name: "AllNamespaces alone", changes: changes(conversionWebhook), targets: onEachOLM},
		ruleCase{name: "no conversion", changes: changes(ownNamespace)},
	)...)
}

func TestWebhookConversionCRD(t *testing.T) {
	const widgets = "widgets.shop.example.com"
	converts := func(crds ...string) []change {
		return changes(conversionWebhook, set(csvFile, secondWebhookPath+".conversionCRDs", flowList(crds)))
	}
	betaCRD := func(extra string) change {
		return write(crdFile, `{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: `+widgets+`},
  spec: {group: shop.example.com, version: v1, scope: Namespaced, names: {kind: Widget, plural: widgets},
    validation: {openAPIV3Schema: {type: object}}`+extra+`}}`)
	}
	onAdmission := set(csvFile, webhookPath+".conversionCRDs", "["+widgets+"]")
	testRule(t, "webhook-conversion-crd", fitForOldOpenShift(
		ruleCase{name: "none", changes: converts(), targets: onEachOLM, want: []want{{severity: Error, says: []string{"names no CRD"}, targets: onEachOLM[:2]}}},
		ruleCase{name: "not owned", changes: converts("widget.shop.example.com"), targets: onEachOLM,
			want: []want{{at: "widget.shop.example.com", says: []string{`did you mean "` + widgets}, targets: onEachOLM}}},
		ruleCase{name: "twice", changes: converts(widgets, widgets), targets: onEachOLM, want: []want{{targets: onOLMv1}}},
		ruleCase{name: "v1beta1 preserves unknown fields by default", changes: append(converts(widgets), betaCRD("")), targets: onOldOLM, also: []string{"crd-invalid"},
			want: []want{{severity: Error, says: []string{"preserveUnknownFields"}}}},
		ruleCase{name: "on an admission webhook", changes: changes(onAdmission), want: []want{{severity: Warning, at: widgets}}},
		ruleCase{name: "on both kinds of webhook", changes: changes(onAdmission, conversionWebhook), targets: onEachOLM},
		ruleCase{name: "v1beta1 that prunes", changes: append(converts(widgets), betaCRD(", preserveUnknownFields: false")), targets: onOldOLM},
	)...)
}
