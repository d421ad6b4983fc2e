package input

import (
	"container/list"
	"context"
	"sync"

	"github.com/olmlint/olmlint/internal/bundle"
)

// recentBundles keeps the previous versions that were used last. With a wide skipRange, each version of
// a package upgrades from nearly the same ones as its neighbour, and they are loaded once for all.
type recentBundles struct {
	mutex sync.Mutex
	// used holds a *sharedBundle for each that is in memory, the last used first.
	used list.List
}

type sharedBundle struct {
	load    func() (*bundle.Bundle, error)
	element *list.Element
}

// share wraps a source whose package has at most inUse previous versions for one bundle.
func (r *recentBundles) share(source *Source, inUse int) *Source {
	const spare = 2
	shared := &sharedBundle{}
	return &Source{Dir: source.Dir, Load: func(ctx context.Context) (*bundle.Bundle, error) {
		r.mutex.Lock()
		if shared.load == nil {
			shared.load = sync.OnceValues(func() (*bundle.Bundle, error) { return source.Load(ctx) })
			shared.element = r.used.PushFront(shared)
		}
		r.used.MoveToFront(shared.element)
		for r.used.Len() > inUse+spare {
			*r.used.Remove(r.used.Back()).(*sharedBundle) = sharedBundle{}
		}
		load := shared.load
		r.mutex.Unlock()
		return load()
	}}
}
