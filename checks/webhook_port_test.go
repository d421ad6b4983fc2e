package checks

import "testing"

func TestWebhookPortMismatch(t *testing.T) {
	noTarget := unset(csvFile, webhookPath+".targetPort")
	targetPort := func(port string) change { return set(csvFile, webhookPath+".targetPort", port) }
	noPorts := unset(csvFile, containerPath+".ports")
	second := func(ports string) change { return secondWebhook("MutatingAdmissionWebhook", "m.example.com", ports) }
	testRule(t, "webhook-port-mismatch", fitForOldOpenShift(
		ruleCase{name: "no targetPort", changes: changes(noTarget),
			want: []want{{severity: Warning, at: "443", says: []string{"port 443,", "probably 9443", "failed calling webhook"}, fixed: "targetPort: 9443"}}},
		ruleCase{name: "two webhooks share the port", changes: changes(noTarget, second("containerPort: 443"), set(csvFile, webhookPath+".failurePolicy", "Ignore")),
			want: []want{{says: []string{"the 1 more", "pass unchecked"}, fixed: "{targetPort: 9443, "}}},
		ruleCase{name: "a flag gives the port", changes: changes(noPorts, withArgs("--webhook-port=8443")), want: []want{{at: "9443", fixed: "targetPort: 8443"}}},
		ruleCase{name: "an unknown name", changes: changes(targetPort("webhooks")), want: []want{{severity: Error, says: []string{`did you mean "webhook"`}}}},
		ruleCase{name: "a number in quotes", changes: changes(targetPort(`"9443"`)), want: []want{{severity: Error, says: []string{"without quotes"}, fixed: "targetPort: 9443\n"}}},
		ruleCase{name: "one port, two targets", changes: changes(second("containerPort: 443, targetPort: webhook")),
			want: []want{{severity: Error, at: "webhook", says: []string{"9443 and webhook"}}}},
		ruleCase{name: "targetPort is ignored", targets: []string{"openshift:4.5-4.6"},
			want: []want{{severity: Error, at: "9443", targets: []string{"openshift:4.5"}, fixed: "containerPort: 9443\n    targetPort"}}},
		ruleCase{name: "443 is always called", changes: changes(set(csvFile, webhookPath+".containerPort", "9443")), targets: []string{"olm:0.15.1", "olm:0.16.1"},
			want: []want{{severity: Error, targets: []string{"olm:0.15.1"}}}},
		ruleCase{name: "an API service", changes: changes(noWebhooks, ownedAPI, noPorts, withArgs("--secure-port=6443")),
			want: []want{{severity: Warning, says: []string{"set containerPort"}, fixed: "containerPort: 6443"}}},
		ruleCase{name: "a declared name", changes: changes(targetPort("webhook"))},
		ruleCase{name: "a name for the same port, ignored", changes: changes(targetPort("webhook"), set(csvFile, webhookPath+".containerPort", "9443")), targets: []string{"olm:0.16.1"}},
		ruleCase{name: "no port is declared", changes: changes(noTarget, noPorts)},
		ruleCase{name: "only metrics are declared", changes: changes(set(csvFile, containerPath+".ports", `[{name: webhook-metrics, containerPort: 8080}]`))},
		ruleCase{name: "a flag names the target", changes: changes(targetPort("8443"), withArgs("--listen=:8443"))},
		ruleCase{name: "zero means containerPort", changes: changes(targetPort("0"), set(csvFile, webhookPath+".containerPort", "9443"))},
	)...)
}
