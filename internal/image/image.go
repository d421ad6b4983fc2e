// Package image reads bundle images and file-based catalog images from a registry,
// an OCI layout or a Docker archive, without a container daemon.
package image

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	registryPrefix = "docker://"
	layoutPrefix   = "oci:"
	archivePrefix  = "docker-archive:"
)

// Options say how to talk to a registry.
type Options struct {
	// PlainHTTP allows a registry that does not speak HTTPS.
	PlainHTTP bool
	// Timeout is how long a connection may make no progress. Zero means 30 seconds.
	Timeout time.Duration
}

// Image holds the files of a bundle or of a catalog.
type Image struct {
	// Catalog is true for a file-based catalog and false for a bundle.
	Catalog bool
	// Dir is the path inside the image at which FS is rooted, without a leading slash:
	// "" for a bundle, usually "configs" for a catalog.
	Dir string
	// FS holds only regular files, which implement io.ReaderAt, and directories.
	// It is safe for concurrent use.
	FS fs.FS

	spool *spool
}

// IsReference reports whether input starts with docker://, oci: or docker-archive:.
func IsReference(input string) bool {
	return strings.HasPrefix(input, registryPrefix) ||
		strings.HasPrefix(input, layoutPrefix) ||
		strings.HasPrefix(input, archivePrefix)
}

// Open reads docker://REF, oci:DIR[:TAG] or docker-archive:FILE[:TAG] to the end, so the
// result needs neither ctx nor the source. An error is one line and starts with the
// reference, unless that is malformed and so might hold a password.
func Open(ctx context.Context, reference string, opts Options) (img *Image, err error) {
	if rest, ok := strings.CutPrefix(reference, registryPrefix); ok {
		img, err = openRegistry(ctx, rest, opts)
	} else if rest, ok := strings.CutPrefix(reference, layoutPrefix); ok {
		img, err = openLayout(ctx, rest)
	} else if rest, ok := strings.CutPrefix(reference, archivePrefix); ok {
		img, err = openArchive(ctx, rest)
	} else {
		err = errMalformed
	}
	switch {
	case err == nil || errors.Is(err, errMalformed):
		return img, err
	case ctx.Err() != nil:
		err = ctx.Err()
	}
	return nil, oneLineError{fmt.Errorf("%s: %w", reference, err)}
}

// Close releases the temporary file that holds a catalog. FS is unusable afterwards.
func (i *Image) Close() error {
	return i.spool.Close()
}

// splitTag cuts PATH[:TAG] at the first colon, because a tag such as host/name:v1 has its own.
func splitTag(location string) (path, tag string) {
	if _, err := os.Stat(location); err == nil {
		return location, ""
	}
	volume := filepath.VolumeName(location)
	path, tag, _ = strings.Cut(location[len(volume):], ":")
	return volume + path, tag
}
