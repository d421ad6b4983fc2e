// Package scc models OpenShift's SecurityContextConstraints admission for the default SCCs of a fresh cluster:
// which ones a service account may use, which one takes a pod, and what it fills in.
package scc

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
)

// constraints is one SCC. Its zero value allows any id and nothing else.
type constraints struct {
	name string
	// level is what the label synchroniser makes of it.
	level api.Level

	users, fsGroups, groups strategy
	// v2 SCCs forbid escalation, drop all capabilities, and allow and set the runtime's seccomp profile.
	v2           bool
	capabilities []corev1.Capability
	// volumes are the types beyond those that every SCC allows.
	volumes     []string
	seLinuxType string

	anySELinux, anySeccomp, needsUserNamespace, hostNetwork, hostProcesses, allowsAll bool
}

// strategy says which user or group ids an SCC allows.
type strategy uint8

const (
	anyID strategy = iota
	nonRoot
	// allotted ids are those of the namespace's own range.
	allotted
	// mapped ids are those within a user namespace.
	mapped
	mappedFrom1000
)

var bindService = []corev1.Capability{"NET_BIND_SERVICE"}

// defaults are in the order in which admission tries them: by priority, then the most restrictive first.
// Package target knows which release has which.
var defaults = []*constraints{
	{name: "anyuid", level: api.LevelBaseline},
	{name: "restricted-v2", level: api.LevelRestricted, users: allotted, fsGroups: allotted, v2: true, capabilities: bindService},
	{
		name: "restricted-v3", level: api.LevelRestricted, users: mappedFrom1000, fsGroups: mappedFrom1000, groups: mappedFrom1000,
		v2: true, capabilities: bindService, needsUserNamespace: true,
	},
	{name: "restricted", level: api.LevelBaseline, users: allotted, fsGroups: allotted},
	{
		name: "nested-container", level: api.LevelPrivileged, users: mapped, fsGroups: mapped, groups: mapped,
		capabilities: []corev1.Capability{"SETUID", "SETGID"}, seLinuxType: "container_engine_t", anySeccomp: true, needsUserNamespace: true,
	},
	{name: "nonroot-v2", level: api.LevelRestricted, users: nonRoot, v2: true, capabilities: bindService},
	{name: "nonroot", level: api.LevelBaseline, users: nonRoot},
	{name: "hostmount-anyuid", level: api.LevelPrivileged, volumes: []string{"hostPath", "nfs"}},
	{name: "hostmount-anyuid-v2", level: api.LevelPrivileged, volumes: []string{"hostPath", "nfs"}, anySELinux: true},
	{
		name: "hostnetwork-v2", level: api.LevelPrivileged, users: allotted, fsGroups: allotted, groups: allotted,
		v2: true, capabilities: bindService, hostNetwork: true,
	},
	{name: "hostnetwork", level: api.LevelPrivileged, users: allotted, fsGroups: allotted, groups: allotted, hostNetwork: true},
	{
		name: "hostaccess", level: api.LevelPrivileged, users: allotted, fsGroups: allotted,
		volumes: []string{"hostPath"}, hostNetwork: true, hostProcesses: true,
	},
	{name: "privileged", level: api.LevelPrivileged, allowsAll: true},
}
