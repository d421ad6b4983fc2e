package input

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

// isBundle accepts a directory that lacks one of its two parts if the other is clearly a bundle's, so that the lack is a finding.
func isBundle(dir string) bool {
	files := os.DirFS(dir)
	hasManifests, hasMetadata := isDir(files, bundle.ManifestsDir), isDir(files, bundle.MetadataDir)
	switch {
	case hasManifests && hasMetadata:
		return true
	case hasManifests:
		return !isKustomizeBase(files) && csvText(files) != ""
	case hasMetadata:
		return strings.Contains(readText(files, bundle.MetadataDir+"/annotations.yaml"), "operators.operatorframework.io.bundle.")
	}
	return false
}

func isDir(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && info.IsDir()
}

// isKustomizeBase tells an SDK project's config/manifests, whose CSV is a template.
func isKustomizeBase(files fs.FS) bool {
	return slices.ContainsFunc([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, func(name string) bool {
		_, err := fs.Stat(files, bundle.ManifestsDir+"/"+name)
		return err == nil
	})
}

// bundleOf finds the bundle that a path is, or whose manifests/ or metadata/ it is or lies in.
func bundleOf(path string) (dir string, found bool) {
	if isBundle(path) {
		return path, true
	}
	for range 2 {
		name := filepath.Base(absolute(path))
		if path = filepath.Join(path, ".."); (name == bundle.ManifestsDir || name == bundle.MetadataDir) && isBundle(path) {
			return path, true
		}
	}
	return "", false
}

// bundleAbove finds the nearest bundle that holds a path at any depth, as it holds tests/ or bundle.Dockerfile.
func bundleAbove(path string) (dir string, found bool) {
	for range strings.Count(absolute(path), string(filepath.Separator)) {
		if path = filepath.Join(path, ".."); isBundle(path) {
			return path, true
		}
	}
	return "", false
}

// bundlesIn searches below a directory, in the order of the names. It follows a link only to a bundle, and so meets no loop.
func bundlesIn(ctx context.Context, dir string) ([]string, error) {
	children, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.ToSlash(dir), source.Cause(err))
	}
	var found []string
	for _, child := range children {
		name, path := child.Name(), filepath.Join(dir, child.Name())
		switch {
		case child.Type().IsRegular(), strings.HasPrefix(name, "."), name == "vendor", name == "node_modules":
		case isBundle(path):
			found = append(found, path)
		case child.IsDir() && ctx.Err() == nil:
			below, err := bundlesIn(ctx, path)
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		}
	}
	return found, ctx.Err()
}

// absolute is only for telling paths apart, so the path itself will do where there is no working directory.
func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(absolute(path)); err == nil {
		return resolved
	}
	return path
}
