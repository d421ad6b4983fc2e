package image

import (
	"errors"
	"fmt"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// maxIndexes also ends a cycle, which the unverified blobs of a layout can form.
const maxIndexes = 64

// How well an entry of an index suits, best first.
const (
	linuxAMD64 = iota
	otherLinux
	noPlatform
	unsuitable // Other systems, and attestations, whose platform is unknown/unknown.
)

func suitability(entry v1.Descriptor) int {
	switch p := entry.Platform; {
	case !entry.MediaType.IsImage() && !entry.MediaType.IsIndex():
		return unsuitable
	case p == nil || p.OS == "":
		return noPlatform
	case p.OS != "linux":
		return unsuitable
	case p.Architecture != "amd64":
		return otherLinux
	}
	return linuxAMD64
}

// bestImage searches some entries of an index, and the indexes nested in them, for a Linux
// image. Manifests are the same on every architecture, so any will do.
func bestImage(index v1.ImageIndex, entries []v1.Descriptor) (v1.Image, error) {
	type listing struct {
		index   v1.ImageIndex
		entries []v1.Descriptor
	}
	var (
		bestIndex  v1.ImageIndex
		bestDigest v1.Hash
		best       = unsuitable
	)
	queue := []listing{{index, entries}}
	for i := 0; i < len(queue); i++ {
		for _, entry := range queue[i].entries {
			switch rank := suitability(entry); {
			case rank == unsuitable:
			case entry.MediaType.IsIndex():
				if len(queue) == maxIndexes {
					return nil, fmt.Errorf("the image is over the limit of %d nested indexes", maxIndexes)
				}
				nested, err := queue[i].index.ImageIndex(entry.Digest)
				if err != nil {
					return nil, err
				}
				manifest, err := nested.IndexManifest()
				if err != nil {
					return nil, err
				}
				queue = append(queue, listing{nested, manifest.Manifests})
			case rank < best:
				bestIndex, bestDigest, best = queue[i].index, entry.Digest, rank
			}
		}
	}
	if bestIndex == nil {
		return nil, errors.New("the index holds no Linux image")
	}
	return bestIndex.Image(bestDigest)
}

func suitableEntries(entries []v1.Descriptor) []v1.Descriptor {
	return slices.DeleteFunc(slices.Clone(entries), func(e v1.Descriptor) bool { return suitability(e) == unsuitable })
}
