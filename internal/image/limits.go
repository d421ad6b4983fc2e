package image

import (
	"context"
	"fmt"
	"io"
)

const (
	// MaxBundleBytes limits the files kept from a bundle image, which are held in memory.
	MaxBundleBytes int64 = 128 << 20
	// MaxBundleFiles limits the number of those files.
	MaxBundleFiles = 5000
	// MaxBundleImageBytes limits all unpacked layers of a bundle image, kept or skipped.
	MaxBundleImageBytes int64 = 1 << 30
	// MaxCatalogBytes limits the files kept from a catalog image, which are held on disk.
	MaxCatalogBytes int64 = 8 << 30
	// MaxImageBytes limits all unpacked layers of any other image, and an unpacked archive.
	MaxImageBytes int64 = 16 << 30
	// MaxEntries limits the files, folders and links in all layers of an image.
	MaxEntries = 200_000

	// Every name stays in memory, and tar allows a megabyte for each.
	maxPathBytes = 4096
	maxNameBytes = 16 << 20
)

// quota counts the files kept from an image.
type quota struct {
	of              string
	maxBytes, bytes int64
	maxFiles, files int
}

var (
	bundleQuota  = quota{of: "bundle", maxBytes: MaxBundleBytes, maxFiles: MaxBundleFiles}
	catalogQuota = quota{of: "catalog", maxBytes: MaxCatalogBytes, maxFiles: MaxEntries}
)

func (q *quota) add(size int64) error {
	if size > q.maxBytes-q.bytes {
		return tooLarge(q.of, q.maxBytes)
	}
	if q.files == q.maxFiles {
		return fmt.Errorf("the %s is over the limit of %d files", q.of, q.maxFiles)
	}
	q.bytes += size
	q.files++
	return nil
}

// meter ends a decompressed stream at a limit, or when its context is done.
type meter struct {
	ctx         context.Context
	source      io.Reader
	of          string
	limit, read int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.expect(0); err != nil {
		return 0, err
	}
	n, err := m.source.Read(p)
	m.read += int64(n)
	return n, err
}

// expect refuses in advance a body that would pass the limit.
func (m *meter) expect(size int64) error {
	if size > m.limit-m.read {
		return tooLarge(m.of, m.limit)
	}
	return m.ctx.Err()
}

func tooLarge(what string, limit int64) error {
	if limit >= 1<<30 {
		return fmt.Errorf("the %s is over the limit of %d GiB unpacked", what, limit>>30)
	}
	return fmt.Errorf("the %s is over the limit of %d MiB unpacked", what, limit>>20)
}
