package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/olmlint/olmlint/internal/atomicfile"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/reporters"
)

func isStandardOutput(path string) bool { return path == "" || path == "-" || path == "/dev/stdout" }

// emit writes finished outputs: the files, all or none, and then standard output. After an interrupt it writes nothing.
func emit(c *cli.Context, outputs ...atomicfile.File) error {
	if err := c.Err(); err != nil {
		return err
	}
	if err := atomicfile.Write(slices.DeleteFunc(slices.Clone(outputs), func(f atomicfile.File) bool { return isStandardOutput(f.Path) })...); err != nil {
		return err
	}
	for _, output := range outputs {
		if !isStandardOutput(output.Path) {
			continue
		}
		// A reader that has seen enough is no failure.
		if _, err := c.App.Writer.Write(output.Data); err != nil && !errors.Is(err, syscall.EPIPE) {
			return fmt.Errorf("cannot write to standard output: %w", source.Cause(err))
		}
	}
	return nil
}

// emitResult sends a command's one result to --output.
func emitResult(c *cli.Context, write func(io.Writer) error) error {
	var text strings.Builder
	if err := write(&text); err != nil {
		return err
	}
	return emit(c, atomicfile.File{Path: c.String("output"), Data: []byte(text.String())})
}

func styleOf(c *cli.Context, path string) reporters.Options {
	wantsColor := isStandardOutput(path) && isTerminal(c.App.Writer) && os.Getenv("NO_COLOR") == ""
	return reporters.Options{
		Version: toolVersion(), FailOn: failOn(c), WorkDir: workDir(), Root: repositoryRoot(),
		Color: c.String("color") == "always" || c.String("color") == "auto" && wantsColor,
	}
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func workDir() string {
	dir, _ := os.Getwd() // Without it, paths stay as they were given.
	return dir
}

// repositoryRoot is where the paths of CI reports start.
func repositoryRoot() string {
	return cmp.Or(gitRoot(workDir()), os.Getenv("GITHUB_WORKSPACE"), os.Getenv("CI_PROJECT_DIR"), workDir())
}

// gitRoot is the top of the checkout that holds an absolute directory, or "".
func gitRoot(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}
