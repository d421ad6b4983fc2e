package namespace

import (
	"slices"
	"strings"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/target"
)

// SyncLabel turns OpenShift's label synchroniser on or off for a namespace.
const SyncLabel = "security.openshift.io/scc.podSecurityLabelSync"

// IsPlatformName reports whether a namespace belongs to the cluster itself. The synchroniser leaves those alone.
func IsPlatformName(name string) bool {
	component, isOpenShift := strings.CutPrefix(name, "openshift-")
	if !isOpenShift {
		return slices.Contains([]string{"default", "kube-node-lease", "kube-public", "kube-system", "openshift"}, name)
	}
	return slices.Contains(platformComponents, component) || slices.Contains(operatedComponents, strings.TrimSuffix(component, "-operator"))
}

// operatedComponents have a second namespace, whose name ends in -operator.
var operatedComponents = []string{
	"apiserver", "authentication", "cloud-controller-manager", "config", "console", "controller-manager", "dns", "etcd", "ingress",
	"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-storage-version-migrator", "service-ca",
}

var platformComponents = []string{
	"cloud-credential-operator", "cloud-network-config-controller", "cluster-csi-drivers", "cluster-machine-approver",
	"cluster-node-tuning-operator", "cluster-samples-operator", "cluster-storage-operator", "cluster-version", "config-managed",
	"console-user-settings", "host-network", "image-registry", "infra", "ingress-canary", "insights", "kni-infra", "machine-api",
	"machine-config-operator", "marketplace", "monitoring", "multus", "network-diagnostics", "network-operator", "node",
	"nutanix-infra", "oauth-apiserver", "openstack-infra", "operator-lifecycle-manager", "ovirt-infra", "sdn",
	"user-workload-monitoring", "vsphere-infra",
}

// forcesSync reports whether the synchroniser overwrites labels that others have set.
func (o *Operator) forcesSync(t target.Target) bool {
	toggle, isSet := o.Template.Lookup(Key{Label, SyncLabel})
	switch {
	case !t.Has(target.LabelSync), IsPlatformName(o.Name()), toggle.Value == "false":
		return false
	case toggle.Value == "true":
		return true
	case strings.HasPrefix(o.Name(), "openshift-"):
		return !isSet && t.Has(target.OLMForcesLabelSync) && t.Has(target.ClassicOLM)
	}
	return !t.Has(target.LabelSyncKeepsOthers)
}

// Overwrite is a label of the template, and the value that the synchroniser gives it instead.
type Overwrite struct {
	Entry
	With string
}

// Overwrites lists the template's labels that will not last. It leaves the levels out where it cannot know all the grants.
func (o *Operator) Overwrites(t target.Target) []Overwrite {
	if !o.Template.Exists() || !o.forcesSync(t) {
		return nil
	}
	version, level := "v1.24", ""
	if t.Has(target.LabelSyncWritesLatest) {
		version = api.VersionLatest
	}
	if grant := o.Grants().Any(); !grant.Unknown {
		level = string(grant.SyncedLevel(t))
	}
	var overwrites []Overwrite
	add := func(label, with string) {
		if entry, found := o.Template.Lookup(Key{Label, label}); found && with != "" && with != entry.Value {
			overwrites = append(overwrites, Overwrite{entry, with})
		}
	}
	modes := slices.DeleteFunc([]Mode{Warn, Audit}, func(mode Mode) bool {
		_, isSound := o.Template.Policy(mode)
		return !isSound && o.Template.Mentions(mode)
	})
	for _, mode := range modes {
		add(mode.LevelLabel(), level)
	}
	for _, mode := range modes {
		add(mode.VersionLabel(), version)
	}
	return overwrites
}
