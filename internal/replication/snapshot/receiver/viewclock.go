package receiver

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/exact"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// A viewClock gives the view time. Between packets it runs at a steady rate, so
// reading it changes nothing, and it never goes back.
type viewClock struct {
	delay   viewDelay
	started bool
	// waiting says that the view is ahead for a known reason, such as a pause. It then stands still until its delay is made up.
	waiting bool

	view, end time.Duration // the view time when it was last set, and where it stops
	from      time.Duration // when it starts to run, on the receiver's clock
	rate      float64
}

const (
	// maxFixedDelayTicks leaves room in the window for the ticks on either side of the view.
	maxFixedDelayTicks = 60

	slowestRate, fastestRate = 0.5, 1.15 // over the sender's pace
)

func (c *viewClock) time(now time.Duration) time.Duration {
	return c.view + min(scale(max(now-c.from, 0), c.rate), c.end-c.view)
}

// skipTo moves the view on to a time, if it is not yet there.
func (c *viewClock) skipTo(now, t time.Duration) {
	c.view = max(c.time(now), t)
	c.end = c.view
	c.waiting = true
}

// runTo lets the view run on to the time of a pause, and stop there.
func (c *viewClock) runTo(now, t time.Duration) {
	c.view = c.time(now)
	c.end = max(t, c.view)
	c.from, c.rate = now, 1
}

// steer heads for a delay behind the time of the packets that are arriving, and stops a little past the newest.
func (c *viewClock) steer(now time.Duration, sender *senderClock, newest time.Duration, s *packet.Schema, o *Options) {
	period := s.Ticks(1)
	if !c.started {
		c.delay.start(now, period)
	}
	target := sender.arriving(now) - c.delay.within(o)
	horizon := max(4*period, 500*time.Millisecond) // over which a difference is made up
	c.view = c.time(now)
	if !c.started || target-c.view > horizon/2 {
		c.view = target
	}
	c.started = true
	c.end = max(newest+replica.Extrapolation(s), c.view)
	c.waiting = c.waiting && c.view > target
	if c.waiting {
		c.from, c.rate = now+scale(c.view-target, 1/sender.pace), sender.pace
		return
	}
	c.from = now
	c.rate = exact.Mul(sender.pace, min(max(1+ratio(target-c.view, horizon), slowestRate), fastestRate))
}
