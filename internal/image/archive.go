package image

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

const notAnArchive = "not an archive written by `docker save` or `podman save`"

func openArchive(ctx context.Context, location string) (*Image, error) {
	path, want := splitTag(location)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %q", path)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errors.New(notAnArchive + ": it is a directory; for an OCI layout, write oci:DIR")
	}

	content := io.NewSectionReader(file, 0, info.Size())
	if unzipped, err := gzip.NewReader(content); err == nil {
		// The library scans the archive once for each file in it, which is cheap only if it can seek.
		plain, err := newSpool()
		if err != nil {
			return nil, err
		}
		defer plain.Close()
		if content, err = plain.append(&meter{ctx: ctx, source: unzipped, of: "archive", limit: MaxImageBytes}); err != nil {
			return nil, fmt.Errorf("cannot decompress the archive: %w", err)
		}
	}
	opener := func() (io.ReadCloser, error) {
		return archiveReader{ctx, io.NewSectionReader(content, 0, content.Size())}, nil
	}

	manifest, err := tarball.LoadManifest(opener)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", notAnArchive, err)
	}
	tag, err := archiveTag(manifest, want)
	if err != nil {
		return nil, err
	}
	img, err := tarball.Image(opener, tag)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged: %w", err)
	}
	return unpack(ctx, img)
}

// archiveTag returns nil to choose the only image.
func archiveTag(manifest tarball.Manifest, want string) (*name.Tag, error) {
	var tags []string
	for _, img := range manifest {
		tags = append(tags, img.RepoTags...)
	}
	switch {
	case len(manifest) == 0:
		return nil, errors.New("the archive holds no image")
	case want == "" && len(manifest) == 1:
		return nil, nil
	case want == "":
		return nil, severalImages(tags)
	}
	found, err := findTag(tags, want)
	if err != nil {
		return nil, err
	}
	tag, err := name.NewTag(found)
	return &tag, err
}

// archiveReader lets a context stop the library's own passes over an archive.
type archiveReader struct {
	ctx context.Context
	io.ReadSeeker
}

func (r archiveReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.ReadSeeker.Read(p)
}

func (archiveReader) Close() error { return nil }
