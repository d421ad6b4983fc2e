package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/input"
	"github.com/olmlint/olmlint/internal/pool"
)

// inputFlags are those of every command that reads bundles.
func inputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "target", Usage: "check against `TARGET`, such as openshift:4.12-4.18, kubernetes:1.34, olm:0.16.1 or olmv1"},
		&cli.StringFlag{Name: "package", Usage: "in a catalog or tree, take only the package `NAME`"},
		&cli.StringFlag{Name: "bundle-version", Usage: "in a catalog or tree, take `VERSION` instead of the channel's head"},
		&cli.StringFlag{Name: "channel", Usage: "in a catalog or tree, take `CHANNEL` instead of the default one"},
		&cli.BoolFlag{Name: "pull", Usage: "fetch the bundle image of a catalog entry that has no manifests"},
		&cli.BoolFlag{Name: "plain-http", Usage: "allow a registry without TLS"},
		&cli.DurationFlag{Name: "timeout", Usage: "give up on a registry that is silent for `DURATION`", DefaultText: "30s"},
		&cli.StringFlag{Name: "config", Usage: "read settings from `FILE`", DefaultText: "the nearest .olmlint.yaml", TakesFile: true},
		&cli.IntFlag{Name: "jobs", Usage: "run at most `N` jobs at once", DefaultText: "one for each CPU"},
	}
}

// historyFlags describe what is on the cluster already.
func historyFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "previous", Usage: "the `INPUT` that holds the version being upgraded from", TakesFile: true},
		&cli.StringFlag{Name: "live", Usage: "the namespace as kubectl exports it, in `FILE` or on standard input (-)", TakesFile: true},
	}
}

func ruleFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "enable", Usage: "turn on `RULES`: ids or globs, with commas between them"},
		&cli.StringSliceFlag{Name: "disable", Usage: "turn off `RULES`"},
	}
}

// outputFlags takes the formats with the default first.
func outputFlags(formats ...string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "format", Value: formats[0], Usage: "write `FORMAT`: " + strings.Join(formats, ", "), Action: oneOf("format", formats)},
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE` instead of standard output", TakesFile: true},
	}
}

func colorFlag() cli.Flag {
	choices := []string{"auto", "always", "never"}
	return &cli.StringFlag{Name: "color", Value: "auto", Usage: "`WHEN` to use colour: " + strings.Join(choices, ", "), Action: oneOf("color", choices)}
}

func oneOf(flag string, choices []string) func(*cli.Context, string) error {
	return func(_ *cli.Context, value string) error {
		if slices.Contains(choices, value) {
			return nil
		}
		return fmt.Errorf("--%s takes %s, not %q", flag, strings.Join(choices, ", "), value)
	}
}

// list reads a repeatable flag whose values may also have commas between them.
func list(c *cli.Context, flag string) []string {
	var values []string
	for _, value := range c.StringSlice(flag) {
		for part := range strings.SplitSeq(value, ",") {
			values = append(values, strings.TrimSpace(part))
		}
	}
	return values
}

func inputsOf(c *cli.Context) []string {
	if c.NArg() > 0 {
		return c.Args().Slice()
	}
	if info, err := os.Stat("bundle"); err == nil && info.IsDir() {
		return []string{"bundle"}
	}
	return []string{"."}
}

// optionsOf reads every flag that a command has; the library gives the zero value for the others.
func optionsOf(c *cli.Context) (checks.Options, error) {
	options := checks.Options{
		Inputs: inputsOf(c), Package: c.String("package"), BundleVersion: c.String("bundle-version"), Channel: c.String("channel"),
		Pull: c.Bool("pull"), PlainHTTP: c.Bool("plain-http"), Timeout: c.Duration("timeout"),
		Targets: list(c, "target"), Enable: list(c, "enable"), Disable: list(c, "disable"),
		Previous: c.String("previous"), Upgrades: c.Bool("upgrades"), SharedNamespace: c.Bool("shared-namespace"),
		Live: c.String("live"), Stdin: c.App.Reader, Config: c.String("config"), Baseline: c.String("baseline"), Jobs: c.Int("jobs"),
	}
	if options.Jobs < 0 || options.Timeout < 0 {
		return options, errors.New("--jobs and --timeout cannot be negative")
	}
	return options, addSDKOptions(c, &options)
}

// loadBundles loads every bundle of the inputs, for the commands that print what they hold.
func loadBundles(c *cli.Context) ([]*bundle.Bundle, error) {
	return input.LoadAll(c.Context, newLoader(c), inputsOf(c), choiceOf(c))
}

func newLoader(c *cli.Context) *bundle.Loader { return &bundle.Loader{Pool: pool.New(c.Int("jobs"))} }

func choiceOf(c *cli.Context) input.Options {
	return input.Options{
		Package: c.String("package"), Version: c.String("bundle-version"), Channel: c.String("channel"),
		Pull: c.Bool("pull"), PlainHTTP: c.Bool("plain-http"), Timeout: c.Duration("timeout"),
	}
}
