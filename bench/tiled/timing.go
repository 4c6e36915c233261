package tiled

import (
	"math"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A Timing is what one run of a case cost. It counts joins, acks, the tick and
// the writing of packets, and nothing that the game or the network would do.
type Timing struct {
	Join    Span   `json:"join"`    // the tick on which all receivers join
	Ticks   []Span `json:"ticks"`   // each timed tick
	Updates int64  `json:"updates"` // written in the timed ticks, over all receivers

	// From Go only.
	Allocations uint64  `json:"-"` // in the timed ticks
	Seen        float64 `json:"-"` // avatars for each receiver, at the end
	// RoundTrip and Loss are the means of what the peers measure, at the end.
	RoundTrip time.Duration `json:"-"`
	Loss      float64       `json:"-"`
}

// A Span is the time that one tick took: on the clock, and on all the cores together.
type Span struct {
	Wall time.Duration `json:"wall"`
	CPU  time.Duration `json:"cpu"`
}

// MeanCPU returns the mean CPU time of a tick.
func (t *Timing) MeanCPU() time.Duration {
	var sum time.Duration
	for _, tick := range t.Ticks {
		sum += tick.CPU
	}
	return sum / time.Duration(len(t.Ticks))
}

// Wall returns the least wall time that a share of the ticks kept within. A share of 1 gives the worst.
func (t *Timing) Wall(share float64) time.Duration {
	times := make([]time.Duration, len(t.Ticks))
	for i, tick := range t.Ticks {
		times[i] = tick.Wall
	}
	slices.Sort(times)
	rank := int(math.Ceil(share * float64(len(times))))
	return times[max(rank, 1)-1]
}

// CPUTime returns what the process has used so far, which leaves out other programs' turns.
func CPUTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}
