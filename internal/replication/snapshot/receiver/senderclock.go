package receiver

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/exact"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A senderClock estimates the sender's clock, which may pause or run in slow motion.
// The zero value has seen no packet.
type senderClock struct {
	clock           connection.Clock // in paced time
	delay           time.Duration    // how long packets travel, as the sender last measured it
	started, paused bool

	// Paced time is the receiver's, run at the sender's pace. It was last set at an instant.
	pace  float64
	paced instant

	// The pace is measured from one checkpoint to the next, and refined since it last changed.
	checkpoint, changed instant
	// How many spans in a row have been off to one side, and by how much in all.
	offSpans int
	drift    time.Duration
}

// An instant is a reading of the receiver's clock, and of another at the same moment.
type instant struct{ now, other time.Duration }

const (
	shortestSpan = 500 * time.Millisecond
	// A span is off if it differs from the pace by this share. The pace changes once
	// two or more in a row have drifted further than jitter or a late frame would.
	paceTolerance = 0.04
	driftLimit    = 150 * time.Millisecond

	slowestPace, fastestPace = 1.0 / 64, 8
)

// scale multiplies a time, and cuts the result to whole microseconds.
func scale(d time.Duration, factor float64) time.Duration {
	return connection.Microseconds(int64(exact.Mul(float64(d.Microseconds()), factor)))
}

func ratio(a, b time.Duration) float64 { return float64(a.Microseconds()) / float64(b.Microseconds()) }

func (c *senderClock) pacedTime(now time.Duration) time.Duration {
	return c.paced.other + scale(now-c.paced.now, c.pace)
}

// arriving returns the time that a packet which arrived at now would usually have.
func (c *senderClock) arriving(now time.Duration) time.Duration {
	return c.clock.Arriving(c.pacedTime(now))
}

func (c *senderClock) pause() { c.paused = true }

// stopped reports whether any packet's time is better than none.
func (c *senderClock) stopped() bool { return !c.started || c.paused }

// observe takes in the newest packet's time and when it arrived. It reports whether the estimate has started afresh.
func (c *senderClock) observe(sent, now, period time.Duration) (afresh bool) {
	here := instant{now, sent}
	if !c.started {
		c.started = true
		c.pace = 1
		c.paced = instant{now, now}
		c.checkpoint = here
	}
	switch {
	case c.paused:
		c.paused = false
		c.checkpoint, c.changed = here, here
		c.offSpans, c.drift = 0, 0
		afresh = true
	case now-c.checkpoint.now >= max(shortestSpan, 4*period):
		afresh = c.measurePace(here)
		c.checkpoint = here
	}
	if afresh {
		c.clock.Restart()
	}
	c.clock.Observe(sent, c.pacedTime(now))
	return afresh
}

// measurePace ends a span, and reports whether the pace has changed.
func (c *senderClock) measurePace(here instant) bool {
	expected := scale(here.now-c.checkpoint.now, c.pace)
	off := here.other - c.checkpoint.other - expected
	if off.Abs() <= scale(expected, paceTolerance) {
		c.offSpans, c.drift = 0, 0
		if c.pace != 1 {
			c.setPace(c.changed, here)
		}
		return false
	}
	if (off < 0) != (c.drift < 0) {
		c.offSpans, c.drift = 0, 0
	}
	c.offSpans++
	c.drift += off
	if c.offSpans < 2 || c.drift.Abs() <= driftLimit {
		return false
	}
	c.offSpans, c.drift = 0, 0
	c.changed = c.checkpoint
	c.setPace(c.changed, here)
	return true
}

func (c *senderClock) setPace(from, to instant) {
	c.paced = instant{to.now, c.pacedTime(to.now)}
	c.pace = min(max(ratio(to.other-from.other, to.now-from.now), slowestPace), fastestPace)
	if math.Abs(c.pace-1) <= paceTolerance {
		c.pace = 1
	}
}
