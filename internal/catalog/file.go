package catalog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// file is one file of a catalog. Its FS must give files that implement io.ReaderAt.
type file struct {
	fsys       fs.FS
	name, path string
}

// read lends the file's text, as UTF-8, to use. An error of its own starts with the file's path.
func (f *file) read(use func(io.ReaderAt) error) error {
	opened, err := f.open()
	if err != nil {
		return f.failure(err)
	}
	defer func() { _ = opened.Close() }()
	text := opened.(io.ReaderAt)
	var mark [2]byte
	if _, err := text.ReadAt(mark[:], 0); err == nil && (mark == [2]byte{0xFF, 0xFE} || mark == [2]byte{0xFE, 0xFF}) {
		// UTF-16, as PowerShell's redirection writes it. Offsets count UTF-8, so it is converted whole.
		data, err := source.ReadAll(opened)
		if err != nil {
			return f.failure(fmt.Errorf("%w for UTF-16; save it as UTF-8", err))
		}
		text = strings.NewReader(source.NewFile(f.path, data).Text)
	}
	return use(text)
}

func (f *file) open() (fs.File, error) {
	if info, err := fs.Stat(f.fsys, f.name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return f.fsys.Open(f.name)
}

func (f *file) failure(err error) error { return fmt.Errorf("%s: %w", f.path, source.Cause(err)) }

// extent is where one document is written.
type extent struct {
	file   *file
	offset int64
	length int
	// lines and columns count what comes before it.
	lines, columns int
}

func (e extent) String() string { return fmt.Sprintf("%s:%d", e.file.path, e.lines+1) }

// parse takes the document's text. The result is missing for an empty document.
func (e extent) parse(text []byte) (source.Place, error) {
	part := &source.File{Path: e.file.path, Text: string(text), Lines: e.lines, Columns: e.columns}
	var root *source.Node
	for _, document := range source.Parse(part.Text) {
		switch {
		case document.Error != nil:
			return source.Place{}, part.At(document.Error.Offset).Errorf("%w", document.Error)
		case document.Lost > 0:
			return source.Place{}, part.At(document.Lost).Errorf("text follows the end of the document; put a line with --- before it")
		}
		root = document.Root
	}
	return part.Root(root), nil
}

// load reads the document again.
func (e extent) load() (root source.Place, err error) {
	err = e.file.read(func(whole io.ReaderAt) error {
		text := make([]byte, e.length)
		if n, err := whole.ReadAt(text, e.offset); n < len(text) {
			return e.file.failure(err)
		}
		root, err = e.parse(text)
		return err
	})
	return root, err
}
