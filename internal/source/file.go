// Package source reads YAML and JSON as Kubernetes does, and remembers where each value is written.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits stand far above anything in the public catalogs; docs/limits.md states them.
const (
	MaxFileSize = 32 << 20
	maxValues   = 500_000
	maxDepth    = 500
)

// File is a text, and the name under which reports show it.
type File struct {
	Path string
	// Text is UTF-8 without a byte order mark.
	Text string
	// Editable is set for a file on disk whose bytes are Text, but for a byte order mark.
	Editable bool
	// Lines and Columns count what comes before Text, when Text is one part of a longer file.
	Lines, Columns int

	// outer is the string that holds Text, for a file within a file.
	outer   *Place
	encoded bool

	indexOnce  sync.Once
	index      []checkpoint
	alignments sync.Map // Of *Node to *alignment.
}

// NewFile turns bytes into text, following a byte order mark.
func NewFile(path string, data []byte) *File {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // The decoders replace bad input; they never fail.
	return &File{Path: path, Text: string(text)}
}

// ErrTooLarge is the refusal of a file above MaxFileSize.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxFileSize>>20)

// ReadFile reads a regular file, and refuses anything that could block or never end.
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, Cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, Cause(err)
	}
	defer func() { _ = file.Close() }()
	return readAll(bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead)), file)
}

// ReadAll reads a stream of at most MaxFileSize bytes.
func ReadAll(r io.Reader) ([]byte, error) { return readAll(new(bytes.Buffer), r) }

func readAll(buffer *bytes.Buffer, r io.Reader) ([]byte, error) {
	if _, err := buffer.ReadFrom(io.LimitReader(r, MaxFileSize+1)); err != nil {
		return nil, Cause(err)
	}
	if buffer.Len() > MaxFileSize {
		return nil, ErrTooLarge
	}
	return buffer.Bytes(), nil
}

// Cause strips the operation and the path from a file system error, for a message that names the file itself.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
