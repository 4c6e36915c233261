package snapshot

import (
	"cmp"
	"time"

	"github.com/mlreckon/mlreckon/internal/exact"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A viewClock gives the view time. Between packets it runs at a steady rate, so
// reading it changes nothing, and it never goes back.
type viewClock struct {
	fixed  time.Duration // the game's own delay; 0 to adapt
	delay  time.Duration // behind the packets that are arriving
	raised time.Duration // when the delay last was

	started        bool
	view, set, end time.Duration // the view time when it was last set, when that was, and where it stops
	rate           float64
}

const (
	delayMargin = 5 * time.Millisecond
	// delayMemory is over how many ticks the delay falls back. It is long, so that
	// it still covers the next loss at a loss of one in a hundred.
	delayMemory   = 1000
	maxDelayTicks = 40
)

func (c *viewClock) time(now time.Duration) time.Duration {
	run := connection.Microseconds(int64(exact.Mul(float64(max(now-c.set, 0).Microseconds()), c.rate)))
	return c.view + min(run, c.end-c.view)
}

// adapt takes in the delay that would just have covered the wait for a packet. It
// rises by at most a period in a period, so that one outage does not set it.
func (c *viewClock) adapt(now, need, period time.Duration, newTick bool) {
	switch need += delayMargin; {
	case need > c.delay && now-c.raised >= period/2:
		c.delay, c.raised = min(need, c.delay+period), now
	case need < c.delay && newTick:
		c.delay -= (c.delay - need) / delayMemory
	}
}

// steer heads for a delay behind the time of the packets that are arriving, and
// stops a little past the newest.
func (c *viewClock) steer(now, arriving, newest time.Duration, s *schema) {
	if !c.started {
		c.delay, c.raised = s.Period+delayMargin, now-s.Period
	}
	c.delay = min(cmp.Or(c.fixed, c.delay), maxDelayTicks*s.Period)
	target := (arriving - c.delay).Truncate(time.Microsecond)
	horizon := max(4*s.Period, 500*time.Millisecond) // over which a difference is made up
	if c.view = c.time(now); !c.started || target-c.view > horizon/2 {
		c.view = target
	}
	c.started, c.set, c.end = true, now, max(newest+s.extrapolation(), c.view)
	c.rate = min(max(1+float64(target-c.view)/float64(horizon), 0.5), 1.1)
}
