package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/image"
	"github.com/olmlint/olmlint/reporters"
)

// suites maps each optional validator of operator-sdk to the rules that stand for it.
var suites = []struct {
	name, suite string
	rules       []string
}{
	{"operatorhubv2", "operatorframework", []string{"hub-metadata", "api-deprecated"}},
	{"capabilities", "operatorframework", []string{"hub-capabilities"}},
	{"categories", "operatorframework", []string{"hub-categories"}},
	{"alpha-deprecated-apis", "operatorframework", []string{"api-deprecated"}},
	{"good-practices", "operatorframework", []string{"practice-*"}},
	{"operatorhub", "", []string{"hub-*", "api-deprecated"}},
	{"community", "", []string{"community-*"}},
	{"multiarch", "", []string{"multiarch-*"}},
}

func sdkFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "select-optional", Usage: "turn on the operator-sdk validators that `SELECTOR` picks, such as suite=operatorframework"},
		&cli.StringSliceFlag{Name: "optional-values", Usage: "pass `KEY=VALUE` pairs to those validators, such as k8s-version=1.25"},
		&cli.BoolFlag{Name: "list-optional", Usage: "list those validators and their rules"},
	}
}

// sdkCommand is check under the name, and with the flags, that operator-sdk has.
func sdkCommand() *cli.Command {
	return &cli.Command{
		Name: "bundle validate", Usage: "check, for scripts written for operator-sdk: --output also takes text and json-alpha1", ArgsUsage: "[INPUT...]",
		Flags: append(checkFlags(),
			&cli.StringFlag{Name: "image-builder", Aliases: []string{"b"}, Usage: "ignored: images need no container tool"},
			&cli.BoolFlag{Name: "verbose", Usage: "ignored"},
		),
		Action: func(c *cli.Context) error {
			for _, input := range c.Args().Slice() {
				if _, err := os.Stat(input); err != nil && strings.Contains(input, ":") && !image.IsReference(input) {
					return fmt.Errorf("%s: no such directory; for an image, write docker://%[1]s", input)
				}
			}
			if format := reporters.Format(c.String("output")); format == reporters.Text || format == reporters.SDKJSON {
				return checkTo(c, destination{format: format})
			}
			return check(c)
		},
	}
}

func addSDKOptions(c *cli.Context, options *checks.Options) error {
	options.OptionalValues = map[string]string{}
	for _, pair := range list(c, "optional-values") {
		key, value, isPair := strings.Cut(pair, "=")
		if !isPair && pair != "" {
			return fmt.Errorf("--optional-values takes KEY=VALUE pairs, not %q", pair)
		}
		options.OptionalValues[key] = value
	}
	if c.String("select-optional") == "" {
		return nil
	}
	selector, err := labels.Parse(c.String("select-optional"))
	if err != nil {
		return fmt.Errorf("--select-optional: %w", err)
	}
	before := len(options.Enable)
	for _, s := range suites {
		if selector.Matches(suiteLabels(s.name, s.suite)) {
			options.Enable = append(options.Enable, s.rules...)
		}
	}
	if len(options.Enable) == before {
		return fmt.Errorf("--select-optional %q matches no validator; --list-optional lists them", c.String("select-optional"))
	}
	return nil
}

func suiteLabels(name, suite string) labels.Set {
	if suite == "" {
		return labels.Set{"name": name}
	}
	return labels.Set{"name": name, "suite": suite}
}

func listSuites(c *cli.Context) error {
	return emitResult(c, func(w io.Writer) error {
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprintln(table, "NAME\tLABELS\tRULES") // Flush returns the error.
		for _, s := range suites {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", s.name, suiteLabels(s.name, s.suite), strings.Join(s.rules, ", "))
		}
		return table.Flush()
	})
}
