package nn

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a goroutine polls before it gives up its core. A step
// takes about as long as waking a thread, so polling across the gap between
// two steps is what makes a second core pay.
const patience = 100 * time.Microsecond

// crew runs rounds of short tasks on all cores. The caller works too and never
// waits for a helper to arrive, so on a busy machine it simply does the round
// alone. Helpers exit by themselves once rounds stop coming.
type crew struct {
	task       func(i int)
	unclaimed  atomic.Int64
	unfinished atomic.Int64
	helpers    atomic.Int64
	round      sync.WaitGroup
}

// run calls task for 0 to n-1, and returns when all have finished.
func (c *crew) run(n int) {
	c.round.Add(1)
	c.unfinished.Store(int64(n))
	c.unclaimed.Store(int64(n))
	for want := int64(min(runtime.GOMAXPROCS(0), n) - 1); c.helpers.Load() < want; {
		c.helpers.Add(1)
		go c.help()
	}
	c.work()
	poll(func() bool { return c.unfinished.Load() == 0 })
	c.round.Wait()
}

func (c *crew) work() {
	for i := c.unclaimed.Add(-1); i >= 0; i = c.unclaimed.Add(-1) {
		c.task(int(i))
		if c.unfinished.Add(-1) == 0 {
			c.round.Done()
		}
	}
}

func (c *crew) help() {
	defer c.helpers.Add(-1)
	for poll(func() bool { return c.unclaimed.Load() > 0 }) {
		c.work()
		// Other goroutines go first, and being preempted in the middle of a
		// task would hold up the round.
		runtime.Gosched()
	}
}

// poll reports whether ready became true within patience.
func poll(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}
