package units

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/ingest/internal/tracks"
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
	name := c.Name(schema.Time)
	f := c.facts
	stated := cmp.Or(c.Given.TimeUnit, c.StatedUnit(schema.Time))
	switch {
	case f.Date > 0 && f.Number > 0:
		return clock{}, table.Errorf(max(f.Date, f.Number), "column %q has a date on %v and a number on %v", name, table.Line(f.Date), table.Line(f.Number))
	case f.Hours != 0:
		return clock{"times of day", 1}, nil
	case f.Date > 0:
		return clock{"dates", 1}, nil
	case c.Given.TickRate != 0:
		return ticks(c.Given.TickRate), nil
	case stated != "":
		return clocks[stated], nil
	case c.PlainUnits:
		return seconds, nil
	case c.CountsTicks() && c.Remembered.TickRate != 0:
		return ticks(c.Remembered.TickRate), nil
	case c.CountsTicks():
		return clock{}, fmt.Errorf("column %q counts ticks: say how many make a second, as in --tick-rate 64", name)
	}
	return c.clockByTimes(step)
}

func ticks(rate float64) clock { return clock{fmt.Sprintf("ticks at %g Hz", rate), rate} }

// clockByTimes settles the unit of times whose column's name says nothing.
func (c *converter) clockByTimes(step float64) (clock, error) {
	// A clock that counts from 1970 shows its unit by its size. From 2001 to
	// 2096 it is between 1e9 and 4e9 seconds.
	first, _ := c.tr.Span()
	since1970 := func(unit clock) bool { return first >= 1e9*unit.perSecond && first < 4e9*unit.perSecond }
	for _, unit := range []string{"ms", "us", "ns"} {
		if since1970(clocks[unit]) {
			return clocks[unit], nil
		}
	}
	const handful = 16
	name := c.Name(schema.Time)
	few := c.tr.Samples() <= handful
	remembered := clocks[c.Remembered.TimeUnit]
	if c.Remembered.TickRate != 0 {
		remembered = ticks(c.Remembered.TickRate)
	}
	switch {
	case first > 36526 && first < 73051 && step > 0 && step < 1e-3 && remembered != seconds: // from 2000 to 2100
		return clock{}, fmt.Errorf("column %q seems to count days, as a spreadsheet does: save it as seconds or dates, or give --time-unit s", name)
	case step < 1 || step < maxStepInSeconds && since1970(seconds):
		return seconds, nil
	case remembered != clock{}:
		if c.isPlausibleTick(step / remembered.perSecond) {
			return remembered, nil
		}
	case few && (c.IsPlain() || step < maxStepInSeconds), step < maxStepInSeconds && !likeMilliseconds(c.tr, step) && c.isPlausibleTick(step):
		return seconds, nil
	}
	return clock{}, fmt.Errorf("column %q steps by %.10g, which could be %s: give --time-unit or --tick-rate", name, step, likelyUnits(step))
}

// likelyUnits lists the units in which a log could have the given step.
func likelyUnits(step float64) string {
	const longest = 600 // seconds
	var names []string
	for _, flag := range []string{"s", "ms", "us", "ns"} {
		if tick := step / clocks[flag].perSecond; tick >= minTick && tick <= longest {
			names = append(names, fmt.Sprintf("%s (%s)", clocks[flag].name, flag))
		}
	}
	if names == nil {
		return "ticks"
	}
	return strings.Join(names, ", ") + " or ticks"
}

// errDirection asks what times that fall from row to row mean.
func (c *converter) errDirection() error {
	return fmt.Errorf("the times in column %q fall from row to row: "+
		"give --clock down if the clock counts down, or --clock up if the newest row is first", c.Name(schema.Time))
}

// clockCannotCountDown recognises counts of ticks, and counts from 1970. The times must be in seconds.
func (c *converter) clockCannotCountDown() bool {
	first, _ := c.tr.Span()
	return c.PlainUnits || c.CountsTicks() || first >= 1e9
}

// movesForwards reports whether the converted velocities or facings show that the trace is not played backwards.
func (c *converter) movesForwards() bool {
	hasVelocities := c.tr.Tracks[0].Vel != nil || c.tr.StaleVel // they have been checked against the movement
	knownAxes := c.Given.AngleAxes != "" || c.headerStatesAxes()
	return hasVelocities || knownAxes && c.fitAngles(radians).agreement(conventions[0]) > strongAgreement
}

