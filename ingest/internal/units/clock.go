package units

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	maxDays    = 100  // from the first sample to the last
	maxSeconds = 1e12 // keeps a time precise to a fraction of a millisecond
	minTick    = 1e-4 // seconds: the usual step between an avatar's samples
)

// A clock is the unit of a file's times.
type clock struct {
	name      string
	perSecond float64
}

var (
	seconds = clock{"seconds", 1}
	clocks  = map[string]clock{"s": seconds, "ms": {"milliseconds", 1e3}, "us": {"microseconds", 1e6}, "ns": {"nanoseconds", 1e9}}
)

// findClock settles the unit of the times, whose usual step is given.
func (c *converter) findClock(step float64) (clock, error) {
	name, f := c.Name(schema.Time), c.facts
	stated := cmp.Or(c.given.TimeUnit, c.StatedUnit(schema.Time))
	switch {
	case f.Date > 0 && f.Number > 0:
		return clock{}, table.Errorf(max(f.Date, f.Number), "column %q has a date on line %d and a number on line %d", name, f.Date, f.Number)
	case f.Date > 0:
		return clock{"dates", 1}, nil
	case c.given.TickRate != 0:
		return clock{fmt.Sprintf("ticks at %g Hz", c.given.TickRate), c.given.TickRate}, nil
	case stated != "":
		return clocks[stated], nil
	case c.CountsTicks():
		return clock{}, fmt.Errorf("column %q counts ticks: say how many make a second, as in --tick-rate 64", name)
	}

	// A clock that counts from 1970 shows its unit by its size. From 2001 to
	// 2096 it is between 1e9 and 4e9 seconds.
	first, _ := c.tr.Span()
	for _, unit := range []string{"ms", "us", "ns"} {
		if since := first / clocks[unit].perSecond; since >= 1e9 && since < 4e9 {
			return clocks[unit], nil
		}
	}
	if first > 36526 && first < 73051 && step > 0 && step < 1e-3 { // from 2000 to 2100
		return clock{}, fmt.Errorf("column %q seems to count days, as a spreadsheet does: save it as seconds or dates, or give --time-unit s", name)
	}
	const handful = 16
	few, since1970 := c.tr.Samples() <= handful, first >= 1e9 && first < 4e9
	if few && c.IsPlain() || step < slowest && (few || since1970 || !likeMilliseconds(c.tr, step)) {
		return seconds, nil
	}
	return clock{}, fmt.Errorf("column %q steps by %g, which could be milliseconds, ticks or seconds: give --time-unit or --tick-rate", name, step)
}

// slowest bounds a step in seconds. No game logs an avatar every 8 s, but 8 ms is a tick at 125 Hz.
const slowest = 8

// likeMilliseconds reports whether a usual step under [slowest] may be a fast game's tick.
func likeMilliseconds(tr *trace.Trace, step float64) bool {
	if step < 1.5 {
		return false
	}
	if slices.ContainsFunc([]float64{128, 144, 165, 240, 256, 360}, func(hz float64) bool { return math.Abs(step*hz/1000-1) < 0.005 }) {
		return true
	}
	usual, longest := math.Round(step), 0
	var steps, exact, offByOne float64
	for _, track := range tr.Tracks {
		longest = max(longest, len(track.Samples))
		for i, s := range track.Samples[1:] {
			switch steps++; math.Abs(s.T - track.Samples[i].T - usual) {
			case 0:
				exact++
			case 1:
				offByOne++
			}
		}
	}
	// Rounding makes a tick of 6.94 ms step by 7, 7, 6. Irregular seconds do that too, but spread wider.
	if offByOne >= 0.02*steps {
		return usual >= 4 || exact+offByOne >= 0.9*steps
	}
	// 200 and 250 Hz need no rounding, but they soon fill a track that would take hours in seconds.
	return (step == 4 || step == 5) && longest > 1000
}

// setClock turns the times into seconds.
func (c *converter) setClock() error {
	step := c.tr.Cadence().Tick
	unit, err := c.findClock(step)
	if err != nil {
		return err
	}
	c.found.Time, c.tr.PerSecond = unit.name, unit.perSecond
	first, last := c.rows[0], c.rows[0].Slice(0, 1)
	for _, track := range c.rows {
		if n := len(track.Samples); track.Samples[n-1].T > last.Samples[0].T {
			last = track.Slice(n-1, n)
		}
	}
	switch days, tick := (last.Samples[0].T-first.Samples[0].T)/unit.perSecond/(24*3600), step/unit.perSecond; {
	case days > maxDays:
		return table.Errorf(last.Lines[0], "in %s, this time is %.4g days after that on line %d, past the limit of %d: "+
			"mend one, split the file or give --time-unit", unit.name, days, first.Lines[0], maxDays)
	case math.Abs(last.Samples[0].T)/unit.perSecond > maxSeconds:
		return table.Errorf(last.Lines[0], "in %s, this time is past the limit of %g s: give --time-unit or --tick-rate", unit.name, maxSeconds)
	case tick > 0 && tick < minTick:
		return fmt.Errorf("in %s, the usual step is %g s, under the limit of %g s: check --time-unit or --tick-rate", unit.name, tick, minTick)
	case unit.perSecond == 1:
		return nil
	}
	for _, track := range c.rows {
		for i := range track.Samples {
			if track.Samples[i].T /= unit.perSecond; i > 0 && track.Samples[i].T == track.Samples[i-1].T {
				return table.Errorf(track.Lines[i], "this time is too close to that on line %d to tell them apart in seconds", track.Lines[i-1])
			}
		}
	}
	return nil
}
