package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// pollTime is how long a goroutine polls before it gives up its core. A round
// takes about as long as waking a thread, so polling across the gap between
// two rounds is needed for a second core to help.
const pollTime = 100 * time.Microsecond

// Rounds is [For] for loops that take well under a millisecond and follow each
// other closely, such as the steps of training. The caller never waits for a
// worker to start, so on a busy machine it does the round alone. Workers exit
// once rounds stop coming. The zero value is ready for one goroutine to use.
type Rounds struct {
	task       func(i int)
	unclaimed  atomic.Int64
	unfinished atomic.Int64
	workers    atomic.Int64
	round      sync.WaitGroup
}

// Run calls task for 0 to n-1, and returns when all have finished.
func (r *Rounds) Run(n int, task func(i int)) {
	if n == 0 {
		return
	}
	r.task = task
	r.round.Add(1)
	r.unfinished.Store(int64(n))
	r.unclaimed.Store(int64(n))
	for want := int64(min(runtime.GOMAXPROCS(0), n) - 1); r.workers.Load() < want; {
		r.workers.Add(1)
		go r.join()
	}
	r.work()
	poll(func() bool { return r.unfinished.Load() == 0 })
	r.round.Wait()
}

func (r *Rounds) work() {
	for i := r.unclaimed.Add(-1); i >= 0; i = r.unclaimed.Add(-1) {
		r.task(int(i))
		if r.unfinished.Add(-1) == 0 {
			r.round.Done()
		}
	}
}

func (r *Rounds) join() {
	defer r.workers.Add(-1)
	for poll(func() bool { return r.unclaimed.Load() > 0 }) {
		r.work()
		// Other goroutines go first, and being preempted in the middle of a
		// task would hold up the round.
		runtime.Gosched()
	}
}

// poll reports whether ready became true within pollTime.
func poll(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > pollTime {
			return false
		}
	}
	return true
}
