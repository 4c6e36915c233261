package snapshot

import (
	"math"
	"time"
)

// A Schedule says which of a game's ticks are network ticks.
type Schedule struct {
	Tick, Period time.Duration
	last         time.Duration
	started      bool
	paused       int64 // ticks of the present pause
}

// NewSchedule returns the schedule of about rate snapshots a second, in whole
// ticks so that they are evenly spaced. A rate of 0 is every tick.
func NewSchedule(tick time.Duration, rate float64) Schedule {
	s := Schedule{Tick: tick, Period: tick}
	if rate > 0 {
		s.Period *= time.Duration(max(math.Round(1/rate/tick.Seconds()), 1))
	}
	return s
}

// advance returns by how many network ticks now is past the last one; 0 if none is due.
func (s *Schedule) advance(now time.Duration) uint32 {
	s.paused = 0
	since := now - s.last
	switch {
	case !s.started:
		since = s.Period
	case s.Period > s.Tick && since < s.Period-s.Tick/2:
		return 0
	}
	s.started = true
	s.last = now
	return uint32(min(max(since.Round(s.Period)/s.Period, 1), window))
}

// repeat is advance for a tick of a pause. Network ticks go on at their usual rate,
// after two at once, from which a receiver sees that time stands still.
func (s *Schedule) repeat(now time.Duration) uint32 {
	s.paused++
	if s.paused > 2 && s.paused%int64(s.Period/s.Tick) != 0 {
		return 0
	}
	s.last = now
	return 1
}
