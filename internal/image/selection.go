package image

import (
	"archive/tar"
	"io"
	"maps"
	"slices"
)

// selection copies folders out of a flattened image, with links turned into their files.
type selection struct {
	from *flattener
	// Links multiply a body, so what callers will see is counted apart from what is stored.
	visible quota
	unsaved map[int]map[int]*body // By layer, then entry.
}

func (s *selection) copyDir(dir *node) (*node, error) {
	copied := newDir()
	for name, child := range dir.children {
		if child.isDir() {
			sub, err := s.copyDir(child)
			if err != nil {
				return nil, err
			}
			copied.adopt(name, sub)
			continue
		}
		file := s.from.root.resolve(dir, name)
		if file == nil || file.body == nil {
			continue
		}
		b := file.body
		if err := s.visible.add(b.size); err != nil {
			return nil, err
		}
		if b.data == nil {
			if s.unsaved[b.layer] == nil {
				s.unsaved[b.layer] = map[int]*body{}
			}
			s.unsaved[b.layer][b.entry] = b
		}
		copied.adopt(name, &node{body: b})
	}
	return copied, nil
}

// saveRest reads layers again for the bodies that were not known to be needed the first time.
func (s *selection) saveRest(layers []layer) error {
	f := s.from
	f.unpacked.read = 0
	for _, index := range slices.Sorted(maps.Keys(s.unsaved)) {
		err := layers[index].walk(&f.unpacked, func(entry int, _ *tar.Header, content io.Reader) error {
			if b := s.unsaved[index][entry]; b != nil {
				return f.keep(b, content)
			}
			return nil
		})
		if err != nil {
			return layerError(index, err)
		}
	}
	return nil
}
