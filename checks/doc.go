// Package checks tells, without a cluster, whether OLM registry+v1 bundles will install, start and upgrade.
//
// Run checks bundles and returns a Report, which package reporters writes. Rules lists what it checks.
package checks
