package target

// sccs says when each default SecurityContextConstraints object arrived; those not listed are as old as OpenShift 4.
var sccs = map[string]period{
	"restricted-v2":       since(4, 11, 0),
	"nonroot-v2":          since(4, 11, 0),
	"hostnetwork-v2":      since(4, 11, 0),
	"hostmount-anyuid-v2": since(4, 17, 0),
	"restricted-v3":       since(4, 20, 0),
	"nested-container":    since(4, 20, 0),
}

// openSCCs are those that every service account may use on a fresh cluster.
var openSCCs = map[string]period{
	"restricted":    before(4, 11, 0),
	"restricted-v2": since(4, 11, 0),
	"restricted-v3": since(4, 20, 0),
}

// sccVolumes says when the default SCCs began to allow a volume type that they once refused.
var sccVolumes = map[string]period{
	"ephemeral": since(4, 12, 0),
	"csi":       since(4, 13, 0),
	"image":     since(4, 20, 0),
}

// HasSCC reports whether the release ships a default SCC.
func (t Target) HasSCC(name string) bool {
	arrived, isLate := sccs[name]
	return t.Has(OpenShift) && (!isLate || arrived.holds(t.openShift))
}

// OpensSCC reports whether every service account may use an SCC.
func (t Target) OpensSCC(name string) bool { return openSCCs[name].holds(t.openShift) }

// HasSCCRole reports whether the release ships the ClusterRole system:openshift:scc:NAME for a default SCC.
func (t Target) HasSCCRole(name string) bool {
	if name == "hostmount-anyuid" {
		return since(4, 15, 0).holds(t.openShift)
	}
	return t.HasSCC(name) && since(4, 8, 0).holds(t.openShift)
}

// SCCsAllowVolume reports whether all default SCCs allow a volume type, named as its field is.
func (t Target) SCCsAllowVolume(volumeType string) bool {
	switch volumeType {
	case "configMap", "downwardAPI", "emptyDir", "persistentVolumeClaim", "projected", "secret":
		return true
	}
	return sccVolumes[volumeType].holds(t.openShift)
}
