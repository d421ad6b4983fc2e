package checks

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/sharedtest"
)

const (
	oldCertDir = "/apiserver.local.config/certificates"
	newCertDir = "/tmp/k8s-webhook-server/serving-certs"
	olmSecret  = "widget-manager-service-cert"
)

var (
	onOldOLM = []string{"openshift:4.6"}
	onOLMv1  = []string{"olmv1"}
	// onEachOLM has one target of each way to mount a certificate.
	onEachOLM = []string{"openshift:4.6", "kubernetes:1.34", "olmv1"}

	leftOverCert  = together(withVolumes(`{name: cert, secret: {secretName: webhook-server-cert}}`), withMounts(mountOf("cert", newCertDir)))
	certShim      = together(withVolumes(`{name: cert, secret: {secretName: `+olmSecret+`}}`), withMounts(mountOf("cert", newCertDir)))
	readsOldFiles = withArgs("--tls-cert-file="+oldCertDir+"/apiserver.crt", "--tls-private-key-file="+oldCertDir+"/apiserver.key")
	noWebhooks    = unset(csvFile, "spec.webhookdefinitions")
	noRange       = unset(annotationsFile, "annotations[com.redhat.openshift.versions]")
	ownedAPI      = set(csvFile, "spec.apiservicedefinitions.owned",
		`[{name: stock, group: stock.example.com, version: v1, kind: Stock, deploymentName: widget-manager, containerPort: 9443}]`)
	conversionWebhook = set(csvFile, "spec.webhookdefinitions[1]", `{type: ConversionWebhook, generateName: convert.shop.example.com,
  deploymentName: widget-manager, containerPort: 443, targetPort: 9443, sideEffects: None, admissionReviewVersions: [v1],
  conversionCRDs: [widgets.shop.example.com]}`)
)

const secondWebhookPath = "spec.webhookdefinitions[1]"

func together(list ...change) change {
	return func(t *testing.T, dir string) {
		for _, apply := range list {
			apply(t, dir)
		}
	}
}

// fitForOldOpenShift takes out the seccomp profile, which no default SCC of that time admits, and the level that needs it.
func fitForOldOpenShift(cases ...ruleCase) []ruleCase {
	fit := together(unset(csvFile, podPath+".securityContext.seccompProfile"), replace(csvFile, `"restricted"`, `"baseline"`))
	for i := range cases {
		cases[i].changes = append(changes(fit), cases[i].changes...)
	}
	return cases
}

func flowList(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func mountOf(volume, path string) string { return "{name: " + volume + ", mountPath: " + path + "}" }

func withVolumes(volumes ...string) change {
	return set(csvFile, podPath+".volumes", flowList(volumes))
}

func withMounts(mounts ...string) change {
	return set(csvFile, containerPath+".volumeMounts", flowList(mounts))
}

func withArgs(args ...string) change { return set(csvFile, containerPath+".args", flowList(args)) }

func withInitMount(mount string) change {
	return set(csvFile, podPath+".initContainers", `[{name: setup, image: registry.example.com/setup:1, volumeMounts: [`+mount+`],
  securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]`)
}

func withRange(versions string) change {
	return set(annotationsFile, "annotations[com.redhat.openshift.versions]", versions)
}

func secondWebhook(kind, name, ports string) change {
	return set(csvFile, secondWebhookPath, `{type: `+kind+`, generateName: `+name+`, deploymentName: widget-manager,
  sideEffects: None, admissionReviewVersions: [v1], `+ports+`}`)
}

func TestWebhookErrorsAgreeWithRealOLM(t *testing.T) {
	type record struct {
		Shape, OLM, Bundle string
		CSV                json.RawMessage
		Failure            *string
	}
	// No kubelet ran for the records, and no webhook was called: these effects could not show.
	isBeyondOLM := func(f Finding) bool {
		return f.Rule == "webhook-cert-secret-missing" || f.Rule == "webhook-cert-path" || strings.HasPrefix(f.Effect, "the operator installs")
	}
	for _, r := range sharedtest.Records[record](t, "olm-injection.jsonl") {
		t.Run(r.Shape+" on "+r.OLM, func(t *testing.T) {
			t.Parallel()
			input := t.TempDir()
			if r.Bundle != "" {
				input = sharedtest.Corpus(t, "operators", r.Bundle)
			} else {
				writeText(t, filepath.Join(input, csvFile), string(r.CSV))
				writeText(t, filepath.Join(input, annotationsFile), "annotations: {}")
			}
			findings := mustRun(t, Options{Inputs: []string{input}, Targets: []string{r.OLM}, Jobs: 1}).Findings
			findings = slices.DeleteFunc(findings, func(f Finding) bool {
				return f.Severity != Error || !strings.HasPrefix(f.Rule, "webhook-") || isBeyondOLM(f)
			})
			if failed := r.Failure != nil && r.Shape != "apiservice"; failed != (len(findings) > 0) {
				t.Errorf("OLM failed: %t, but the errors are:\n%s", failed, describe(findings))
			}
		})
	}
}

func TestWebhookCasesFromPublicReports(t *testing.T) {
	for _, name := range []string{"cert-path-old-olm", "webhook-target-port"} {
		dir := sharedtest.Path(t, "cases", name)
		var c struct {
			Args, Mentions []string
			Rule           string
			Severity       Severity
		}
		if err := json.Unmarshal([]byte(readText(t, filepath.Join(dir, "case.json"))), &c); err != nil {
			t.Fatal(err)
		}
		webhookFindings := func(bundle string) []Finding {
			findings := mustRun(t, Options{Inputs: []string{filepath.Join(dir, bundle)}, Targets: c.Args[1:]}).Findings
			return slices.DeleteFunc(findings, func(f Finding) bool { return !strings.HasPrefix(f.Rule, "webhook-") })
		}
		if bad := webhookFindings("bad"); len(bad) != 1 || bad[0].Rule != c.Rule {
			t.Errorf("%s: want one %s, got:\n%s", name, c.Rule, describe(bad))
		} else {
			want{severity: c.Severity, says: c.Mentions}.check(t, bad[0])
		}
		if good := webhookFindings("good"); len(good) > 0 {
			t.Errorf("%s: the good bundle gets:\n%s", name, describe(good))
		}
	}
}
