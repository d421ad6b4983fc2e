package checks

import "testing"

func TestWebhookCertMountCollision(t *testing.T) {
	oldAtNew := together(withVolumes(`{name: apiservice-cert, secret: {secretName: own}}`), withMounts(mountOf("apiservice-cert", newCertDir)))
	scratch := func(name, path string) change {
		return together(withVolumes(`{name: `+name+`, emptyDir: {}}`), withMounts(mountOf(name, path)))
	}
	modern := []string{"kubernetes:1.34", "olmv1"}
	testRule(t, "webhook-cert-mount-collision", fitForOldOpenShift(
		ruleCase{name: "never settles", changes: changes(oldAtNew, conversionWebhook), targets: modern,
			want: []want{{severity: Error, at: "apiservice-cert", says: []string{"deployment changed"}, targets: modern[:1]}}},
		ruleCase{name: "overwritten", changes: changes(scratch("webhook-cert", "/scratch")), targets: onEachOLM,
			want: []want{{severity: Warning, says: []string{"overwrites"}, targets: modern}}},
		ruleCase{name: "a shipped Secret is overwritten", want: []want{{severity: Warning, says: []string{"overwrites"}}},
			changes: changes(oldAtNew, write("manifests/secret.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: own}}"))},
		ruleCase{name: "at a third path", changes: changes(oldAtNew, withMounts(mountOf("apiservice-cert", "/certs"))),
			want: []want{{severity: Warning, says: []string{`at "/certs"`, oldCertDir}}}},
		ruleCase{name: "OLMv1 strips a second path", changes: changes(certShim, withMounts(mountOf("cert", newCertDir), mountOf("cert", "/tls"))), targets: onEachOLM,
			want: []want{{severity: Warning, says: []string{`"/tls"`}, targets: onOLMv1}}},
		ruleCase{name: "a trailing slash", changes: changes(scratch("own", newCertDir+"/")), targets: onEachOLM,
			want: []want{{severity: Note, at: newCertDir + "/", targets: modern}}},
		ruleCase{name: "a scratch volume is displaced", changes: changes(scratch("own", newCertDir)), want: []want{{severity: Note, says: []string{"read-only"}}}},
		ruleCase{name: "an init container fills the scratch volume", changes: changes(scratch("own", newCertDir), withInitMount(mountOf("apiservice-cert", "/in")))},
		ruleCase{name: "one definition settles", changes: changes(oldAtNew)},
		ruleCase{name: "OLM's Secret", changes: changes(certShim), targets: onEachOLM},
		ruleCase{name: "OLM's Secret under OLM's name", targets: onEachOLM,
			changes: changes(withVolumes(`{name: webhook-cert, secret: {secretName: `+olmSecret+`}}`), withMounts(mountOf("webhook-cert", newCertDir)))},
		ruleCase{name: "a left-over Secret is displaced", changes: changes(leftOverCert), targets: modern},
		ruleCase{name: "a deployment that serves nothing", changes: changes(noWebhooks, scratch("webhook-cert", "/scratch"))},
	)...)
}
