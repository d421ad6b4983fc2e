package source

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"
)

// Span is a stretch of a file's Text, in bytes.
type Span struct {
	File       *File
	Start, End int
}

// Text is the stretch as it is written.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Span is the text to point at, within one line of the outermost file: a scalar itself, the key of a list or map,
// and for a missing value the nearest thing that exists.
func (p Place) Span() Span {
	s := p.ownSpan().outermost()
	if s.File != nil {
		if i := strings.IndexAny(s.Text(), "\r\n"); i >= 0 {
			s.End = s.Start + i
		}
	}
	return s
}

// Written is the whole text of a value in its own file, with its quotes. The value must exist.
func (p Place) Written() Span {
	end, _ := p.Node.End(p.File.Text)
	return Span{p.File, int(p.Node.Offset), max(end, int(p.Node.Offset))}
}

func (p Place) ownSpan() Span {
	switch {
	case p.shown != nil:
		return *p.shown
	case p.Node == nil && p.parent != nil:
		return p.parent.AtKey().ownSpan()
	case p.Node == nil:
		return Span{File: p.File}
	}
	isCollection := p.Node.Kind == List || p.Node.Kind == Map
	switch {
	case p.KeyNode != nil && (isCollection || p.Node.Style == Block || p.Written().Text() == ""):
		return p.AtKey().ownSpan()
	case isCollection && p.Len() > 0:
		// A list item is best known by its name, and a document by its kind.
		if title := p.Key("name").Or(p.Key("kind")); title.Kind() == String && !title.Node.Alias {
			return title.ownSpan()
		}
		return p.Child(0).AtKey().ownSpan()
	}
	return p.Written()
}

// Position is a place as editors count: from 1, and columns in code points.
type Position struct{ Line, Column int }

type checkpoint struct {
	offset int
	Position
}

// Position finds the line and column of an offset.
func (f *File) Position(offset int) Position {
	f.indexOnce.Do(f.buildIndex)
	nearest := f.index[sort.Search(len(f.index), func(i int) bool { return f.index[i].offset > offset })-1]
	return nearest.advance(f.Text, offset).Position
}

// stride is the distance between the marks of an index, so that no lookup has far to count.
const stride = 256

func (f *File) buildIndex() {
	at := checkpoint{0, Position{f.Lines + 1, f.Columns + 1}}
	f.index = append(make([]checkpoint, 0, len(f.Text)/stride+1), at)
	for at.offset+stride < len(f.Text) {
		at = at.advance(f.Text, at.offset+stride)
		f.index = append(f.index, at)
	}
}

// advance counts on to the first character that starts at or after an offset.
func (c checkpoint) advance(text string, offset int) checkpoint {
	for c.offset < offset {
		r, size := utf8.DecodeRuneInString(text[c.offset:])
		if c.Column++; r == '\n' || r == '\r' && !strings.HasPrefix(text[c.offset:], "\r\n") {
			c.Position = Position{c.Line + 1, 1}
		}
		c.offset += size
	}
	return c
}

// Excerpt returns the line around an offset, cut if it is long, and the column at which the result starts.
func (f *File) Excerpt(offset int) (text string, column int) {
	const before, after = 120, 240
	start, end := max(offset-before, 0), min(offset+after, len(f.Text))
	start += strings.LastIndexAny(f.Text[start:offset], "\r\n") + 1
	if i := strings.IndexAny(f.Text[offset:end], "\r\n"); i >= 0 {
		end = offset + i
	}
	for start < offset && !utf8.RuneStart(f.Text[start]) {
		start++
	}
	for end > offset && end < len(f.Text) && !utf8.RuneStart(f.Text[end]) {
		end--
	}
	// A copy, so that a finding does not keep its whole file in memory.
	return strings.Clone(f.Text[start:end]), f.Position(start).Column
}

func characterEnd(text string, offset int) int {
	_, size := utf8.DecodeRuneInString(text[offset:])
	return offset + size
}

// Errorf makes an error that starts with the place's file, line and column.
func (p Place) Errorf(format string, args ...any) error {
	span := p.Span()
	at := span.File.Position(span.Start)
	return fmt.Errorf("%s:%d:%d: %w", span.File.Path, at.Line, at.Column, fmt.Errorf(format, args...))
}
