package namespace

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/pool"
	"github.com/olmlint/olmlint/internal/target"
)

var (
	contextChoices = []string{
		`"runAsUser": 0`, `"runAsUser": 1000`, `"runAsNonRoot": true`, `"runAsNonRoot": false`, `"runAsGroup": 0`,
		`"seccompProfile": {"type": "RuntimeDefault"}`, `"seccompProfile": {"type": "Unconfined"}`, `"appArmorProfile": {"type": "Unconfined"}`,
		`"seLinuxOptions": {"type": "spc_t"}`, `"seLinuxOptions": {"level": "s0"}`, `"windowsOptions": {"hostProcess": true}`,
	}
	podContextChoices = []string{`"fsGroup": 7`, `"supplementalGroups": [7]`, `"sysctls": [{"name": "net.ipv4.tcp_rmem"}]`}
	ownContextChoices = []string{
		`"privileged": true`, `"allowPrivilegeEscalation": true`, `"allowPrivilegeEscalation": false`, `"procMount": "Unmasked"`,
		`"capabilities": {"drop": ["ALL"]}`, `"capabilities": {"add": ["CHOWN", "NET_BIND_SERVICE", "SYS_TIME"]}`,
	}
	containerChoices = []string{
		`"ports": [{"containerPort": 80}]`, `"ports": [{"containerPort": 80, "hostPort": 80}]`,
		`"startupProbe": {"tcpSocket": {"host": "a", "port": 80}}`, `"lifecycle": {"preStop": {"httpGet": {"host": "a", "port": 80}}}`,
	}
	podChoices = []string{
		`"hostNetwork": true`, `"hostPID": true`, `"hostIPC": true`, `"hostUsers": false`, `"os": {"name": "windows"}`,
		`"volumes": [{"name": "a"}, {"name": "b", "nfs": {}}]`, `"volumes": [{"name": "a", "hostPath": {}}]`,
	}
	annotationChoices = []string{
		`"seccomp.security.alpha.kubernetes.io/pod": "unconfined"`, `"container.seccomp.security.alpha.kubernetes.io/b": "unconfined"`,
		`"container.apparmor.security.beta.kubernetes.io/a": "unconfined"`,
	}
)

func randomCSV(random *rand.Rand) string {
	some := func(always string, lists ...[]string) string {
		fields := []string{always}
		for _, list := range lists {
			for _, field := range list {
				if random.IntN(20) == 0 {
					fields = append(fields, field)
				}
			}
		}
		return "{" + strings.TrimPrefix(strings.Join(fields, ","), ",") + "}"
	}
	container := func(name string) string {
		return some(fmt.Sprintf(`"name": %q, "securityContext": %s`, name, some("", contextChoices, ownContextChoices)), containerChoices)
	}
	spec := some(fmt.Sprintf(`"initContainers": [%s], "containers": [%s], "securityContext": %s`,
		container("a"), container("b"), some("", contextChoices, podContextChoices)), podChoices)
	return fmt.Sprintf(`{"kind": "ClusterServiceVersion", "metadata": {"annotations": %s}, "spec": {"install": {"spec":
		{"deployments": [{"name": "d", "spec": {"template": {"spec": %s}}}]}}}}`, some("", annotationChoices), spec)
}

// Settings are judged one at a time, so this checks that they add up to the verdict on the whole pod.
func TestEveryRefusalIsTracedToAField(t *testing.T) {
	targets, err := target.Parse("kubernetes:1.23", "kubernetes:1.34", "kubernetes:1.37", "openshift:4.10", "openshift:4.22")
	if err != nil {
		t.Fatal(err)
	}
	policies := []api.LevelVersion{
		podsecurity.Unpinned(api.LevelBaseline), podsecurity.Unpinned(api.LevelRestricted),
		{Level: api.LevelRestricted, Version: api.MajorMinorVersion(1, 18)},
	}
	random, loader := rand.New(rand.NewPCG(1, 2)), &bundle.Loader{Pool: pool.New(1)}
	for range 400 {
		csv := randomCSV(random)
		if !json.Valid([]byte(csv)) {
			t.Fatalf("the test made bad JSON: %s", csv)
		}
		b := loader.Load(t.Context(), fstest.MapFS{"manifests/csv.json": {Data: []byte(csv)}}, "bundle", false)
		operator := operatorsOf([]*bundle.Bundle{b}, targets)[0]
		for _, on := range targets {
			pod := operator.Pods(on)[0]
			if pod.Refused {
				if len(pod.Request.Explain(pod.Deployment).Settings) == 0 {
					t.Fatalf("%s: no SCC fits, but no setting is blamed in %s", on, csv)
				}
				continue
			}
			for _, policy := range policies {
				violations := pod.Violations(policy)
				if passes := (Pods{pod}).Pass(policy); passes != (len(violations) == 0) {
					t.Fatalf("%s at %s: passes is %t, with %d violations, in %s", on, policy, passes, len(violations), csv)
				}
				for _, v := range violations {
					if !v.At.Exists() || v.At.Node == pod.At.Node {
						t.Fatalf("%s at %s: %q has no field in %s", on, policy, v.Cause, csv)
					}
				}
			}
		}
	}
}
