package checks

import "testing"

func TestWebhookUnsupported(t *testing.T) {
	samePorts := set(csvFile, webhookPath+".containerPort", "9443")
	testRule(t, "webhook-unsupported", fitForOldOpenShift(
		ruleCase{name: "before webhooks", changes: changes(samePorts, withRange("v4.4")), targets: bundleDefaults,
			want: []want{{severity: Error, at: "webhookdefinitions", targets: []string{"openshift:4.4"}, fixed: "versions: v4.5\n"}}},
		ruleCase{name: "before conversion webhooks", targets: bundleDefaults,
			changes: changes(samePorts, conversionWebhook, set(csvFile, secondWebhookPath+".containerPort", "9443"), withRange("v4.5-v4.6")),
			want:    []want{{at: "ConversionWebhook", targets: []string{"openshift:4.5"}, fixed: "=v4.6"}}},
		ruleCase{name: "early OLMv1", targets: []string{"openshift:4.20-4.21+olmv1"},
			want: []want{{says: []string{"webhookDefinitions are not supported"}, targets: []string{"openshift:4.20+olmv1"}}}},
		ruleCase{name: "an API service", changes: changes(ownedAPI), targets: onEachOLM, want: []want{{at: "owned", says: []string{"v1.stock.example.com"}, targets: onOLMv1}}},
		ruleCase{name: "no webhooks", changes: changes(noWebhooks), targets: []string{"openshift:4.4", "olmv1:1.0"}},
	)...)
}
