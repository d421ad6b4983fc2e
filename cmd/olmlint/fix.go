package main

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/atomicfile"
)

// repair makes the fixes for --fix, or returns them as a patch for --diff.
func repair(c *cli.Context, options checks.Options) (patch []byte, err error) {
	switch {
	case c.Bool("fix") || c.Bool("diff"):
	case c.Bool("unsafe-fixes"):
		return nil, errors.New("--unsafe-fixes goes with --fix or --diff")
	default:
		return nil, nil
	}
	if options.Live == "-" {
		return nil, errors.New("--fix and --diff read the live namespace twice, so give --live a file")
	}
	plan, err := checks.PlanRepair(c.Context, options, c.Bool("unsafe-fixes"))
	if err != nil {
		return nil, err
	}
	var files []atomicfile.File
	for _, change := range plan.Changes {
		files = append(files, atomicfile.File{Path: filepath.FromSlash(change.Path), Data: change.After})
		patch = append(patch, diff(change)...)
	}
	verb := "would fix"
	if !c.Bool("diff") {
		verb, err = "fixed", emit(c, files...)
	}
	if err == nil {
		describeRepair(c, plan, verb)
	}
	return patch, err
}

// diff names the file from the current directory, where `git apply` will look for it.
func diff(change checks.Change) string {
	path := filepath.FromSlash(change.Path)
	if relative, err := filepath.Rel(workDir(), path); err == nil {
		path = relative
	}
	path = filepath.ToSlash(path)
	return udiff.Unified("a/"+path, "b/"+path, string(change.Before), string(change.After))
}

func describeRepair(c *cli.Context, plan *checks.Repair, verb string) {
	for _, change := range plan.Changes {
		say(c.App.ErrWriter, "%s %s: %s", verb, change.Path, strings.Join(change.Fixes, "; "))
		for _, generatedFrom := range change.Sources {
			say(c.App.ErrWriter, "that file is generated, so make the change in its source too: %s", generatedFrom)
		}
	}
	for _, d := range plan.Declined {
		say(c.App.ErrWriter, "did not fix %s at %s:%d, as %s", d.Finding.Rule, d.Finding.File, d.Finding.Line, d.Reason)
	}
}
