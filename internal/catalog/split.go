package catalog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"github.com/olmlint/olmlint/internal/source"
)

const (
	maxDocumentSize = source.MaxFileSize
	separator       = "---"
	byteOrderMark   = "\ufeff"
)

// splitter cuts a stream into YAML documents and JSON objects without parsing them.
type splitter struct {
	// next is the start of the unread text, and current the document that was cut last.
	next, current extent
}

// eachDocument calls visit with every document of a file. The text is valid only during the call.
func eachDocument(f *file, visit func(at extent, text []byte) error) error {
	return f.read(func(whole io.ReaderAt) error {
		s := splitter{next: extent{file: f}}
		scanner := bufio.NewScanner(io.NewSectionReader(whole, 0, math.MaxInt64))
		scanner.Buffer(make([]byte, 64<<10), maxDocumentSize)
		scanner.Split(s.split)
		for scanner.Scan() {
			if err := visit(s.current, scanner.Bytes()); err != nil {
				return err
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			return fmt.Errorf("%s: the document is larger than the limit of %d MiB", s.next, maxDocumentSize>>20)
		} else if err != nil {
			return f.failure(err)
		}
		return nil
	})
}

func (s *splitter) split(data []byte, atEOF bool) (advance int, document []byte, err error) {
	start := gapLength(data, atEOF)
	s.pass(data[:start])
	rest := data[start:]
	length := documentLength(rest)
	if length < 0 && atEOF {
		length = len(rest)
	}
	if length <= 0 {
		return start, nil, nil
	}
	s.current, s.current.length = s.next, length
	s.pass(rest[:length])
	return start + length, rest[:length], nil
}

func (s *splitter) pass(text []byte) {
	s.next.offset += int64(len(text))
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		s.next.lines, s.next.columns = s.next.lines+bytes.Count(text, []byte{'\n'}), 0
		text = text[last+1:]
	}
	s.next.columns += utf8.RuneCount(bytes.TrimPrefix(text, []byte(byteOrderMark)))
}

// gapLength measures what lies between documents: whole lines of blanks, comments or a separator, and byte order marks.
func gapLength(data []byte, atEOF bool) int {
	rest := data
	for len(rest) > 0 {
		rest = bytes.TrimPrefix(rest, []byte(byteOrderMark))
		content := bytes.TrimLeft(bytes.TrimPrefix(rest, []byte(separator)), " \t\r")
		if len(content) > 0 && content[0] != '#' && content[0] != '\n' {
			break
		}
		_, after, isWhole := bytes.Cut(content, []byte{'\n'})
		if !isWhole && !atEOF {
			break
		}
		rest = after
	}
	return len(data) - len(rest)
}

// documentLength is negative if the document may go on after the data.
func documentLength(data []byte) int {
	if isJSON(data) {
		return objectLength(data)
	}
	if i := bytes.Index(data, []byte("\n"+separator)); i >= 0 {
		return i + 1
	}
	return -1
}

func isJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(text, " \t\r"), []byte{'{'}) }

// objectLength finds the brace that closes an object. A separator ends an object that lacks it.
func objectLength(data []byte) int {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		case '"':
			i = closingQuote(data, i)
		case '\n':
			if bytes.HasPrefix(data[i+1:], []byte(separator)) {
				return i + 1
			}
		}
	}
	return -1
}

// closingQuote is the length of data for a string that is not closed.
func closingQuote(data []byte, opening int) int {
	for i := opening; ; {
		step := bytes.IndexByte(data[i+1:], '"')
		if step < 0 {
			return len(data)
		}
		i += step + 1
		if backslashes := i - len(bytes.TrimRight(data[:i], `\`)); backslashes%2 == 0 {
			return i
		}
	}
}
