package image

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"
)

// treeFS serves a tree of directories and saved files that no longer changes.
type treeFS struct{ root *node }

func (t treeFS) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	found := t.root.find(name)
	if found == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	opened := handle{fileInfo{path.Base(name), found}}
	if found.isDir() {
		return &openDir{handle: opened, path: name}, nil
	}
	return openFile{opened, io.NewSectionReader(found.body.data, 0, found.body.size)}, nil
}

type handle struct{ info fileInfo }

func (h handle) Stat() (fs.FileInfo, error) { return h.info, nil }
func (handle) Close() error                 { return nil }

type openFile struct {
	handle
	*io.SectionReader
}

type openDir struct {
	handle
	path   string
	unread []string
	listed bool
}

func (d *openDir) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.path, Err: errors.New("is a directory")}
}

func (d *openDir) ReadDir(count int) ([]fs.DirEntry, error) {
	children := d.info.node.children
	if !d.listed {
		d.unread, d.listed = slices.Sorted(maps.Keys(children)), true
	}
	if count > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(d.unread) {
		count = len(d.unread)
	}
	entries := make([]fs.DirEntry, count)
	for i, name := range d.unread[:count] {
		entries[i] = fs.FileInfoToDirEntry(fileInfo{name, children[name]})
	}
	d.unread = d.unread[count:]
	return entries, nil
}

type fileInfo struct {
	name string
	node *node
}

func (i fileInfo) Name() string     { return i.name }
func (i fileInfo) IsDir() bool      { return i.node.isDir() }
func (fileInfo) ModTime() time.Time { return time.Time{} }
func (fileInfo) Sys() any           { return nil }

func (i fileInfo) Size() int64 {
	if i.IsDir() {
		return 0
	}
	return i.node.body.size
}

func (i fileInfo) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}
