// Package atomicfile replaces files whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// File is a path and its new content.
type File struct {
	Path string
	Data []byte
}

// Write writes every file beside its path first, and only then renames them all into place. So a read-only file or
// a full disk leaves all of them as they were. A file keeps its mode and owner, and a link keeps pointing at it.
func Write(files ...File) error {
	var staged []stagedFile
	defer func() {
		for _, s := range staged {
			_ = os.Remove(s.temporary) // It is gone if it was renamed.
		}
	}()
	for _, file := range files {
		s, err := stage(file)
		if staged = append(staged, s); err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Path, source.Cause(err))
		}
	}
	// Streams come last: a pipe may block until the process is ended, and no temporary file may be left then.
	slices.SortStableFunc(staged, func(a, b stagedFile) int { return cmp.Compare(b.temporary, a.temporary) })
	for _, s := range staged {
		if err := s.commit(); err != nil {
			return fmt.Errorf("cannot write %s: %w", s.Path, source.Cause(err))
		}
	}
	return nil
}

type stagedFile struct {
	File
	// temporary is empty for a device or a pipe, such as /dev/null, which is written to and never replaced.
	temporary, final string
}

func stage(file File) (stagedFile, error) {
	s := stagedFile{File: file, final: file.Path}
	info, err := os.Stat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		s.final = linkTarget(file.Path)
		err = os.MkdirAll(filepath.Dir(s.final), 0o777)
	case err != nil:
	case info.IsDir():
		err = errors.New("it is a directory")
	case !info.Mode().IsRegular(), file.Path == "/dev/stderr", strings.HasPrefix(file.Path, "/dev/fd/"):
		return s, nil
	case info.Mode().Perm()&0o200 == 0: // Renaming would get past it.
		err = errors.New("it is read-only")
	default:
		s.final, err = filepath.EvalSymlinks(file.Path)
	}
	if err != nil {
		return s, err
	}
	s.temporary = filepath.Join(filepath.Dir(s.final), ".olmlint-"+rand.Text())
	return s, create(s.temporary, file.Data, info)
}

// linkTarget is the file that a link points at before that file exists, and else the path itself.
func linkTarget(path string) string {
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(filepath.Dir(path), target)
}

func create(path string, data []byte, replaced fs.FileInfo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if replaced != nil {
		keepOwner(file, replaced)
		err = file.Chmod(replaced.Mode())
	}
	if err == nil {
		_, err = file.Write(data)
	}
	return cmp.Or(err, file.Sync(), file.Close())
}

func (s stagedFile) commit() error {
	if s.temporary != "" {
		return os.Rename(s.temporary, s.final)
	}
	stream, err := os.OpenFile(s.final, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = stream.Write(s.Data)
	return cmp.Or(err, stream.Close())
}
