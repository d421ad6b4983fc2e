//go:build unix

package atomicfile

import (
	"cmp"
	"os"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}

// listing shows the current directory as NAME=CONTENT.
func listing(t *testing.T) string {
	entries, err := os.ReadDir(".")
	must(t, err)
	var parts []string
	for _, entry := range entries {
		data, _ := os.ReadFile(entry.Name())
		parts = append(parts, entry.Name()+"="+string(data))
	}
	return strings.Join(parts, " ")
}

func TestModesAndLinksStay(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", nil, 0o600), os.Chmod("file", 0o751), os.Symlink("file", "link"), os.Symlink("later", "dangling"))
	must(t, Write(File{"link", []byte("1")}, File{os.DevNull, []byte("2")}, File{"dangling", []byte("3")}, File{"new/file", nil}))
	info, err := os.Stat("file")
	must(t, err)
	if got := listing(t); got != "dangling=3 file=1 later=3 link=1 new=" || info.Mode() != 0o751 {
		t.Errorf("got %s with the mode %s", got, info.Mode())
	}
}

func TestAFailureLeavesEveryFileAsItWas(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("old"), 0o644), os.WriteFile("locked", []byte("old"), 0o444), os.Mkdir("dir", 0o755), os.Symlink("loop", "loop"))
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
	before := listing(t)
	for path, want := range map[string]string{"locked": "it is read-only", "dir": "it is a directory", "loop": "too many levels", "a/b": "not a directory", "full": "file too large"} {
		err := Write(File{"a", []byte("new")}, File{path, make([]byte, 2<<20)})
		if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": "+want) || listing(t) != before {
			t.Errorf("%s: got %v, and %.200q", path, err, listing(t))
		}
	}
}
