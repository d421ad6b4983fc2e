package checks

import (
	"maps"
	"testing"
)

var (
	psaBare        = []change{unset(csvFile, podPath+".securityContext"), unset(csvFile, containerPath+".securityContext")}
	psaHostNetwork = psaPod("hostNetwork", "true")
	psaProbeHost   = set(csvFile, containerPath+".livenessProbe", "{httpGet: {host: 127.0.0.1, port: 8081}}")
	psaSidecar     = psaPod("containers[1]", "{name: proxy, image: registry.example.com/proxy:1}")
)

func psaPod(field, value string) change { return set(csvFile, podPath+"."+field, value) }

func psaContext(field, value string) change {
	return set(csvFile, containerPath+".securityContext."+field, value)
}

func psaBareWith(more ...change) []change { return append(changes(psaBare...), more...) }

// sccGrant lets the manager use some SCCs, given as the inside of a YAML list.
func sccGrant(names string) change {
	return set(csvFile, "spec.install.spec.clusterPermissions[0].rules[1]",
		"{apiGroups: [security.openshift.io], resources: [securitycontextconstraints], verbs: [use], resourceNames: ["+names+"]}")
}

func TestPSAEnforceViolation(t *testing.T) {
	at := func(text string, says ...string) []want { return []want{{severity: Error, at: text, says: says}} }
	openShift := onTargets("openshift:4.18")
	testRule(t, "psa-enforce-violation",
		ruleCase{name: "clean", targets: onTargets("kubernetes:1.34", "openshift:4.11-4.22")},
		ruleCase{name: "nothing declared", changes: psaBareWith(nsNoTemplate)},
		ruleCase{name: "baseline declared", changes: psaBareWith(nsLabels("enforce=baseline"))},
		ruleCase{name: "before Pod Security", changes: psaBare, targets: onTargets("kubernetes:1.22")},
		ruleCase{
			name: "bare sidecar", changes: changes(psaSidecar),
			want: []want{{
				at: "proxy", fixed: "allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}",
				says: []string{`container "proxy" of Deployment "widget-manager" lacks`, `violates PodSecurity "restricted:latest": allowPrivilegeEscalation != false (container "proxy"`},
			}},
		},
		ruleCase{name: "init container", changes: changes(psaPod("initContainers[0]", "{name: setup, image: registry.example.com/a:1}")), want: at("setup", `init container "setup"`)},
		ruleCase{name: "lower-case all", changes: changes(psaContext("capabilities.drop", "[all]")), want: []want{{at: "securityContext", fixed: "[ALL, all]"}}},
		ruleCase{name: "root", changes: changes(psaContext("runAsUser", "0")), want: []want{{at: "0", says: []string{"runAsUser=0"}, fixed: `enforce": "baseline"`}}},
		ruleCase{name: "pod allows root", changes: changes(psaPod("securityContext.runAsNonRoot", "false")), want: at("false", `Deployment "widget-manager" sets securityContext.runAsNonRoot to false`)},
		ruleCase{name: "one capability of two", changes: changes(psaContext("capabilities.add", "[NET_BIND_SERVICE, NET_RAW]")), want: at("NET_RAW")},
		ruleCase{name: "host network is one fault", changes: changes(psaHostNetwork), want: []want{{at: "true", fixed: `enforce": "privileged"`}}},
		ruleCase{name: "host port", changes: changes(set(csvFile, containerPath+".ports[0].hostPort", "9444")), want: at("9444")},
		ruleCase{name: "host path", changes: changes(psaPod("volumes", "[{name: empty}, {name: logs, hostPath: {path: /var/log}}]")), want: at("hostPath", `volume "logs"`)},
		ruleCase{name: "sysctl", changes: changes(psaPod("securityContext.sysctls", `[{name: kernel.shm_rmid_forced, value: "1"}, {name: kernel.sem, value: "1"}]`)), want: at("kernel.sem")},
		ruleCase{name: "unconfined", changes: changes(psaContext("seccompProfile.type", "Unconfined")), want: at("Unconfined")},
		ruleCase{name: "AppArmor on the CSV", changes: changes(annotate("container.apparmor.security.beta.kubernetes.io/manager", "unconfined")), want: at("unconfined")},
		ruleCase{
			name: "a newer check", changes: changes(psaProbeHost), targets: onTargets("kubernetes:1.33", "kubernetes:1.34"),
			want: []want{{at: "127.0.0.1", targets: onTargets("kubernetes:1.34")}},
		},
		ruleCase{name: "pinned before that check", changes: changes(psaProbeHost, nsLabels("enforce=restricted", "enforce-version=v1.33"))},
		ruleCase{name: "pinned past the target", changes: changes(psaProbeHost, nsLabels("enforce=restricted", "enforce-version=v1.99")), targets: onTargets("kubernetes:1.33")},
		ruleCase{name: "Windows", changes: psaBareWith(psaPod("os.name", "windows"), psaPod("securityContext.runAsNonRoot", "true"))},
		ruleCase{
			name: "SCCs fill in from 4.11", changes: psaBare, targets: onTargets("openshift:4.10-4.12"),
			// A seccomp profile would lock the pod out of 4.10, so the fix lowers the level.
			want: []want{{targets: onTargets("openshift:4.10"), fixed: `enforce": "baseline"`}},
		},
		ruleCase{name: "anyuid comes first", changes: psaBareWith(sccGrant("anyuid")), targets: openShift, want: at("manager", `SCC "anyuid"`)},
		ruleCase{name: "privileged comes last", changes: psaBareWith(sccGrant("privileged")), targets: openShift},
		ruleCase{name: "an unknown SCC may fill in", changes: psaBareWith(sccGrant("anyuid, widget")), targets: openShift},
		ruleCase{name: "no SCC mends host access", changes: changes(psaHostNetwork, sccGrant("widget")), targets: openShift, want: at("true")},
		ruleCase{name: "SCCs are off", changes: psaBareWith(nsLabels("enforce=restricted", "openshift.io/run-level=0")), targets: openShift, want: at("manager")},
		ruleCase{name: "no SCC fits", changes: changes(psaHostNetwork), targets: openShift, also: []string{"scc-no-match"}},
	)
}

