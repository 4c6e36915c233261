// Package units settles what a file's numbers are measured in, from the user's
// flags, the columns' names and the movement, and converts them.
package units

import (
	"iter"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/tracks"
	"github.com/mlreckon/mlreckon/trace"
)

// Flags are what the flags of these names say. A zero field says nothing.
type Flags struct {
	TickRate                           float64
	TimeUnit, Up, AngleUnit, AngleAxes string
}

// Known holds the evidence that does not come from the rows.
type Known struct {
	Given        Flags // which overrule the evidence
	Remembered   Flags // by a model; they settle only what the evidence leaves open
	PlainUnits   bool  // the format guarantees the plain layout's units, whatever the movement suggests
	MayCountDown bool  // the times fall from row to row, and no flag says why
	KeepVel      bool  // keep velocities that serve dead reckoning badly
}

// Found describes what a file's numbers were taken to be.
type Found struct {
	Time     string `json:"time"`     // the unit, such as "ticks at 64 Hz"
	Facing   string `json:"facing"`   // such as "degrees from +z towards +x", or "none"
	Up       string `json:"up"`       // the file's axis that became z
	Velocity string `json:"velocity"` // such as "units a tick", or "none"
}

// A converter changes the samples of a trace in place, one quantity after another.
type converter struct {
	*schema.Layout
	facts schema.Facts
	Known
	found Found
	tr    *trace.Trace
	rows  []tracks.Track // that tr's tracks share their samples with
}

// Convert makes a trace of the tracks, in seconds and radians with z up.
func Convert(rows []tracks.Track, facts schema.Facts, known Known) (*trace.Trace, Found, error) {
	c := converter{Layout: rows[0].Layout, facts: facts, Known: known, rows: rows}
	c.tr = &trace.Trace{HasZ: facts.Filled[1] > 0 && facts.Filled[2] > 0}
	for _, track := range rows {
		c.tr.Tracks = append(c.tr.Tracks, trace.Track{ID: track.ID, Samples: track.Samples, Class: track.Class, Values: track.Extras()})
	}
	for _, extra := range c.Extra {
		c.tr.Columns = append(c.tr.Columns, extra.Name)
	}
	for _, step := range []func() error{c.setClock, c.setUp, c.setDirections} {
		if err := step(); err != nil {
			return nil, Found{}, err
		}
	}
	return c.tr, c.found, nil
}

// setDirections converts the facings and velocities. A trace that is played backwards
// contradicts them, so a doubt about the clock is reported before any fault of theirs.
func (c *converter) setDirections() error {
	err := c.setFacing()
	if err == nil {
		err = c.setVelocities()
	}
	if c.MayCountDown && !c.clockCannotCountDown() && (err != nil || !c.movesForwards()) {
		return c.errDirection()
	}
	return err
}

func (c *converter) samples() iter.Seq[*trace.Sample] {
	return func(yield func(*trace.Sample) bool) {
		for _, track := range c.rows {
			for i := range track.Samples {
				if !yield(&track.Samples[i]) {
					return
				}
			}
		}
	}
}

const (
	evidence    = 512 // about how many steps are looked at to tell how a file is laid out
	enoughSteps = 30  // the fewest with movement that can tell it
)

// isCounterStrike recognises the output of the demo parsers, which has z up and degrees.
func (c *converter) isCounterStrike() bool {
	return (c.Has("steamid") || c.Has("steamid64")) && c.Has("tick", "x", "y", "z")
}
