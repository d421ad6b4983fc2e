package main

import (
	"errors"
	"fmt"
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
		if c.Bool("diff") {
			patch = append(patch, diff(change)...)
		}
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

// diff writes a patch as git does, since `git apply` takes no path that leads upward or through a link.
func diff(change checks.Change) string {
	path := patchPath(filepath.FromSlash(change.Path))
	before, after, end := "a/"+path, "b/"+path, ""
	if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\t", `\t`, "\n", `\n`, "\r", `\r`).Replace
		before, after = `"`+escape(before)+`"`, `"`+escape(after)+`"`
	} else if strings.Contains(path, " ") {
		end = "\t" // Or patch would end the name at the blank.
	}
	return "diff --git " + before + " " + after + "\n" + udiff.Unified(before+end, after+end, string(change.Before), string(change.After))
}

// patchPath starts at the root of the file's repository, else at the current directory, else at the file system's root.
func patchPath(path string) string {
	path = realPath(path)
	for _, root := range []string{gitRoot(filepath.Dir(path)), realPath(".")} {
		if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return strings.TrimPrefix(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/")
}

// realPath is absolute and free of links, as far as they can be followed.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		dir, _ := filepath.EvalSymlinks(workDir())
		path = filepath.Join(dir, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func describeRepair(c *cli.Context, plan *checks.Repair, verb string) {
	for _, change := range plan.Changes {
		say(c.App.ErrWriter, "%s %s: %s", verb, change.Path, countedOnce(change.Fixes))
		for _, generatedFrom := range change.Sources {
			say(c.App.ErrWriter, "that file is generated, so make the change in its source too: %s", generatedFrom)
		}
	}
	for _, d := range plan.Declined {
		say(c.App.ErrWriter, "did not fix %s at %s:%d, as %s", d.Finding.Rule, d.Finding.File, d.Finding.Line, d.Reason)
	}
}

// countedOnce names each fix once, with the number of times that it was made.
func countedOnce(fixes []string) string {
	counts := map[string]int{}
	var distinct []string
	for _, fix := range fixes {
		if counts[fix]++; counts[fix] == 1 {
			distinct = append(distinct, fix)
		}
	}
	for i, fix := range distinct {
		if counts[fix] > 1 {
			distinct[i] = fmt.Sprintf("%s (%d times)", fix, counts[fix])
		}
	}
	return strings.Join(distinct, "; ")
}
