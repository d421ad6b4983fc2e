// Package sharedtest finds the real bundles and recorded verdicts that are kept beside the checkout, in ../shared.
package sharedtest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func root() string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(self), "..", "..", "..", "shared")
}

// Path is a path within the shared material. Where that is absent, the test is skipped.
func Path(tb testing.TB, parts ...string) string {
	tb.Helper()
	path := filepath.Join(append([]string{root()}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		tb.Skip("the shared material is absent")
	}
	return path
}

var unpack = sync.OnceValues(func() ([]byte, error) { return exec.Command(filepath.Join(root(), "corpus", "unpack")).Output() })

// Corpus is a path within the unpacked corpus, which holds operators/ and catalogs/.
func Corpus(tb testing.TB, parts ...string) string {
	tb.Helper()
	Path(tb, "corpus", "unpack")
	dir, err := unpack()
	if err != nil {
		tb.Fatalf("unpacking the corpus: %v", err)
	}
	return filepath.Join(append([]string{strings.TrimSpace(string(dir))}, parts...)...)
}

// Records reads a file of records/, which has a JSON object on each line.
func Records[T any](tb testing.TB, name string) []T {
	tb.Helper()
	text, err := os.ReadFile(Path(tb, "records", name))
	var records []T
	for line := range strings.Lines(string(text)) {
		if records = append(records, *new(T)); err == nil {
			err = json.Unmarshal([]byte(line), &records[len(records)-1])
		}
	}
	if err != nil || len(records) == 0 {
		tb.Fatalf("reading %s: %d records, error %v", name, len(records), err)
	}
	return records
}
