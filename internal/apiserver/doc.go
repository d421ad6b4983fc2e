// Package apiserver says, without a cluster, what the Kubernetes API server would refuse.
//
// A false refusal is worse than a missed one, so a check is here only if Kubernetes 1.16 to 1.37 agree on it.
// The exceptions are fields that were alpha or absent in 1.16 and on by default in 1.19: startupProbe,
// seccompProfile, topologySpreadConstraints, immutable, and a PriorityClass's preemptionPolicy.
//
// Inputs are read as the server would default them and are never changed. Each fault gives one error, in a
// stable order. Errors have the server's types and wording; a path is the server's too, unless a more
// precise one names the field to edit. The conformance tests compare these verdicts with a real server's.
package apiserver
