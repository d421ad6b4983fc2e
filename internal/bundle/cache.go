package bundle

import (
	"hash/maphash"
	"strings"
	"sync"

	"github.com/olmlint/olmlint/internal/source"
)

// crdCache spares parsing and validating a CRD file again, as most of a package's versions share most of their CRDs.
// It holds two generations, and forgets the older when the newer is full, so its size does not follow the input's.
type crdCache struct {
	mutex        sync.Mutex
	newer, older map[digest]cachedCRD
	size         int
}

type cachedCRD struct {
	documents []source.Document
	object    Object
	size      int
}

type digest struct {
	length int
	sum    uint64
}

// The seed is random, so nobody can prepare two files with one digest.
var digestSeed = maphash.MakeSeed()

func digestOf(text string) digest { return digest{len(text), maphash.String(digestSeed, text)} }

// isSoundCRD tells a file that holds just one CRD, in whose schemas no finding or suppression has a place.
func isSoundCRD(file *File) bool {
	if len(file.Objects) != 1 || file.Objects[0].CRD == nil || file.isBroken() {
		return false
	}
	object := file.Objects[0]
	return len(object.Mismatches) == 0 && len(object.CRD.Refusals) == 0 && object.CRD.CEL.KubernetesMinor == 0 && !strings.Contains(file.Text, "olmlint:")
}

func (c *crdCache) restore(file *File) bool {
	key := digestOf(file.Text)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	cached, found := c.newer[key]
	if !found {
		if cached, found = c.older[key]; !found {
			return false
		}
		c.add(key, cached)
	}
	cached.object.At = file.Root(cached.object.At.Node)
	file.Documents, file.Objects = cached.documents, []*Object{&cached.object}
	return true
}

func (c *crdCache) keep(file *File, withSchemas bool) {
	const outlineSize, nodeOverhead = 8 << 10, 2
	cached := cachedCRD{file.Documents, *file.Objects[0], outlineSize}
	cached.object.At.File = nil
	if withSchemas || cached.object.At.Node.Style == source.JSON { // The nodes of JSON keep its whole text alive.
		cached.size += nodeOverhead * len(file.Text)
	}
	key := digestOf(file.Text)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.add(key, cached)
}

func (c *crdCache) add(key digest, cached cachedCRD) {
	const generationSize = 8 << 20
	if c.newer == nil || c.size > generationSize {
		c.newer, c.older, c.size = map[digest]cachedCRD{}, c.newer, 0
	}
	c.newer[key] = cached
	c.size += cached.size
}
