package pool

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestNestedJobsRunOnceWithinTheBound(t *testing.T) {
	for _, jobs := range []int{1, 2, 7} {
		p := New(jobs)
		var running atomic.Int64
		var runs [20][20]atomic.Int64
		p.Each(len(runs), func(i int) {
			p.Each(len(runs[i]), func(j int) {
				if now := running.Add(1); now > int64(jobs) {
					t.Errorf("%d jobs run at once in a pool of %d", now, jobs)
				}
				runtime.Gosched()
				runs[i][j].Add(1)
				running.Add(-1)
			})
		})
		for i := range 400 {
			if count := runs[i/20][i%20].Load(); count != 1 {
				t.Fatalf("job %d ran %d times", i, count)
			}
		}
	}
}

func TestJobsRunSideBySide(t *testing.T) {
	var started sync.WaitGroup
	var met atomic.Int64
	started.Add(3)
	New(3).Each(3, func(int) {
		started.Done()
		started.Wait()
		met.Add(1)
	})
	if met.Load() != 3 {
		t.Errorf("Each returned after %d of 3 jobs", met.Load())
	}
}
