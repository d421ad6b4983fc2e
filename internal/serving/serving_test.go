package serving

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/config"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/pool"
	"github.com/olmlint/olmlint/internal/target"
)

// servedPod plans a pod on the OLM that mounts only one directory. OLD and NEW stand for the two.
func servedPod(t *testing.T, pod string) *install.Deployment {
	t.Helper()
	text := strings.NewReplacer("OLD", install.APIServiceMount.Dir, "NEW", install.WebhookMount.Dir).Replace(`kind: ClusterServiceVersion
spec:
  webhookdefinitions: [{deploymentName: d, targetPort: 8443}]
  install: {spec: {deployments: [{name: d, spec: {template: {spec: {` + pod + `}}}}]}}`)
	b := (&bundle.Loader{Pool: pool.New(1)}).Load(t.Context(), fstest.MapFS{"manifests/csv.yaml": {Data: []byte(text)}}, "bundle", false)
	targets, err := target.Parse("openshift:4.6")
	if err != nil || b.CSV == nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return install.New(b.CSV, install.GenerationOf(targets[0])).Deployments[0]
}

func TestServingContainer(t *testing.T) {
	for _, c := range []struct {
		containers string
		configured []config.Certificate
		want       string
	}{
		{`{name: manager}, {name: b, ports: [{containerPort: 8443}]}`, nil, "b"},
		{`{name: kube-rbac-proxy}, {name: b}`, nil, "b"},
		{`{name: kube-rbac-proxy, ports: [{containerPort: 8443}]}, {name: b}`, nil, ""},
		{`{name: a-webhook}, {name: manager}`, nil, "manager"},
		{`{name: a}, {name: a-webhook}`, nil, "a-webhook"},
		{`{name: a}, {name: b}`, nil, ""},
		{`{name: a}, {name: b}`, []config.Certificate{{Dir: "/x"}}, "a"},
		{`{name: manager}, {name: b}`, []config.Certificate{{Container: "b", Dir: "/x"}}, "b"},
		{`{name: manager}, {name: b}`, []config.Certificate{{Deployment: "other", Container: "b", Dir: "/x"}}, "manager"},
	} {
		var names []string
		for _, server := range Servers(servedPod(t, "containers: ["+c.containers+"]"), c.configured) {
			names = append(names, server.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s with %v: got %q, want %q", c.containers, c.configured, got, c.want)
		}
	}
}

func TestFiles(t *testing.T) {
	const oldPair, newPair = " OLD/apiserver.crt OLD/apiserver.key", " NEW/tls.crt NEW/tls.key"
	for container, want := range map[string]string{
		`args: [--leader-elect]`: "default" + newPair,
		`args: [--metrics-cert-path=OLD, --etcd-certfile=/etc/a.crt]`:             "default" + newPair,
		`env: [{name: SSL_CERT_DIR, value: /etc/ssl}]`:                            "default" + newPair,
		`volumeMounts: [{name: a, mountPath: NEW/}]`:                              "mounted" + newPair,
		`args: [--any=NEW/]`:                                                      "explicit" + newPair,
		`command: [run, -any], args: [OLD]`:                                       "explicit" + oldPair,
		`command: [sh, -c, run --certs-dir NEW]`:                                  "explicit" + newPair,
		`args: [--cert-dir=NEW, --cert-dir=OLD]`:                                  "explicit" + oldPair,
		`args: [--cert-dir=NEW, --fallback-dir=OLD]`:                              "explicit" + oldPair,
		`env: [{name: ROOT, value: /tmp}], args: ["--tls-cert-file=$(ROOT)/a"]`:   "explicit /tmp/a",
		`args: ["--cert-dir=/$(UNKNOWN)"]`:                                        "default" + newPair,
		`args: [--tls-dir=OLD, --tls-cert-name=a.crt, --tls-key-name=b.key]`:      "explicit OLD/a.crt OLD/b.key",
		`args: [--webhook.certDir=/certs]`:                                        "explicit /certs/tls.crt /certs/tls.key",
		`args: [--webhook-cert-name=apiserver.crt]`:                               "explicit",
		`args: [--webhook-cert-secret=own]`:                                       "explicit",
		`command: [sh, -c, "cp OLD/apiserver.crt /tmp/a && run --cert-dir=/tmp"]`: "explicit",
	} {
		server := Servers(servedPod(t, "containers: [{"+container+"}]"), nil)[0]
		got := [...]string{Default: "default", Mounted: "mounted", Explicit: "explicit"}[server.Evidence]
		for _, file := range server.Files {
			got += " " + strings.NewReplacer(install.APIServiceMount.Dir, "OLD", install.WebhookMount.Dir, "NEW").Replace(file.Path)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", container, got, want)
		}
	}
}

func TestFind(t *testing.T) {
	const volumes = `volumes: [{name: shim, secret: {secretName: d-service-cert}}, {name: own, emptyDir: {}}], `
	for _, c := range []struct {
		mounts, file string
		want         Presence
	}{
		{``, "OLD/apiserver.crt", Present},
		{``, "OLD/tls.crt", Absent},
		{``, "NEW/tls.crt", Unmounted},
		{`{name: shim, mountPath: NEW}`, "NEW/olmCAKey", Present},
		{`{name: shim, mountPath: NEW}`, "NEW/ca.crt", Absent},
		{`{name: own, mountPath: /tmp}`, "NEW/tls.crt", Unknown},
		{`{name: own, mountPath: /tmp/k8s}`, "NEW/tls.crt", Unmounted},
		{`{name: own, mountPath: /tmp}, {name: shim, mountPath: NEW}`, "NEW/tls.crt", Present},
		{`{name: own, mountPath: OLD/}`, "OLD/tls.crt", Unknown},
		{`{name: apiservice-cert, mountPath: NEW/tls.crt, subPath: apiserver.crt}`, "NEW/tls.crt", Present},
	} {
		d := servedPod(t, volumes+"containers: [{args: [--cert="+c.file+"], volumeMounts: ["+c.mounts+"]}]")
		if server := Servers(d, nil)[0]; server.Find(d, server.Files[0]) != c.want {
			t.Errorf("%s with %s: got %d, want %d", c.file, c.mounts, server.Find(d, server.Files[0]), c.want)
		}
	}
}

func TestListeners(t *testing.T) {
	for container, want := range map[string]string{
		`ports: [{containerPort: 8080}]`:                                            "0 false",
		`ports: [{containerPort: 9443}]`:                                            "9443 true",
		`ports: [{name: metrics, containerPort: 9443}]`:                             "0 false",
		`ports: [{containerPort: 9443}, {name: webhook, containerPort: 4343}]`:      "4343 false",
		`ports: [{containerPort: 9443}], env: [{name: WEBHOOK_PORT, value: "444"}]`: "444 true",
	} {
		d := servedPod(t, "containers: [{"+container+"}]")
		port, evident := PortsOf(d).Listeners().For(d.Serves[0])
		if got := fmt.Sprint(port.Number, evident); got != want {
			t.Errorf("%s: got %s, want %s", container, got, want)
		}
	}
}

func TestExpansionIsBounded(t *testing.T) {
	env := map[string]string{"A": "xx"}
	for range 100 {
		env["A"] = expand("$(A)$(A)", env)
	}
	if len(env["A"]) > 1<<14 {
		t.Errorf("a variable that doubles itself grew to %d bytes", len(env["A"]))
	}
}
