package checks

import (
	"io"
	"time"
)

// Options say what to check, and against what. Each field but Progress and Stdin is a flag of the command, which docs/cli.md describes.
type Options struct {
	// Inputs are bundle directories, trees of them, file-based catalogs, docker://REF, oci:DIR or docker-archive:FILE.
	Inputs []string
	// Package, BundleVersion and Channel choose among the bundles of a catalog or tree.
	Package, BundleVersion, Channel string
	// Pull fetches the bundle image of a catalog entry that lacks the manifests.
	Pull bool
	// PlainHTTP allows a registry without TLS.
	PlainHTTP bool
	// Timeout is how long a registry may stay silent; zero means the default.
	Timeout time.Duration

	// Targets such as openshift:4.12-4.18 replace those of the config, and those that each bundle claims.
	Targets []string
	// Enable and Disable take rule ids or globs. They override the config, and Disable overrides Enable.
	Enable, Disable []string
	// OptionalValues go to the optional validators of operator-framework/api, as with the SDK's --optional-values.
	OptionalValues map[string]string

	// Previous is the input that holds the version being upgraded from.
	Previous string
	// Upgrades checks every upgrade edge within a catalog or tree.
	Upgrades bool
	// SharedNamespace says that all the bundles go into one namespace.
	SharedNamespace bool
	// Live is a file with the namespace as kubectl exports it, or "-" for Stdin.
	Live  string
	Stdin io.Reader

	// Config is the config file. If it is empty, each bundle gets the nearest .olmlint.yaml in or above its directory.
	Config string
	// Baseline is a file of known findings to leave out.
	Baseline string

	// Jobs bounds the work that runs at once; zero means one job for each CPU.
	Jobs int
	// Progress, if set, is called after each bundle, never twice at once.
	Progress func(done, total int)
}
