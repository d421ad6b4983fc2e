package bundle

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmlint/olmlint/internal/pool"
	"github.com/olmlint/olmlint/internal/source"
)

// The limits of one bundle; docs/limits.md states them.
const (
	maxSize  = 128 << 20
	maxFiles = 5000
)

// Loader loads bundles, also several at once.
type Loader struct {
	Pool *pool.Pool
	// KeepSchemas makes Object.FullCRD work, at a cost in memory.
	KeepSchemas bool

	crds    crdCache
	schemas soundSchemas
}

// Load reads the bundle at the root of fsys. Its files are shown under input, and onDisk says that they can be edited there.
// If ctx ends, the result is incomplete.
func (l *Loader) Load(ctx context.Context, fsys fs.FS, input string, onDisk bool) *Bundle {
	b := &Bundle{Input: input, Form: Files}
	manifests, metadata := b.list(fsys, ManifestsDir), b.list(fsys, MetadataDir)
	entries := slices.Concat(manifests, metadata)
	if b.Oversize = oversize(entries); b.Oversize != "" {
		return b.assemble()
	}
	// The largest first, so that no core is left with a long job at the end.
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.size, a.size) })
	l.Pool.Each(len(entries), func(i int) {
		if ctx.Err() == nil {
			l.read(fsys, entries[i], onDisk)
		}
	})
	for _, e := range manifests {
		b.Manifests = append(b.Manifests, e.file)
	}
	for _, e := range metadata {
		b.Metadata = append(b.Metadata, e.file)
	}
	b.PackedSize = l.packedSize(b)
	return b.assemble()
}

// FromObjects completes a catalog entry from its manifests, one to a file. The entry has its Input, Package, Version, Home and Properties.
func (l *Loader) FromObjects(entry Bundle, manifests []*source.File) *Bundle {
	entry.Form = Objects
	for _, text := range manifests {
		entry.Manifests = append(entry.Manifests, &File{File: text})
	}
	l.Pool.Each(len(manifests), func(i int) { l.parseManifest(entry.Manifests[i]) })
	return entry.assemble()
}

// FromSummary completes a catalog entry from the value of its olm.csv.metadata, rearranged into a CSV.
func FromSummary(entry Bundle, csv source.Place) *Bundle {
	entry.Form = Summary
	if object := newObject(csv, nil); object != nil {
		entry.Objects = []*Object{object}
	}
	return entry.assemble()
}

// Revise returns the bundle as it would be if some of its files had other texts.
func (l *Loader) Revise(b *Bundle, texts map[*source.File]string) *Bundle {
	revise := func(files []*File, parse func(*File)) []*File {
		files = slices.Clone(files)
		for i, old := range files {
			if text, changed := texts[old.File]; changed {
				files[i] = &File{Name: old.Name, File: &source.File{Path: old.Path, Text: text, Editable: old.Editable}}
				parse(files[i])
			}
		}
		return files
	}
	revised := &Bundle{Input: b.Input, Form: b.Form, Dirs: b.Dirs, PackedSize: b.PackedSize}
	revised.Manifests, revised.Metadata = revise(b.Manifests, l.parseManifest), revise(b.Metadata, (*File).parse)
	return revised.assemble()
}

type entry struct {
	file *File
	dir  string
	size int64
}

func (b *Bundle) list(fsys fs.FS, name string) []entry {
	children, err := readDir(fsys, name)
	dir := Dir{Name: name, Err: source.Cause(err)}
	var entries []entry
	for _, child := range children {
		e := entry{file: &File{Name: child.Name(), File: &source.File{Path: b.pathOf(name, child.Name())}}, dir: name}
		// Stat follows a link. If it fails, reading the file will say why.
		if info, err := fs.Stat(fsys, path.Join(name, child.Name())); err == nil && info.IsDir() {
			dir.Subdirs = append(dir.Subdirs, child.Name())
			continue
		} else if err == nil && info.Size() <= source.MaxFileSize {
			e.size = info.Size()
		}
		entries = append(entries, e)
	}
	b.Dirs = append(b.Dirs, dir)
	return entries
}

// readDir does not open what is no directory, since opening a named pipe would block.
func readDir(fsys fs.FS, name string) ([]fs.DirEntry, error) {
	if info, err := fs.Stat(fsys, name); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fs.ErrNotExist
	}
	return fs.ReadDir(fsys, name)
}

// pathOf does not clean the path, which would spoil an image's name.
func (b *Bundle) pathOf(parts ...string) string {
	if b.Input == "." {
		return path.Join(parts...)
	}
	return strings.TrimSuffix(b.Input, "/") + "/" + path.Join(parts...)
}

func oversize(entries []entry) string {
	if len(entries) > maxFiles {
		return fmt.Sprintf("it has more than the limit of %d files", maxFiles)
	}
	var size int64
	for _, e := range entries {
		size += e.size
	}
	if size > maxSize {
		return fmt.Sprintf("it is larger than the limit of %d MiB", maxSize>>20)
	}
	return ""
}

func (l *Loader) read(fsys fs.FS, e entry, onDisk bool) {
	defer e.file.survive()
	data, err := source.ReadFile(fsys, path.Join(e.dir, e.file.Name))
	if err != nil {
		e.file.Unreadable = err
		return
	}
	if e.file.setText(data, onDisk); e.dir == ManifestsDir {
		l.parseManifest(e.file)
	} else {
		e.file.parse()
	}
}

func (l *Loader) parseManifest(file *File) {
	defer file.survive()
	if l.crds.restore(file) {
		return
	}
	file.parse()
	file.decodeObjects(&l.schemas)
	if isSoundCRD(file) {
		if !l.KeepSchemas {
			file.Objects[0].dropSchemas()
		}
		l.crds.keep(file, l.KeepSchemas)
	}
}

// assemble finds the bundle's parts among its files.
func (b *Bundle) assemble() *Bundle {
	for _, file := range b.Manifests {
		b.Objects = append(b.Objects, file.Objects...)
	}
	for object := range b.OfKind(CSVKind) {
		b.CSV = &CSV{object.Typed.(*v1alpha1.ClusterServiceVersion), object}
		b.Version = cmp.Or(b.Version, b.CSV.At("spec", "version").Text())
		break
	}
	if b.Form == Files {
		b.readMetadata()
	}
	return b
}