// isPlausibleTick reports whether, with so many seconds between samples, avatars
// hold a course for as long as players do.
func (c *converter) isPlausibleTick(tick float64) bool {
	const smooth = 8                // samples; a course of fewer says little
	shortest, longest := 0.02, 12.0 // seconds
	held, turns := straightRun(c.tr)
	if c.facts.Fraction > 0 || !turns { // a counter is written with no decimals
		longest = 100
	}
	if held == 0 || !turns && (tick <= 1 || held < 100) { // a straight line says nothing about the unit
		return true
	}
	return float64(held)*tick >= shortest && (float64(held)*tick < longest || held < smooth)
}

// straightRun returns for how many samples avatars usually keep their heading to
// within 25 degrees, and whether they turn at all.
func straightRun(tr *trace.Trace) (held int, turns bool) {
	for n := 1; 2*n < tr.Samples(); n += (n + 1) / 2 {
		var cosines []float64
		for ahead := range tr.SomeSteps(evidence / 4) {
			if len(ahead) > 2*n {
				before, after := ahead[n].Pos.Sub(ahead[0].Pos), ahead[2*n].Pos.Sub(ahead[n].Pos)
				if size := before.Norm() * after.Norm(); size > 0 {
					cosines = append(cosines, before.Dot(after)/size)
				}
			}
		}
		// Over a few samples, noise and rounding hide the course. Over too many, it has turned.
		switch turn := math.Acos(min(max(trace.Median(cosines), -1), 1)) * 180 / math.Pi; {
		case len(cosines) < enoughSteps:
		case turn < 25:
			held = n
			turns = turns || turn > 5
		case turn > 45 && held > 0:
			return held, true
		default:
			turns = turns || held > 0
		}
	}
	return held, turns
}

// maxStepInSeconds bounds a step in seconds. No game logs an avatar every 8 s, but 8 ms is a tick at 125 Hz.
const maxStepInSeconds = 8

// likeMilliseconds reports whether a usual step under [maxStepInSeconds] may be a fast game's tick.
func likeMilliseconds(tr *trace.Trace, step float64) bool {
	if step < 1.5 {
		return false
	}
	if slices.ContainsFunc([]float64{128, 144, 165, 240, 256, 360}, func(hz float64) bool { return math.Abs(step*hz/1000-1) < 0.005 }) {
		return true
	}
	usual := math.Round(step)
	longest := 0
	var steps, exact, offByOne float64
	for _, track := range tr.Tracks {
		longest = max(longest, len(track.Samples))
		for i, s := range track.Samples[1:] {
			steps++
			switch math.Abs(s.T - track.Samples[i].T - usual) {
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
	// 200 and 250 Hz need no rounding, but read as seconds their tracks would last for hours.
	return (step == 4 || step == 5) && longest > 1000
}

// setClock turns the times into seconds.
func (c *converter) setClock() error {
	step := c.tr.Cadence().Tick
	unit, err := c.findClock(step)
	if err != nil {
		return err
	}
	c.found.Time = unit.name
	c.tr.PerSecond = unit.perSecond
	for rest := c.rows; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].World == rest[0].World {
			n++
		}
		if err := checkSpan(rest[:n], unit); err != nil {
			return err
		}
		rest = rest[n:]
	}
	if tick := step / unit.perSecond; tick > 0 && tick < minTick {
		return fmt.Errorf("in %s, the usual step is %g s, under the limit of %g s: check --time-unit or --tick-rate", unit.name, tick, minTick)
	}
	if unit.perSecond == 1 {
		return nil
	}
	for _, track := range c.rows {
		for i := range track.Samples {
			track.Samples[i].T /= unit.perSecond
			if i > 0 && track.Samples[i].T == track.Samples[i-1].T {
				return table.Errorf(track.Lines[i], "this time is too close to that on %v to tell them apart in seconds", table.Line(track.Lines[i-1]))
			}
		}
	}
	return nil
}

func checkSpan(world []tracks.Track, unit clock) error {
	first, last := world[0], world[0].Slice(0, 1)
	for _, track := range world {
		if n := len(track.Samples); track.Samples[n-1].T > last.Samples[0].T {
			last = track.Slice(n-1, n)
		}
	}
	if days := (last.Samples[0].T - first.Samples[0].T) / unit.perSecond / (24 * 3600); days > maxDays {
		return table.Errorf(last.Lines[0], "in %s, this time is %.4g days after that on %v, past the limit of %d: "+
			"mend one, split the file or give --time-unit", unit.name, days, table.Line(first.Lines[0]), maxDays)
	}
	if math.Abs(last.Samples[0].T)/unit.perSecond > maxSeconds {
		return table.Errorf(last.Lines[0], "in %s, this time is past the limit of %g s: give --time-unit or --tick-rate", unit.name, maxSeconds)
	}
	return nil
}
