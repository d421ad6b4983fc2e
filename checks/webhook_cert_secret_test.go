package checks

import "testing"

func TestWebhookCertSecretMissing(t *testing.T) {
	initUsesIt := withInitMount(mountOf("cert", "/in"))
	serviceCA := set(serviceFile, "metadata.annotations[service.beta.openshift.io/serving-cert-secret-name]", "webhook-server-cert")
	testRule(t, "webhook-cert-secret-missing", fitForOldOpenShift(
		ruleCase{name: "left over", changes: changes(leftOverCert), targets: onEachOLM,
			want: []want{{severity: Error, at: "webhook-server-cert", says: []string{`secret "webhook-server-cert" not found`}, targets: onOldOLM, fixed: olmSecret}}},
		ruleCase{name: "left over and not needed", changes: changes(leftOverCert, readsOldFiles), targets: onOldOLM,
			want: []want{{says: []string{`remove volume "cert"`}, fixed: "containers:"}}},
		ruleCase{name: "old OpenShift is only assumed", changes: changes(leftOverCert, noRange), targets: bundleDefaults, want: []want{{severity: Warning}}},
		ruleCase{name: "an init container keeps it in use", changes: changes(leftOverCert, initUsesIt), want: []want{{severity: Error}}},
		ruleCase{name: "known by its name", changes: changes(leftOverCert, withMounts(mountOf("cert", "/tls"))), want: []want{{severity: Error}}},
		ruleCase{name: "a deployment that serves nothing", changes: changes(leftOverCert, noWebhooks), want: []want{{severity: Warning}}},
		ruleCase{name: "only OpenShift has the service CA", changes: changes(leftOverCert, initUsesIt, serviceCA), targets: []string{"openshift:4.16", "kubernetes:1.34"},
			want: []want{{severity: Error, targets: []string{"kubernetes:1.34"}}}},
		ruleCase{name: "plain Kubernetes was not asked for", changes: changes(leftOverCert, initUsesIt, serviceCA, noRange), targets: bundleDefaults,
			want: []want{{severity: Warning, says: []string{"service CA"}}}},
		ruleCase{name: "OLM's own Secret", changes: changes(certShim), targets: onEachOLM},
		ruleCase{name: "optional", changes: changes(leftOverCert, set(csvFile, podPath+".volumes[0].secret.optional", "true")), targets: onOldOLM},
		ruleCase{name: "shipped", targets: onOldOLM,
			changes: changes(leftOverCert, write("manifests/secret.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: webhook-server-cert}}"))},
		ruleCase{name: "another kind of Secret", changes: changes(withVolumes(`{name: db, secret: {secretName: database}}`), withMounts(mountOf("db", "/db")))},
		ruleCase{name: "not mounted", changes: changes(leftOverCert, withMounts()), targets: onOldOLM},
	)...)
}
