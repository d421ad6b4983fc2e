package image

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// saveFunc stores the size bytes of a file's body.
type saveFunc func(body io.Reader, size int64) (io.ReaderAt, error)

func saveInMemory(body io.Reader, size int64) (io.ReaderAt, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(body, data)
	return bytes.NewReader(data), err
}

// spool holds many bodies end to end in one temporary file, so that no name from an
// image reaches the file system.
type spool struct {
	file     *os.File
	size     int64
	unlinked bool
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "olmlint-")
	if err != nil {
		return nil, fmt.Errorf("cannot create a temporary file: %w", err)
	}
	// Unlinked now, the file goes away even if the process is killed. Windows refuses.
	return &spool{file: file, unlinked: os.Remove(file.Name()) == nil}, nil
}

func (s *spool) append(body io.Reader) (*io.SectionReader, error) {
	start := s.size
	n, err := io.Copy(s.file, body)
	s.size += n
	return io.NewSectionReader(s.file, start, n), err
}

func (s *spool) save(body io.Reader, _ int64) (io.ReaderAt, error) {
	return s.append(body)
}

func (s *spool) Close() error {
	if s == nil {
		return nil
	}
	if err := s.file.Close(); err != nil || s.unlinked {
		return err
	}
	return os.Remove(s.file.Name())
}
