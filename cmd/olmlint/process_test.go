//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const projectCSV = "bundle/manifests/widget.clusterserviceversion.yaml"

// project is a directory with a copy of the clean bundle in bundle/.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T) project {
	p := project{t, t.TempDir()}
	p.must(os.CopyFS(p.path("bundle"), os.DirFS("../../testdata/widget-operator")))
	return p
}

func (p project) must(errs ...error) {
	p.Helper()
	if err := cmp.Or(errs...); err != nil {
		p.Fatal(err)
	}
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) csv() string {
	data, err := os.ReadFile(p.path(projectCSV))
	p.must(err)
	return string(data)
}

// command finds olmlint on the path that TestMain has set. One that hangs is killed, so that its test fails.
func (p project) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(p.Context(), 2*time.Minute)
	p.Cleanup(cancel)
	command := exec.CommandContext(ctx, name, args...)
	command.Dir = p.dir
	return command
}

func (p project) expect(status int, says, name string, args ...string) {
	p.Helper()
	command := p.command(name, args...)
	output, _ := command.CombinedOutput() // The status tells.
	if got := command.ProcessState.ExitCode(); got != status || !strings.Contains(string(output), says) {
		p.Errorf("%s %q: exit status %d, want %d and %q in:\n%s", name, args, got, status, says, output)
	}
}

func (p project) expectNoTemporaryFile() {
	p.must(filepath.WalkDir(p.dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasPrefix(filepath.Base(path), ".olmlint-") {
			p.Errorf("%s was left behind", path)
		}
		return err
	}))
}

func TestOddFilesEndCleanly(t *testing.T) {
	makers := map[string]func(path string) error{
		"pipe": func(path string) error { return syscall.Mkfifo(path, 0o644) },
		"loop": func(path string) error { return os.Symlink(filepath.Base(path), path) },
	}
	for kind, create := range makers {
		for name, c := range map[string]struct {
			status int
			says   string
			args   []string
		}{
			"bundle/manifests/odd.yaml":        {1, "odd.yaml", nil},
			"bundle/metadata/annotations.yaml": {1, "annotations.yaml", nil},
			"bundle/manifests":                 {1, "manifests", nil},
			"bundle":                           {2, "bundle: ", []string{"bundle"}},
			".olmlint.yaml":                    {2, ".olmlint.yaml: ", nil},
			"config":                           {2, "config: ", []string{"--config", "config"}},
			"baseline":                         {2, "baseline: ", []string{"--baseline", "baseline"}},
			"live":                             {2, "live: ", []string{"--live", "live"}},
			"previous":                         {2, "previous: ", []string{"--previous", "previous"}},
		} {
			t.Run(kind+" as "+name, func(t *testing.T) {
				t.Parallel()
				p := newProject(t)
				p.must(os.RemoveAll(p.path(name)), create(p.path(name)))
				p.expect(c.status, c.says, "olmlint", c.args...)
			})
		}
	}
}

func TestALiveExportMayComeThroughASlowPipe(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.must(syscall.Mkfifo(p.path("live"), 0o644))
	p.expect(0, "", "sh", "-c", `{ sleep 2; echo '{kind: Namespace, apiVersion: v1, metadata: {name: widget-system}}'; } >live &
		olmlint --fail-on never --live live`)
}

func TestAnUnreadableFileIsAFinding(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads every file")
	}
	p := newProject(t)
	p.must(os.Chmod(p.path("bundle/manifests/metrics.service.yaml"), 0))
	p.expect(1, "permission denied", "olmlint")
}

func TestAClosedPipeIsNoFailure(t *testing.T) {
	p := newProject(t)
	for _, args := range [][]string{{"check"}, {"rules"}, {"explain", "limit-exceeded"}, {"matrix"}, {"--help"}} {
		reader, writer, err := os.Pipe()
		p.must(err, reader.Close())
		var complaints bytes.Buffer
		command := p.command("olmlint", args...)
		command.Stdout, command.Stderr = writer, &complaints
		if err := cmp.Or(command.Run(), writer.Close()); err != nil || complaints.Len() > 0 {
			t.Errorf("%q: %v, %s", args, err, &complaints)
		}
	}
}

func TestAnInterruptLeavesNoReport(t *testing.T) {
	p := newProject(t)
	command := p.command("olmlint", "--live", "-", "--output", "report.txt")
	input, err := command.StdinPipe()
	p.must(err, command.Start())
	// More than a pipe holds, so the command is under way once this returns. It then waits for the rest.
	_, err = io.WriteString(input, strings.Repeat(" ", 1<<20))
	p.must(err, command.Process.Signal(os.Interrupt))
	if err := command.Wait(); command.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("it ends with %v", err)
	}
	if entries, _ := os.ReadDir(p.dir); len(entries) != 1 {
		t.Errorf("it leaves %v", entries)
	}
}

// withStrayComma saves the CSV in some form with a fault that --fix mends, and returns the text before and after that.
func (p project) withStrayComma(form func(string) string) (broken, mended string) {
	mended = form(p.csv())
	broken = strings.Replace(mended, `"restricted"`, `"restricted",`, 1)
	p.must(os.WriteFile(p.path(projectCSV), []byte(broken), 0o644))
	return broken, mended
}

func TestAFullDiskLeavesEveryFileAsItWas(t *testing.T) {
	p := newProject(t)
	broken, _ := p.withStrayComma(strings.Clone)
	p.expect(2, "cannot write "+projectCSV+": file too large", "sh", "-c", "ulimit -f 1; olmlint --fix")
	if p.csv() != broken {
		t.Error("the file changed")
	}
	p.expectNoTemporaryFile()
}

func TestFixAndPatchKeepTheFormOfAFile(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	// This puts the fault on the last line, so that the end of the file is in the patch.
	oneLine := func(text string) string {
		head, rest, _ := strings.Cut(text, "metadata:\n")
		_, spec, _ := strings.Cut(rest, "\nspec:\n")
		return head + "spec:\n" + spec + `metadata: {name: widget-operator.v1.2.0, annotations: {console.openshift.io/plugins: '["restricted"]'}}` + "\n"
	}
	for name, form := range map[string]func(string) string{
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"no final newline": func(text string) string { return strings.TrimSpace(oneLine(text)) },
		"byte order mark": func(text string) string {
			above, last, _ := strings.Cut(oneLine(text), "metadata: {name")
			return "\ufeffmetadata: {name" + last + above
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			broken, mended := p.withStrayComma(form)
			p.must(os.Chmod(p.path(projectCSV), 0o750))
			p.expect(0, "fixed", "olmlint", "--fix")
			if info, err := os.Stat(p.path(projectCSV)); err != nil || info.Mode() != 0o750 || p.csv() != mended {
				t.Errorf("--fix gives %q, %v, %v", p.csv(), info, err)
			}
			p.must(os.WriteFile(p.path(projectCSV), []byte(broken), 0))
			p.expect(0, "would fix", "sh", "-c", "olmlint --diff | git apply")
			if got := p.csv(); got != mended {
				t.Errorf("the patch gives %q", got)
			}
		})
	}
}
