package image

import (
	"fmt"
	"io"
	"path"
	"strings"
)

// maxResolveSteps ends link cycles and bounds the cost of following one link.
const maxResolveSteps = 255

// node is a directory (children), a regular file (body), a symbolic link (target), or,
// with none of them, something such as a device that only hides what lay beneath it.
type node struct {
	parent   *node
	children map[string]*node
	body     *body
	target   string
}

// body is the content of a regular file, shared by its links.
type body struct {
	layer, entry int // Where to find it again.
	size         int64
	data         io.ReaderAt // Nil until it is saved.
}

func newDir() *node { return &node{children: map[string]*node{}} }

func (n *node) isDir() bool { return n != nil && n.children != nil }

// find returns the node at a clean path, or nil. It follows no links.
func (n *node) find(name string) *node {
	if name == "." {
		return n
	}
	for part := range strings.SplitSeq(name, "/") {
		if n = n.children[part]; n == nil {
			return nil
		}
	}
	return n
}

// put places child at a clean path below n and returns how many parents it had to create.
// A directory over a directory keeps the contents; anything else replaces what was there.
func (n *node) put(name string, child *node) (created int) {
	for {
		part, rest, more := strings.Cut(name, "/")
		if !more {
			break
		}
		if !n.children[part].isDir() {
			n.adopt(part, newDir())
			created++
		}
		n, name = n.children[part], rest
	}
	if !child.isDir() || !n.children[name].isDir() {
		n.adopt(name, child)
	}
	return created
}

func (n *node) adopt(name string, child *node) {
	child.parent = n
	n.children[name] = child
}

// resolve follows name from dir as a process confined to the root n would, or returns nil.
func (n *node) resolve(dir *node, name string) *node {
	steps := 0
	var walk func(at *node, name string) *node
	walk = func(at *node, name string) *node {
		if path.IsAbs(name) {
			at = n
		}
		for part := range strings.SplitSeq(name, "/") {
			if steps++; steps > maxResolveSteps || !at.isDir() {
				return nil
			}
			switch {
			case part == ".." && at != n:
				at = at.parent
			case part != ".." && part != "." && part != "":
				if at = at.children[part]; at != nil && at.target != "" {
					at = walk(at.parent, at.target)
				}
			}
		}
		return at
	}
	return walk(dir, name)
}

// cleanPath gives /x, ./x and x one spelling. The root is ".".
func cleanPath(name string) (string, error) {
	if len(name) > maxPathBytes {
		return "", fmt.Errorf("the path %.40q... is over the limit of %d bytes", name, maxPathBytes)
	}
	clean := path.Clean(strings.TrimLeft(name, "/"))
	if within(clean, "..") {
		return "", fmt.Errorf("the path %q climbs out of the image", name)
	}
	// A substring would keep the whole tar header alive.
	return strings.Clone(clean), nil
}

func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
