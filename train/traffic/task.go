package traffic

import (
	"context"
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/trace"
)

// A task is the data and the units of one training run, and the shapes that it learns.
type task struct {
	data      *dataset
	readout   learned.Readout
	hasHeight bool    // heights count
	tick      float64 // seconds
	beat      float64 // likewise
	oldest    float64 // the greatest age in seconds at which an update matters

	updates float64 // of moving avatars, under dead reckoning

	shapes []shape
	prices []float64 // by shape: what its bits cost, as a loss

	errorPrice   float64 // the loss for a threshold of error at one sample
	movingWeight float64 // from 0 if avatars mostly stand, to 1 if they never do
}

// errorWeight is how much of a relative change in messages the same relative
// change in mean error is worth. A longer life raises the mean error, and this
// gives up the last of it, which costs the most.
const errorWeight = 0.07

// newTask prepares the data, and takes its units from dead reckoning's schedule.
func newTask(ctx context.Context, traces []*trace.Trace, layout *features.Motion, opts *Options) (*task, *schedule, error) {
	game := opts.Training
	d, err := newDataset(ctx, traces, layout, game.Config())
	if err != nil {
		return nil, nil, err
	}
	hasHeight := game.HasZ && !game.Planar
	t := &task{
		data: d, hasHeight: hasHeight, tick: game.Tick, beat: game.Tick, oldest: game.Heartbeat - 1e-6,
		readout: learned.Readout{Length: game.Threshold, Climbs: hasHeight, Falls: hasHeight && opts.Bends},
	}
	plan := newSchedule(d)
	if err := plan.replay(ctx, t, nil); err != nil {
		return nil, nil, err
	}
	t.updates, t.readout.Time = plan.meanLife()
	if t.updates < fewestUpdates {
		return nil, nil, ErrTooLittle
	}
	if game.Rate > 0 {
		shown := game.Latency + 1/game.Rate
		t.readout.Time = max(shown/2, game.Tick)
		t.oldest = shown + game.Tick
	}
	const beatsInALife = 3
	t.beat = game.Tick * max(math.Round(t.readout.Time/game.Tick/beatsInALife), 1)

	moving := 0.0
	for i := range d.moments {
		if !d.moments[i].still {
			moving++
		}
	}
	t.movingWeight = 0.8 * math.Pow(moving/float64(len(d.moments)), 3)
	t.errorPrice = errorWeight * t.updates / float64(len(d.moments)) / usualError

	shapes := 1
	if opts.Bends {
		shapes = update.MaxShapes
	}
	t.shapes = firstShapes(shapes, t.life())
	t.prices = make([]float64, shapes)
	return t, plan, nil
}

// life returns the usual life of an update, in beats.
func (t *task) life() float64 { return t.readout.Time / t.beat }

// curve converts a motion in the game's units.
func (t *task) curve(s *shape, vel trace.Vec, fall float64) curve {
	unit := t.beat / t.readout.Length
	return curve{shape: s, vel: complex(vel.X*unit, vel.Y*unit), climb: vel.Z * unit, fall: fall * unit * t.beat, hasHeight: t.hasHeight}
}

// choice returns the network's kth curve for a moment.
func (t *task) choice(out []float32, k, moment int) curve {
	vel, fall := t.readout.Motion(out, k, t.data.frames[moment].Vel)
	return t.curve(&t.shapes[k], vel, fall)
}