func TestPSAWarnViolation(t *testing.T) {
	testRule(t, "psa-warn-violation",
		ruleCase{name: "passes", changes: changes(nsLabels("warn=restricted"))},
		ruleCase{name: "enforced too", changes: changes(psaSidecar, nsLabels("enforce=restricted", "warn=restricted")), also: []string{"psa-enforce-violation"}},
		ruleCase{
			name: "warn and audit are one finding", changes: changes(psaSidecar, nsLabels("enforce=baseline", "warn=restricted", "audit=restricted")),
			want: []want{{severity: Note, at: "proxy", says: []string{`warn level "restricted"`, "would violate PodSecurity"}}},
		},
		ruleCase{name: "audit", changes: changes(psaHostNetwork, nsLabels("enforce=privileged", "audit=baseline")), want: []want{{fixed: `audit": "privileged"`}}},
	)
}

func TestPSAReliesOnSCC(t *testing.T) {
	enforce := []string{"psa-enforce-violation"}
	testRule(t, "psa-relies-on-scc",
		ruleCase{name: "written out", targets: onTargets("openshift:4.18")},
		ruleCase{name: "Kubernetes too", changes: psaBare, targets: onTargets("openshift:4.18", "kubernetes:1.34"), also: enforce},
		ruleCase{name: "4.10 too", changes: psaBare, targets: onTargets("openshift:4.10-4.11"), also: enforce},
		ruleCase{
			name: "bare", changes: psaBare, targets: onTargets("openshift:4.11-4.22"),
			want: []want{{severity: Warning, at: "manager", says: []string{"restricted-v2"}, fixed: "type: RuntimeDefault"}},
		},
	)
}

func TestPodSecurityOfTheReport(t *testing.T) {
	targets := onTargets("kubernetes:1.22", "kubernetes:1.34", "openshift:4.10", "openshift:4.18")
	levels := func(kubernetes, oldOpenShift, openShift string) map[string]string {
		return map[string]string{targets[1]: kubernetes, targets[2]: oldOpenShift, targets[3]: openShift}
	}
	for name, c := range map[string]struct {
		changes []change
		want    map[string]string
	}{
		"bare":           {psaBare, levels("baseline", "baseline", "restricted")},
		"no SCC fits":    {changes(psaHostNetwork), levels("privileged", "privileged", "privileged")},
		"no deployments": {changes(set(csvFile, "spec.install.spec.deployments", "[]")), nil},
		"no CSV":         {changes(remove(csvFile)), nil},
		"odd types":      {changes(psaPod("securityContext", "7"), psaPod("volumes", "[null, 1]"), psaPod("containers", "[null]")), levels("baseline", "baseline", "restricted")},
	} {
		report := mustRun(t, Options{Inputs: []string{fixture(t, c.changes...)}, Targets: targets})
		if got := report.Bundles[0].PodSecurity; !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
