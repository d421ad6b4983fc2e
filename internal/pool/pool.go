// Package pool bounds the work that runs at once, also when jobs start jobs of their own.
package pool

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Pool lends goroutines to its callers.
type Pool struct {
	spare chan struct{}
}

// New makes a pool that runs up to jobs at once, or one for each CPU if jobs is not positive.
func New(jobs int) *Pool {
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	const most = 1024
	return &Pool{spare: make(chan struct{}, min(jobs, most)-1)}
}

// Each calls job for 0 to count-1, starting them in that order, and returns when all are done.
// The caller's goroutine works too, so a job may call Each without ever waiting for the pool.
func (p *Pool) Each(count int, job func(i int)) {
	var next atomic.Int64
	var helpers sync.WaitGroup
	var work func()
	work = func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			if i+1 < count && p.borrow() {
				helpers.Go(func() {
					defer func() { <-p.spare }()
					work()
				})
			}
			job(i)
		}
	}
	work()
	helpers.Wait()
}

func (p *Pool) borrow() bool {
	select {
	case p.spare <- struct{}{}:
		return true
	default:
		return false
	}
}
