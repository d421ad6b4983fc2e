// Package catalog indexes a file-based catalog, and loads its entries on demand.
// It holds one document at a time, so a catalog may be far larger than memory.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/joelanford/ignore"

	"github.com/olmlint/olmlint/internal/pool"
	"github.com/olmlint/olmlint/internal/source"
)

// ErrNone means that the files are no catalog at all, not even a broken one.
var ErrNone = errors.New("no file-based catalog")

const ignoreFile = ".indexignore"

// Catalog says where a catalog is.
type Catalog struct {
	FS fs.FS
	// Root is "." for all of FS, or the name of one file.
	Root string
	// Prefix comes before the name of a file in FS, where it is shown.
	Prefix string
}

// Packages indexes the package of one name, or all if that is empty, in the order of their names.
// The documents of other packages are not parsed.
func (c *Catalog) Packages(ctx context.Context, workers *pool.Pool, only string) ([]*Package, error) {
	found, err := c.scan(ctx, workers, only)
	if err != nil {
		return nil, err
	}
	return assemble(slices.DeleteFunc(found, func(r record) bool { return only != "" && r.pkg != only }))
}

// PackageNames lists the packages without reading their bundles.
func (c *Catalog) PackageNames(ctx context.Context, workers *pool.Pool) ([]string, error) {
	found, err := c.scan(ctx, workers, "defaultChannel")
	names := make([]string, len(found))
	for i, r := range found {
		names[i] = r.pkg
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// scan reads the documents that hold a word, or all if it is empty.
func (c *Catalog) scan(ctx context.Context, workers *pool.Pool, word string) ([]record, error) {
	names, err := c.files()
	if err != nil {
		return nil, err
	}
	scans := make([]fileScan, len(names))
	workers.Each(len(names), func(i int) {
		scans[i] = fileScan{file: &file{c.FS, names[i], c.Prefix + names[i]}, word: word}
		scans[i].run(ctx)
	})
	var records []record
	isCatalog := false
	for _, s := range scans {
		records, err, isCatalog = append(records, s.records...), cmp.Or(err, s.err), isCatalog || s.isCatalog
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isCatalog:
		return records, c.explain(err, scans)
	case err != nil && c.Root != ".":
		return nil, fmt.Errorf("%w: %w", ErrNone, err)
	}
	return nil, ErrNone
}

// explain adds the way out to the first error, if that comes from a stray file such as a README.
func (c *Catalog) explain(err error, scans []fileScan) error {
	if i := slices.IndexFunc(scans, func(s fileScan) bool { return s.err != nil }); i >= 0 && !scans[i].isCatalog {
		return fmt.Errorf("%w; if the file is no part of the catalog, list it in %s", err, ignoreFile)
	}
	return err
}

// files lists what opm reads, which is every file whatever its name, except that hidden ones are left alone.
func (c *Catalog) files() ([]string, error) {
	var names []string
	hasIgnores := false
	err := fs.WalkDir(c.FS, c.Root, func(name string, entry fs.DirEntry, err error) error {
		isHidden := name != c.Root && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ignoreFile:
			hasIgnores = true
			_, err = source.ReadFile(c.FS, name) // The matcher would block on a named pipe.
		case !isHidden && !entry.IsDir():
			names = append(names, name)
		}
		if err != nil {
			return fmt.Errorf("%s%s: %w", c.Prefix, name, source.Cause(err))
		}
		return nil
	})
	if err != nil || !hasIgnores {
		return names, err
	}
	matcher, err := ignore.NewMatcher(c.FS, ignoreFile)
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", c.Prefix, ignoreFile, err)
	}
	return slices.DeleteFunc(names, func(name string) bool { return matcher.Match(name, false) }), nil
}
