package bundle

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"sync"
	"sync/atomic"

	fastgzip "github.com/klauspost/compress/gzip"
)

// MaxPackedSize is the size of the ConfigMap into which classic OLM unpacks a bundle.
const MaxPackedSize = 1 << 20

// packedSize is the sum of base64(gzip(file)). Compressing as OLM does costs nearly as much as parsing,
// so two cheaper upper bounds come first: no compression, and the fastest.
func (l *Loader) packedSize(b *Bundle) int {
	const gzipOverhead, nearLimit = 64, MaxPackedSize * 8 / 10
	if base64.StdEncoding.EncodedLen(b.RawSize()+gzipOverhead*len(b.Manifests)) < nearLimit || l.pack(b, &fastPackers) < nearLimit {
		return 0
	}
	return l.pack(b, &exactPackers)
}

type packer interface {
	io.WriteCloser
	Reset(io.Writer)
}

var (
	exactPackers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	fastPackers  = sync.Pool{New: func() any {
		writer, _ := fastgzip.NewWriterLevel(nil, fastgzip.BestSpeed) // The level is valid.
		return writer
	}}
)

func (l *Loader) pack(b *Bundle, packers *sync.Pool) int {
	var total atomic.Int64
	l.Pool.Each(len(b.Manifests), func(i int) {
		writer := packers.Get().(packer)
		defer packers.Put(writer)
		var size byteCounter
		writer.Reset(&size)
		_, _ = io.WriteString(writer, b.Manifests[i].Text) // Counting never fails.
		_ = writer.Close()
		total.Add(int64(base64.StdEncoding.EncodedLen(int(size))))
	})
	return int(total.Load())
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}
