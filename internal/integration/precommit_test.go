package integration

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestHooksCheckEachChangedBundleOnce(t *testing.T) {
	var hooks []struct {
		ID, Entry, Files string
		RequireSerial    bool `yaml:"require_serial"`
	}
	readYAML(t, ".pre-commit-hooks.yaml", &hooks)
	if len(hooks) != 2 || hooks[0].ID != "olmlint" || hooks[1].ID != "olmlint-system" {
		t.Fatalf("users' settings name the hooks olmlint and olmlint-system, got %v", hooks)
	}
	for _, hook := range hooks {
		t.Run(hook.ID, func(t *testing.T) {
			if !hook.RequireSerial {
				t.Error("without require_serial, pre-commit spreads a bundle's files over several runs")
			}
			j := builtJob(t)
			j.addBundle("operators/other/bundle")
			// In an SDK project this is a source of the bundle, and no bundle.
			must(t, os.MkdirAll(j.path("config/manifests"), 0o755))
			writeFile(t, j.path("config/manifests/kustomization.yaml"), "resources: []\n")

			entry := strings.Fields(hook.Entry)
			if entry[0] != "olmlint" {
				t.Fatalf("the entry runs %s", entry[0])
			}
			args := slices.Concat(entry[1:], j.filesMatching(hook.Files))
			if status, log := j.command(args...); status != 0 {
				t.Fatalf("status %d for clean bundles:\n%s", status, log)
			}
			j.addError("bundle")
			j.addError("operators/other/bundle")
			if status, log := j.command(args...); status != 1 || strings.Count(log, "error[webhook-deployment-missing]") != 2 {
				t.Errorf("status %d, want 1 and an error for each bundle:\n%s", status, log)
			}
		})
	}
}

func (j *job) filesMatching(pattern string) []string {
	var files []string
	wanted := regexp.MustCompile(pattern)
	must(j.t, fs.WalkDir(os.DirFS(j.workspace), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && wanted.MatchString(path) {
			files = append(files, path)
		}
		return err
	}))
	return files
}
