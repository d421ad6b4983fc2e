package input

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/catalog"
	"github.com/olmlint/olmlint/internal/image"
	"github.com/olmlint/olmlint/internal/source"
)

// contents are the bundles of one input, before the options choose among them.
type contents struct {
	input   string
	sources []*Source
	// isOneBundle means that the input names a bundle, not a collection that happens to hold one.
	isOneBundle bool
	// packages is nil unless the input is a catalog.
	packages map[string]*catalog.Package
}

// find works out what an input is. Of a catalog it reads only the package of one name, unless that is empty.
func (s *Set) find(ctx context.Context, input, only string) (*contents, error) {
	if image.IsReference(input) {
		return s.findInImage(ctx, input, only)
	}
	if input == "" {
		return nil, errors.New("the name of an input is empty")
	}
	path := filepath.Clean(input)
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w%s", input, source.Cause(err), imageHint(input))
	}
	if dir, found := bundleOf(path); found {
		return s.oneBundle(input, dir), nil
	}
	found, err := s.findBelow(ctx, path, info.IsDir(), only)
	if !errors.Is(err, catalog.ErrNone) {
		return found, err
	}
	if dir, found := bundleAbove(path); found {
		return s.oneBundle(input, dir), nil
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s: no bundle found: no directory in it has manifests/ and metadata/, and it is no file-based catalog", input)
	}
	return nil, fmt.Errorf("%s: no bundle found: the file is in no directory with manifests/ and metadata/, and is %w", input, err)
}

// imageHint never guesses that a path is an image, since most paths are also valid references.
func imageHint(input string) string {
	host, rest, _ := strings.Cut(input, "/")
	if rest != "" && !strings.HasPrefix(host, ".") && strings.ContainsAny(host, ".:") && !strings.Contains(input, "://") {
		return "; if it is an image, put docker:// before it"
	}
	return ""
}

func (s *Set) oneBundle(input, dir string) *contents {
	return &contents{input: input, sources: []*Source{s.directorySource(dir)}, isOneBundle: true}
}

// findBelow prefers bundles to a catalog, which is usually made from them.
func (s *Set) findBelow(ctx context.Context, path string, isDir bool, only string) (*contents, error) {
	dir, root := filepath.Dir(path), filepath.Base(path)
	if isDir {
		dir, root = path, "."
		dirs, err := bundlesIn(ctx, path)
		found := &contents{input: filepath.ToSlash(path)}
		for _, dir := range dirs {
			found.sources = append(found.sources, s.directorySource(dir))
		}
		if err != nil || len(dirs) > 0 {
			return found, err
		}
	}
	where := &catalog.Catalog{FS: os.DirFS(dir), Root: root}
	if dir != "." {
		where.Prefix = strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/"
	}
	found, err := s.findInCatalog(ctx, where, filepath.ToSlash(path), only)
	if err != nil {
		return nil, err
	}
	identity := realPath(path)
	for _, entry := range found.sources {
		entry.Dir, entry.identity = dir, identity+"#"+entry.release().pkg+"/"+entry.release().name
	}
	return found, nil
}

func (s *Set) directorySource(dir string) *Source {
	found := s.filesSource(os.DirFS(dir), filepath.ToSlash(dir), true)
	found.Dir, found.identity = dir, realPath(dir)
	return found
}

func (s *Set) filesSource(files fs.FS, input string, onDisk bool) *Source {
	return &Source{
		Load: func(ctx context.Context) (*bundle.Bundle, error) {
			return s.loader.Load(ctx, files, input, onDisk), ctx.Err()
		},
		identity: input,
		release:  sync.OnceValue(func() *release { return readRelease(files) }),
	}
}

func (s *Set) openImage(ctx context.Context, reference string) (*image.Image, error) {
	return image.Open(ctx, reference, image.Options{PlainHTTP: s.options.PlainHTTP, Timeout: s.options.Timeout})
}

func (s *Set) findInImage(ctx context.Context, reference, only string) (*contents, error) {
	opened, err := s.openImage(ctx, reference)
	if err != nil {
		return nil, err
	}
	s.images = append(s.images, opened)
	if !opened.Catalog {
		return &contents{input: reference, sources: []*Source{s.filesSource(opened.FS, reference, false)}, isOneBundle: true}, nil
	}
	where := &catalog.Catalog{FS: opened.FS, Root: ".", Prefix: strings.TrimSuffix(reference+"/"+opened.Dir, "/") + "/"}
	found, err := s.findInCatalog(ctx, where, reference, only)
	if errors.Is(err, catalog.ErrNone) {
		err = fmt.Errorf("%s: /%s holds %w", reference, opened.Dir, err)
	}
	return found, err
}
