package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/atomicfile"
	"github.com/olmlint/olmlint/reporters"
)

func checkCommand() *cli.Command {
	return &cli.Command{Name: "check", Usage: "lint bundles (the default command)", ArgsUsage: "[INPUT...]", Flags: checkFlags(), Action: check}
}

func checkFlags() []cli.Flag {
	levels := []string{"error", "warning", "note", "never"}
	return slices.Concat(inputFlags(), outputFlags(reportFormats()...), ruleFlags(), historyFlags(), []cli.Flag{
		&cli.StringSliceFlag{Name: "report", Usage: "also write a report, given as `FORMAT=FILE`"},
		&cli.StringFlag{Name: "fail-on", Value: "error", Usage: "exit 1 for a finding of `SEVERITY` or worse: " + strings.Join(levels, ", "), Action: oneOf("fail-on", levels)},
		colorFlag(),
		&cli.BoolFlag{Name: "upgrades", Usage: "in a catalog or tree, check every upgrade edge"},
		&cli.BoolFlag{Name: "shared-namespace", Usage: "the inputs go into one namespace"},
		&cli.StringFlag{Name: "baseline", Usage: "leave out the findings that `FILE` knows", TakesFile: true},
		&cli.StringFlag{Name: "write-baseline", Usage: "record the findings in `FILE`, and pass", TakesFile: true},
		&cli.BoolFlag{Name: "fix", Usage: "apply the fixes that cannot change what runs"},
		&cli.BoolFlag{Name: "diff", Usage: "print the fixes as a patch, and write nothing"},
		&cli.BoolFlag{Name: "unsafe-fixes", Usage: "with --fix or --diff, add the fixes that can change what runs"},
	}, sdkFlags())
}

func reportFormats() []string {
	var names []string
	for _, format := range reporters.Formats() {
		names = append(names, string(format))
	}
	return names
}

// destination is a report to write. An empty path is standard output.
type destination struct {
	format reporters.Format
	path   string
}

func check(c *cli.Context) error {
	main := destination{reporters.Format(c.String("format")), c.String("output")}
	if fromEnvironment := os.Getenv("OLMLINT_FORMAT"); fromEnvironment != "" && !c.IsSet("format") {
		if main.format = reporters.Format(fromEnvironment); !slices.Contains(reporters.Formats(), main.format) {
			return fmt.Errorf("OLMLINT_FORMAT takes %s, not %q", strings.Join(reportFormats(), ", "), fromEnvironment)
		}
	}
	return checkTo(c, main)
}

func checkTo(c *cli.Context, main destination) error {
	if c.Bool("list-optional") {
		return listSuites(c)
	}
	options, err := optionsOf(c)
	if err != nil {
		return err
	}
	destinations, err := destinationsOf(c, main)
	if err != nil {
		return err
	}
	var outputs []atomicfile.File
	if c.IsSet("write-baseline") {
		options.Baseline = "" // The new baseline holds the old findings too.
	}
	patch, err := repair(c, options)
	if err != nil {
		return err
	}
	if c.Bool("diff") {
		outputs, destinations = append(outputs, atomicfile.File{Path: main.path, Data: patch}), destinations[1:]
	}
	report, err := withProgress(c, options, checks.Run)
	if err != nil {
		return err
	}
	if c.IsSet("write-baseline") {
		outputs = append(outputs, atomicfile.File{Path: c.String("write-baseline"), Data: report.Baseline()})
		report.Findings, report.Summary = nil, checks.Summary{Suppressed: report.Summary.Suppressed + len(report.Findings)}
	}
	for _, d := range destinations {
		var text bytes.Buffer
		if err := reporters.Write(&text, d.format, report, styleOf(c, d.path)); err != nil {
			return err
		}
		outputs = append(outputs, atomicfile.File{Path: d.path, Data: text.Bytes()})
	}
	// The SDK takes any exit status but 0 for a crash of its plugin.
	if err := emit(c, outputs...); err != nil || main.format == reporters.SDKPlugin {
		return err
	}
	if level := failOn(c); level != "" && slices.ContainsFunc(report.Findings, func(f checks.Finding) bool { return f.Severity.AtLeast(level) }) {
		return errFindings
	}
	return nil
}

func failOn(c *cli.Context) checks.Severity {
	return checks.Severity(strings.TrimPrefix(c.String("fail-on"), "never"))
}

// destinationsOf lists the main report first.
func destinationsOf(c *cli.Context, main destination) ([]destination, error) {
	if c.IsSet("write-baseline") && isStandardOutput(c.String("write-baseline")) {
		return nil, errors.New("--write-baseline needs a file")
	}
	destinations := []destination{main}
	for _, value := range c.StringSlice("report") {
		format, path, _ := strings.Cut(value, "=")
		if !slices.Contains(reportFormats(), format) || isStandardOutput(path) {
			return nil, fmt.Errorf("--report takes FORMAT=FILE with one of %s, not %q", strings.Join(reportFormats(), ", "), value)
		}
		destinations = append(destinations, destination{reporters.Format(format), path})
	}
	return destinations, refuseOverwrites(c, destinations)
}

func refuseOverwrites(c *cli.Context, destinations []destination) error {
	taken := map[string]bool{}
	for _, flag := range []string{"baseline", "write-baseline", "config", "live"} {
		if c.IsSet(flag) {
			taken[realPath(c.String(flag))] = true
		}
	}
	for _, d := range destinations {
		if isStandardOutput(d.path) || d.path == os.DevNull {
			continue
		}
		if taken[realPath(d.path)] {
			return fmt.Errorf("the report %s would overwrite another file of this run", d.path)
		}
		taken[realPath(d.path)] = true
	}
	return nil
}
