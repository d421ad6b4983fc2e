package source

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadFileRefusesWhatCouldBlockOrNeverEnd(t *testing.T) {
	large := make([]byte, MaxFileSize+1)
	fsys := fstest.MapFS{"plain": {Data: []byte("a")}, "pipe": {Mode: fs.ModeNamedPipe}, "dir/file": {}, "large": {Data: large}}
	if data, err := ReadFile(fsys, "plain"); string(data) != "a" || err != nil {
		t.Errorf("got %q, %v", data, err)
	}
	for name, want := range map[string]string{"pipe": "not a regular file", "dir": "not a regular file", "large": "32 MiB", "missing": "does not exist"} {
		if _, err := ReadFile(fsys, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if _, err := ReadAll(strings.NewReader(string(large))); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a long stream gives %v", err)
	}
}
