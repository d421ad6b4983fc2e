package checks

import "testing"

func TestWebhookCertVolumeDangling(t *testing.T) {
	undeclared := withMounts(mountOf("cert", newCertDir))
	noPorts := together(unset(csvFile, webhookPath+".containerPort"), unset(csvFile, webhookPath+".targetPort"))
	testRule(t, "webhook-cert-volume-dangling", fitForOldOpenShift(
		ruleCase{name: "only old OLM leaves the mount", changes: changes(undeclared), targets: onEachOLM,
			want: []want{{severity: Error, at: "cert", says: []string{`Not found: "cert"`}, targets: onOldOLM, fixed: "secretName: " + olmSecret}}},
		ruleCase{name: "old OpenShift is only assumed", changes: changes(undeclared, noRange), targets: bundleDefaults,
			want: []want{{severity: Warning, targets: onOldOLM}}},
		ruleCase{name: "a mount that the server does not need", changes: changes(undeclared, readsOldFiles), targets: onOldOLM,
			want: []want{{says: []string{"remove the mount"}}}},
		ruleCase{name: "the second volume in an init container", changes: changes(withInitMount(mountOf("webhook-cert", "/in"))), targets: onEachOLM,
			want: []want{{at: "webhook-cert", says: []string{`init container "setup"`}, targets: onOldOLM}}},
		ruleCase{name: "a deployment that serves nothing", changes: changes(noWebhooks, withMounts(mountOf("apiservice-cert", "/in"))),
			want: []want{{at: "apiservice-cert", says: []string{"only to a deployment that a webhook"}}}},
		ruleCase{name: "OLMv1 takes an init container's volume", changes: changes(certShim, withInitMount(mountOf("cert", "/in"))), targets: onEachOLM,
			want: []want{{says: []string{"OLMv1 removes"}, targets: onOLMv1}}},
		ruleCase{name: "no containerPort", changes: changes(noPorts), targets: []string{"openshift:4.5-4.7", "olmv1"},
			want: []want{{
				severity: Error, at: "validate-widget.shop.example.com", says: []string{`cannot find volume "apiservice-cert"`, "9443"},
				targets: []string{"openshift:4.5", "openshift:4.6", "olmv1"}, fixed: "containerPort: 9443\n",
			}}},
		ruleCase{name: "two webhooks with no containerPort", targets: onOldOLM,
			changes: changes(unset(csvFile, webhookPath+".containerPort"), secondWebhook("MutatingAdmissionWebhook", "m.example.com", "targetPort: 9443")),
			want:    []want{{says: []string{"the 1 more"}}}},
		ruleCase{name: "the port has a default", changes: changes(noPorts), targets: []string{"olm:0.15.1", "olm:0.17.0"}},
		ruleCase{name: "the first volume in an init container", changes: changes(withInitMount(mountOf("apiservice-cert", "/in"))), targets: onEachOLM},
		ruleCase{name: "a declared volume", changes: changes(certShim), targets: onEachOLM},
		ruleCase{name: "webhooks are not installed", changes: changes(undeclared), targets: []string{"openshift:4.4", "olmv1:1.2"}, also: []string{"webhook-unsupported"}},
	)...)
}
