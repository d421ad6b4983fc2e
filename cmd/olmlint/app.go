package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/internal/nearest"
)

// version is set by the release build.
var version string

func toolVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	if version == "" {
		return "0.0.0-dev"
	}
	return version
}

func newApp() *cli.App {
	app := &cli.App{
		Name:      "olmlint",
		Usage:     "check whether an OLM bundle will install, start and upgrade, without a cluster",
		UsageText: "olmlint [check] [flags] [INPUT...]\nolmlint COMMAND [flags] [arguments]",
		Description: "An INPUT is a bundle directory, a tree of them, a file-based catalog, docker://REF, oci:DIR or\n" +
			"docker-archive:FILE. It defaults to ./bundle, else the current directory.\n" +
			"Exit status: 0 passed, 1 findings, 2 could not run. The flags below are those of check.",
		Version: toolVersion(),
		Flags:   checkFlags(),
		Commands: []*cli.Command{
			checkCommand(), renderCommand(), namespaceCommand(), matrixCommand(), rulesCommand(), explainCommand(), initCommand(), sdkCommand(),
			completionCommand(), candidatesCommand(),
		},
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // run turns errors into exit statuses.
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true // Or an input called help would be taken for it.
		command.OnUsageError = usageError
	}
	return app
}

// usageError gives one line, where the library would print the whole help.
func usageError(c *cli.Context, err error, _ bool) error {
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		var known []string
		for _, flag := range c.Command.Flags {
			known = append(known, "--"+flag.Names()[0])
		}
		err = fmt.Errorf("unknown flag --%s%s", name, nearest.Hint("--"+name, known))
	} else if name, bare := strings.CutPrefix(err.Error(), "flag needs an argument: -"); bare {
		err = fmt.Errorf("flag --%s needs a value", name)
	}
	return fmt.Errorf("%w (see olmlint %s --help)", err, c.Command.Name)
}
