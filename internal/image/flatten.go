package image

import (
	"archive/tar"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

const (
	whiteoutPrefix = ".wh."
	opaqueWhiteout = ".wh..wh..opq"
)

// flattener stacks layers into one tree. It records every name, since links may point
// anywhere, but saves only the bodies below the wanted folders.
type flattener struct {
	wanted   []string
	save     saveFunc
	kept     quota
	unpacked meter

	root      *node
	entries   int
	nameBytes int
}

// addition is an entry that waits for the end of its layer, because whiteouts, wherever
// they stand in a layer, hide only what lower layers hold.
type addition struct {
	name     string
	node     *node
	hardLink string
}

func (f *flattener) addLayer(index int, l layer) error {
	var additions []addition
	err := l.walk(&f.unpacked, func(entry int, header *tar.Header, content io.Reader) error {
		if err := f.count(1, len(header.Name)+len(header.Linkname)); err != nil {
			return err
		}
		name, err := cleanPath(header.Name)
		if err != nil {
			return err
		}
		if name == "." || header.Typeflag == tar.TypeXGlobalHeader || f.whiteOut(name) {
			return f.unpacked.expect(header.Size)
		}
		added := addition{name: name, node: &node{}}
		switch header.Typeflag {
		case tar.TypeDir:
			added.node = newDir()
		case tar.TypeSymlink:
			added.node.target = strings.Clone(header.Linkname)
		case tar.TypeLink:
			// A target outside the image leaves the link out, like any other that is missing.
			added.hardLink, _ = cleanPath(header.Linkname)
		case tar.TypeReg, tar.TypeGNUSparse:
			added.node.body = &body{layer: index, entry: entry, size: header.Size}
			err = f.readBody(name, added.node.body, content)
		}
		additions = append(additions, added)
		return err
	})
	if err != nil {
		return err
	}
	for _, added := range additions {
		if added.hardLink != "" {
			if original := f.root.find(added.hardLink); original != nil {
				added.node.body, added.node.target = original.body, original.target
			}
		}
		if err := f.count(f.root.put(added.name, added.node), 0); err != nil {
			return err
		}
	}
	return nil
}

// whiteOut applies name if it is a whiteout, and reports whether it was.
func (f *flattener) whiteOut(name string) bool {
	base := path.Base(name)
	hidden, ok := strings.CutPrefix(base, whiteoutPrefix)
	if !ok {
		return false
	}
	switch dir := f.root.find(path.Dir(name)); {
	case !dir.isDir():
	case base == opaqueWhiteout:
		dir.children = map[string]*node{}
	default:
		delete(dir.children, hidden)
	}
	return true
}

func (f *flattener) readBody(name string, b *body, content io.Reader) error {
	if !slices.ContainsFunc(f.wanted, func(dir string) bool { return within(name, dir) }) {
		return f.unpacked.expect(b.size)
	}
	return f.keep(b, content)
}

func (f *flattener) keep(b *body, content io.Reader) (err error) {
	if err := f.kept.add(b.size); err != nil {
		return err
	}
	b.data, err = f.save(content, b.size)
	return err
}

func (f *flattener) count(entries, nameBytes int) error {
	if f.entries += entries; f.entries > MaxEntries {
		return fmt.Errorf("the image is over the limit of %d entries", MaxEntries)
	}
	if f.nameBytes += nameBytes; f.nameBytes > maxNameBytes {
		return tooLarge("list of file names", maxNameBytes)
	}
	return nil
}
