package checks

import (
	"fmt"
	"strings"
	"testing"
)

// liveExport is a Namespace with Pod Security or other labels, given as KEY=VALUE or KEY=VALUE@MANAGER.
func liveExport(name string, labels ...string) string {
	var entries, managers []string
	for _, label := range labels {
		label, manager, isManaged := strings.Cut(label, "@")
		key, value, _ := strings.Cut(label, "=")
		if !strings.Contains(key, "/") {
			key = "pod-security.kubernetes.io/" + key
		}
		if entries = append(entries, fmt.Sprintf("%s: %q", key, value)); isManaged {
			managers = append(managers, fmt.Sprintf(`{manager: %s, fieldsV1: {"f:metadata": {"f:labels": {"f:%s": {}}}}}`, manager, key))
		}
	}
	return fmt.Sprintf("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: %s\n  labels: {%s}\n  managedFields: [%s]\n",
		name, strings.Join(entries, ", "), strings.Join(managers, ", "))
}

const liveSynchroniser = "@pod-security-admission-label-synchronization-controller"

func TestLivePSABlocks(t *testing.T) {
	bare, openShift := psaBareWith(nsNoTemplate), onTargets("openshift:4.18")
	restricted := liveExport("ops", "enforce=restricted")
	fromOpenShift := restricted + "  annotations: {openshift.io/sa.scc.uid-range: 1000650000/10000}\n"
	testRule(t, "live-psa-blocks",
		ruleCase{name: "passes", live: restricted},
		ruleCase{name: "no label", changes: bare, live: liveExport("ops", "warn=restricted")},
		ruleCase{name: "the live pin counts", changes: changes(nsNoTemplate, psaProbeHost), live: liveExport("ops", "enforce=baseline", "enforce-version=v1.33")},
		ruleCase{name: "the SCC fills in", changes: bare, live: restricted, targets: openShift},
		ruleCase{
			name: "the export shows OpenShift", live: fromOpenShift, targets: bundleDefaults,
			changes: psaBareWith(nsNoTemplate, unset(annotationsFile, "annotations[com.redhat.openshift.versions]")),
		},
		ruleCase{name: "synchronised", changes: psaBareWith(nsNoTemplate, sccGrant("anyuid")), live: liveExport("ops", "enforce=restricted"+liveSynchroniser), targets: openShift},
		ruleCase{
			name: "refused", changes: bare, live: restricted,
			want: []want{{severity: Error, at: "manager", says: []string{`namespace "ops"`, "\nkubectl label --overwrite namespace ops pod-security.kubernetes.io/enforce=baseline"}}},
		},
		ruleCase{name: "the live run level counts", changes: bare, live: liveExport("ops", "enforce=restricted", "openshift.io/run-level=0"), targets: openShift, want: []want{{}}},
		ruleCase{
			name: "chosen by the suggested name", changes: changes(nsLabels("enforce=privileged"), psaHostNetwork),
			live: liveExport("ops") + "---\n" + liveExport("widget-system", "enforce=baseline"), want: []want{{at: "true"}},
		},
	)
}

func TestLiveLabelStale(t *testing.T) {
	live := func(labels ...string) string {
		return liveExport("widget-system", append(labels, "enforce=restricted")...)
	}
	hadTeam := changes(nsLabels("enforce=restricted", "a.io/team=red", "warn=baseline"))
	testRule(t, "live-label-stale",
		ruleCase{name: "others' labels", live: live("a.io/team=red@kubectl-label", "olm.operatorgroup.uid/1=", "kubernetes.io/metadata.name=widget-system")},
		ruleCase{name: "an administrator changed the value", previous: hadTeam, live: live("a.io/team=blue")},
		ruleCase{name: "the synchroniser's", previous: hadTeam, live: live("warn=baseline" + liveSynchroniser)},
		ruleCase{name: "the platform's run level", live: live("openshift.io/run-level=0@cluster-version-operator")},
		ruleCase{name: "a neighbour wants it", neighbour: changes(nsLabels("openshift.io/run-level=0")), live: live("openshift.io/run-level=0")},
		ruleCase{name: "missing", live: liveExport("widget-system"), want: []want{{severity: Warning, at: `"restricted"`, says: []string{"lacks", "--dry-run=server"}}}},
		ruleCase{name: "differs", live: liveExport("widget-system", "enforce=baseline@kubectl-label"), want: []want{{says: []string{`at "baseline"`, "written by kubectl-label"}}}},
		ruleCase{
			name: "left over", previous: hadTeam, live: live("a.io/team=red@Mozilla"),
			want: []want{{at: "a.io/team", says: []string{"written by Mozilla", "\nkubectl label namespace widget-system a.io/team-"}}},
		},
		ruleCase{name: "run level", live: live("openshift.io/run-level=1"), want: []want{{says: []string{"openshift.io/run-level-"}}}},
		ruleCase{name: "an administrator's run level", live: live("openshift.io/run-level=1@kubectl-label"), want: []want{{says: []string{"ask the administrator"}}}},
	)
}
