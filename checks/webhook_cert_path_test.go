package checks

import "testing"

func certificateConfig(entry string) string { return "version: 1\ncertificates: [" + entry + "]" }

func TestWebhookCertPath(t *testing.T) {
	readsNewDir := withArgs("--webhook-cert-path=" + newCertDir)
	testRule(t, "webhook-cert-path", fitForOldOpenShift(
		ruleCase{name: "the new directory on old OLM", changes: changes(readsNewDir), targets: onEachOLM,
			want: []want{{severity: Error, at: "--webhook-cert-path=" + newCertDir, says: []string{newCertDir + "/tls.crt", olmSecret}, targets: onOldOLM}}},
		ruleCase{name: "the range is narrowed", changes: changes(readsNewDir, withRange("v4.6-v4.12")), targets: bundleDefaults,
			want: []want{{severity: Error, fixed: "versions: v4.7-v4.12\n"}}},
		ruleCase{name: "a range is added", changes: changes(readsNewDir, noRange), targets: bundleDefaults,
			want: []want{{severity: Warning, fixed: "com.redhat.openshift.versions: v4.7\n"}}},
		ruleCase{name: "the new name in the old directory", changes: changes(withArgs("--cert", oldCertDir+"/tls.crt")), targets: onEachOLM,
			want: []want{{at: oldCertDir + "/tls.crt", targets: onEachOLM}}},
		ruleCase{name: "no CA file", changes: changes(set(csvFile, containerPath+".env", `[{name: CA, value: `+newCertDir+`/ca.crt}]`)),
			want: []want{{severity: Error, at: newCertDir + "/ca.crt"}}},
		ruleCase{name: "a mount of OLM's name elsewhere", changes: changes(readsOldFiles, withMounts(mountOf("apiservice-cert", "/certs"))),
			want: []want{{severity: Error, says: []string{"another volume name"}}}},
		ruleCase{name: "OLMv1 removes the mount", targets: onEachOLM,
			changes: changes(withArgs("--tls-cert-file=/certs/apiserver.crt"), withMounts(mountOf("apiservice-cert", "/certs"))),
			want:    []want{{severity: Error, targets: onOLMv1}}},
		ruleCase{name: "the old volume in the new directory", changes: changes(withMounts(mountOf("apiservice-cert", newCertDir))), targets: onEachOLM,
			want: []want{{at: newCertDir, targets: onOldOLM}}},
		ruleCase{name: "a directory of its own", changes: changes(withArgs("--cert-dir=/etc/certs")), want: []want{{severity: Warning}}},
		ruleCase{name: "the config says so", config: certificateConfig("{dir: " + newCertDir + "}"), changes: changes(readsOldFiles), targets: onOldOLM,
			want: []want{{severity: Error, at: "manager"}}},
		ruleCase{name: "the config says otherwise", config: certificateConfig("{dir: " + oldCertDir + "}"), changes: changes(readsNewDir), targets: onOldOLM},
		ruleCase{name: "the old files", changes: changes(readsOldFiles), targets: onEachOLM},
		ruleCase{name: "OLM's Secret in the new directory", changes: changes(readsNewDir, certShim), targets: onEachOLM},
		ruleCase{name: "a scratch volume", changes: changes(readsNewDir, withVolumes(`{name: own, emptyDir: {}}`), withMounts(mountOf("own", newCertDir))), targets: onOldOLM},
		ruleCase{name: "the pod never starts", changes: changes(withArgs("--cert="+oldCertDir+"/tls.crt"), leftOverCert), targets: onOldOLM, also: []string{"webhook-cert-secret-missing"}},
	)...)
}

func TestWebhookCertPathAssumed(t *testing.T) {
	layout := func(name string) change { return annotate("operators.operatorframework.io/project_layout", name) }
	testRule(t, "webhook-cert-path-assumed", fitForOldOpenShift(
		ruleCase{name: "a Go project", targets: onEachOLM, want: []want{{severity: Warning, at: "manager", says: []string{"probably", ".olmlint.yaml"}, targets: onOldOLM}}},
		ruleCase{name: "old OpenShift is only assumed", changes: changes(noRange), targets: bundleDefaults, want: []want{{severity: Note, fixed: "versions: v4.7\n"}}},
		ruleCase{name: "an unknown layout", changes: changes(layout("unknown")), targets: onOldOLM, want: []want{{severity: Note}}},
		ruleCase{name: "the layout is in the metadata", targets: onOldOLM, want: []want{{severity: Warning}},
			changes: changes(layout("unknown"), set(annotationsFile, "annotations[operators.operatorframework.io.metrics.project_layout]", "go"))},
		ruleCase{name: "another language", changes: changes(layout("quarkus.javaoperatorsdk.io/v1-alpha")), targets: onOldOLM},
		ruleCase{name: "minKubeVersion rules old OLM out", changes: changes(noRange, set(csvFile, "spec.minKubeVersion", "1.20.0")), targets: bundleDefaults},
		ruleCase{name: "webhooks are off", changes: changes(set(csvFile, containerPath+".env", `[{name: ENABLE_WEBHOOKS, value: "false"}]`)), targets: onOldOLM},
		ruleCase{name: "an init container reads the old files", changes: changes(withInitMount(mountOf("apiservice-cert", "/in"))), targets: onOldOLM},
		ruleCase{name: "only an API service", changes: changes(noWebhooks, ownedAPI), targets: onOldOLM},
		ruleCase{name: "OLM's Secret is mounted", changes: changes(certShim), targets: onOldOLM},
		ruleCase{name: "a flag shows the path", changes: changes(readsOldFiles), targets: onOldOLM},
		ruleCase{name: "the config shows the path", config: certificateConfig("{container: manager, dir: " + oldCertDir + "}"), targets: onOldOLM},
	)...)
}
