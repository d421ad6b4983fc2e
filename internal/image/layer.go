package image

import (
	"archive/tar"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// layer pairs a layer with the digest that the image's config promises for its tar stream.
type layer struct {
	source v1.Layer
	diffID v1.Hash
}

type visitFunc func(entry int, header *tar.Header, content io.Reader) error

func layersOf(img v1.Image, config *v1.ConfigFile) ([]layer, error) {
	sources, err := img.Layers()
	if err != nil {
		return nil, fmt.Errorf("cannot list the layers: %w", err)
	}
	if len(sources) != len(config.RootFS.DiffIDs) {
		return nil, fmt.Errorf("not a container image: its manifest lists %d layers and its config %d",
			len(sources), len(config.RootFS.DiffIDs))
	}
	layers := make([]layer, len(sources))
	for i, source := range sources {
		layers[i] = layer{source, config.RootFS.DiffIDs[i]}
	}
	return layers, nil
}

// walk visits each entry, then checks the digest: the library does so only for registries.
func (l layer) walk(unpacked *meter, visit visitFunc) error {
	hash, err := v1.Hasher(l.diffID.Algorithm)
	if err != nil {
		return err
	}
	stream, err := l.source.Uncompressed()
	if err != nil {
		return err
	}
	defer stream.Close()
	unpacked.source = io.TeeReader(stream, hash)

	entries := tar.NewReader(unpacked)
	for entry := 0; ; entry++ {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if err := visit(entry, header, entries); err != nil {
			return err
		}
	}
	// Checksums come after tar's end marker.
	if _, err := io.Copy(io.Discard, unpacked); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != l.diffID.Hex {
		return fmt.Errorf("the content is damaged: it does not match the digest %s", l.diffID)
	}
	return nil
}

func layerError(index int, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("layer %d is truncated: %w", index+1, err)
	}
	return fmt.Errorf("layer %d: %w", index+1, err)
}
