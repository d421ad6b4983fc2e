package checks

import (
	"strings"
	"testing"
)

func TestWebhookDeploymentMissing(t *testing.T) {
	testRule(t, "webhook-deployment-missing", fitForOldOpenShift(
		ruleCase{name: "another name", changes: changes(set(csvFile, webhookPath+".deploymentName", "manager")), targets: onEachOLM,
			want: []want{{severity: Error, at: "manager", says: []string{`to "widget-manager"`}, targets: onEachOLM}}},
		ruleCase{name: "no name", changes: changes(unset(csvFile, webhookPath+".deploymentName")), targets: onOLMv1,
			want: []want{{says: []string{"has no deploymentName", "non-existent deployment"}}}},
		ruleCase{name: "an API service", changes: changes(ownedAPI, set(csvFile, "spec.apiservicedefinitions.owned[0].deploymentName", "api")),
			want: []want{{at: "api", says: []string{`API service "v1.stock.example.com"`, "DeploymentNotFound"}}}},
		ruleCase{name: "both are served", changes: changes(ownedAPI)},
	)...)
}

func TestWebhookServiceName(t *testing.T) {
	named := func(name string) []change {
		return changes(set(csvFile, deploymentPath+".name", name), set(csvFile, webhookPath+".deploymentName", name))
	}
	long := func(length int) []change { return named(strings.Repeat("d", length)) }
	testRule(t, "webhook-service-name", fitForOldOpenShift(
		ruleCase{name: "a dot", changes: named("widget.manager"), targets: onEachOLM,
			want: []want{{severity: Error, at: "widget.manager", says: []string{`"widget.manager-service" is invalid`}, targets: onEachOLM[:2]}}},
		ruleCase{name: "a digit", changes: named("3d-manager"), targets: []string{"kubernetes:1.35-1.36"}, want: []want{{targets: []string{"kubernetes:1.35"}}}},
		ruleCase{name: "56 characters", changes: long(56), targets: onEachOLM, want: []want{{targets: onEachOLM}}},
		ruleCase{name: "OLMv1 shortens 57", changes: long(57), targets: onOLMv1},
		ruleCase{name: "55 characters", changes: long(55), targets: onEachOLM},
		ruleCase{name: "no Service is made", changes: append(named("widget.manager"), noWebhooks)},
	)...)
}

func TestWebhookServiceSelector(t *testing.T) {
	expressions := set(csvFile, deploymentPath+".spec.selector.matchExpressions", "[{key: app, operator: Exists}]")
	noLabels := unset(csvFile, deploymentPath+".spec.selector.matchLabels")
	testRule(t, "webhook-service-selector", fitForOldOpenShift(
		ruleCase{name: "expressions alone", changes: changes(expressions, noLabels), targets: onEachOLM, want: []want{{severity: Error, at: "selector", targets: onEachOLM}}},
		ruleCase{name: "labels too", changes: changes(expressions)},
		ruleCase{name: "no Service is made", changes: changes(expressions, noLabels, noWebhooks)},
	)...)
}
