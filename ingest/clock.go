package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

// dateLayouts leave out 1/2/2024, whose day and month could be either way round.
// A date with no zone is taken as UTC. Parsing accepts a fraction of a second.
var dateLayouts = []string{
	time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07",
	"2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 UTC", "2006/01/02 15:04:05", "2006.01.02-15.04.05",
}

var errNotTime = errors.New("is neither a number nor a date such as 2024-12-31 23:59:59.5")

// time returns a number as it stands, or a date in seconds since 1970.
func (b *batch) time(cell []byte, line int) (float64, error) {
	if len(cell) < len(time.DateTime) || !bytes.ContainsAny(cell[4:5], "-/") && cell[10] != '-' {
		t, err := b.parse(cell, line)
		if errors.Is(err, errNotNumber) {
			err = errNotTime
		}
		b.clock = cmp.Or(b.clock, line)
		return t, err
	}
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, string(cell)); err == nil {
			b.date = cmp.Or(b.date, line)
			return float64(t.UnixMicro()) / 1e6, nil
		}
	}
	return 0, errNotTime
}

// A clock is the unit of a file's times.
type clock struct {
	name      string
	perSecond float64
}

var (
	seconds = clock{"seconds", 1}
	clocks  = map[string]clock{"s": seconds, "ms": {"milliseconds", 1e3}, "us": {"microseconds", 1e6}, "ns": {"nanoseconds", 1e9}}
)

// findClock settles the unit of tr's times, which are still as the file has them.
func findClock(tr *trace.Trace, l *layout, f facts, opts Options) (clock, error) {
	name := l.name(roleTime)
	stated := cmp.Or(opts.TimeUnit, statedUnit(name, timeSuffixes))
	switch {
	case f.date > 0 && f.clock > 0:
		return clock{}, errorAt(max(f.date, f.clock), "column %q has a date on line %d and a number on line %d", name, f.date, f.clock)
	case f.date > 0:
		return clock{"dates", 1}, nil
	case opts.TickRate != 0:
		return clock{fmt.Sprintf("ticks at %g Hz", opts.TickRate), opts.TickRate}, nil
	case stated != "":
		return clocks[stated], nil
	case slices.Contains(tickNames, fold(name)) || strings.Contains(fold(name), "tick") || strings.Contains(fold(name), "frame"):
		return clock{}, fmt.Errorf("column %q counts ticks: say how many make a second, as in --tick-rate 64", name)
	}

	// A clock that counts from 1970 shows its unit by its size. From 2001 to
	// 2096 it is between 1e9 and 4e9 seconds.
	first, _ := tr.Span()
	step := tr.Cadence().Tick
	for _, unit := range []string{"ms", "us", "ns"} {
		if since := first / clocks[unit].perSecond; since >= 1e9 && since < 4e9 {
			return clocks[unit], nil
		}
	}
	if first > 36526 && first < 73051 && step > 0 && step < 1e-3 { // from 2000 to 2100
		return clock{}, fmt.Errorf("column %q seems to count days, as a spreadsheet does: save it as seconds or dates, or give --time-unit s", name)
	}
	const handful = 16
	few, since1970 := tr.Samples() <= handful, first >= 1e9 && first < 4e9
	if few && l.isPlain(roleY) || step < slowest && (few || since1970 || !likeMilliseconds(tr, step)) {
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

// setClock turns the times of tr, whose tracks are lives, into seconds.
func (r *rows) setClock(tr *trace.Trace, lives []span, c clock) error {
	first, last := r.extremes(lives)
	if days := (r.samples[last].T - r.samples[first].T) / c.perSecond / (24 * 3600); days > MaxDays {
		return errorAt(int(r.lines[last]), "in %s, this time is %.4g days after that on line %d, past the limit of %d: "+
			"mend one, split the file or give --time-unit", c.name, days, r.lines[first], MaxDays)
	}
	if math.Abs(r.samples[last].T)/c.perSecond > maxSeconds {
		return errorAt(int(r.lines[last]), "in %s, this time is past the limit of %g s: give --time-unit or --tick-rate", c.name, maxSeconds)
	}
	if tick := tr.Cadence().Tick / c.perSecond; tick > 0 && tick < MinTick {
		return fmt.Errorf("in %s, the usual step is %g s, under the limit of %g s: check --time-unit or --tick-rate", c.name, tick, MinTick)
	}
	if tr.PerSecond = c.perSecond; c.perSecond == 1 {
		return nil
	}
	for _, s := range lives {
		for i := s.from; i < s.to; i++ {
			if r.samples[i].T /= c.perSecond; i > s.from && r.samples[i].T == r.samples[i-1].T {
				return errorAt(int(r.lines[i]), "this time is too close to that on line %d to tell them apart in seconds", r.lines[i-1])
			}
		}
	}
	return nil
}

// maxSeconds keeps a time precise to a fraction of a millisecond.
const maxSeconds = 1e12
