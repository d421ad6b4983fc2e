package image

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
)

const tagAnnotation = "org.opencontainers.image.ref.name"

func openLayout(ctx context.Context, location string) (*Image, error) {
	dir, tag := splitTag(location)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no directory %q", dir)
	}
	index, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		return nil, fmt.Errorf("not an OCI layout, which is a directory with an index.json: %w", err)
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, fmt.Errorf("not an OCI layout: index.json is invalid: %w", err)
	}
	entries, err := entriesForTag(suitableEntries(manifest.Manifests), tag)
	if err != nil {
		return nil, err
	}
	img, err := bestImage(index, entries)
	if err != nil {
		return nil, err
	}
	return unpack(ctx, img)
}

func entriesForTag(entries []v1.Descriptor, want string) ([]v1.Descriptor, error) {
	tags := make([]string, len(entries))
	for i, entry := range entries {
		tags[i] = entry.Annotations[tagAnnotation]
	}
	if want == "" {
		if !isOneImage(entries) {
			return nil, severalImages(tags)
		}
		return entries, nil
	}
	tag, err := findTag(tags, want)
	return slices.DeleteFunc(entries, func(e v1.Descriptor) bool { return e.Annotations[tagAnnotation] != tag }), err
}

// isOneImage accepts one image under many tags, and one tag with an image per platform.
func isOneImage(entries []v1.Descriptor) bool {
	if !slices.ContainsFunc(entries, func(e v1.Descriptor) bool { return e.Digest != entries[0].Digest }) {
		return true
	}
	seen := map[string]bool{}
	for _, e := range entries {
		if e.Platform == nil || seen[e.Platform.String()] || e.Annotations[tagAnnotation] != entries[0].Annotations[tagAnnotation] {
			return false
		}
		seen[e.Platform.String()] = true
	}
	return true
}
