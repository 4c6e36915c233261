package traffic

import (
	"cmp"
	"context"
	"math"
	"runtime"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// A dataset holds every sample of the training traces, with the row that a
// sender would give the network if an update fell due there.
type dataset struct {
	moments []moment         // track after track
	frames  []features.Frame // by moment
	rows    []float32
	even    int // values of a row that a mirror leaves alone; the rest change sign
	// The ground's values start at these, and end at even and at width.
	evenGround, oddGround int
	width                 int
	scaler                *nn.Standardiser
}

type moment struct {
	t     float64
	pos   trace.Vec
	still bool  // sent at rest, without asking the network; has no row
	first bool  // an update is forced: a spawn or a teleport
	end   int32 // the next moment that is first

	// Of its run of moments that are all still, or all not:
	last int32
	into uint16 // how many come before it
}

func (d *dataset) row(i int) []float32 { return d.rows[i*d.width:][:d.width] }

// fill writes moment i's inputs, reflected left to right if mirrored.
func (d *dataset) fill(i int, mirrored bool, x []float32) {
	copy(x, d.row(i))
	if mirrored {
		for k := d.even; k < d.width; k++ {
			x[k] = -x[k]
		}
	}
}

// hideGround makes standardised inputs those of an avatar that is off the ground.
func (d *dataset) hideGround(x []float32) {
	clear(x[d.evenGround:d.even])
	clear(x[d.oddGround:])
}

func newDataset(ctx context.Context, traces []*trace.Trace, layout *features.Motion, cfg predictor.Config) (*dataset, error) {
	even, odd := layout.Widths()
	d := &dataset{even: even, width: even + odd}
	groundless := *layout
	groundless.Ground = nil
	d.evenGround, d.oddGround = groundless.Widths()
	d.oddGround += even
	starts := make([][]int, len(traces)) // by trace and track: the first moment
	total := 0
	for k, tr := range traces {
		for _, track := range tr.Tracks {
			starts[k] = append(starts[k], total)
			total += len(track.Samples)
		}
	}
	runtime.GC() // free the last trial's dataset first, as two at once would double a run's memory
	d.moments = make([]moment, total)
	d.frames = make([]features.Frame, total)
	d.rows = make([]float32, total*d.width)

	errs := make([]error, len(traces))
	err := parallel.For(ctx, len(traces), func(k int) {
		var row features.Row
		world := cfg.Settings().World(layout.Needs())
		if tick := traces[k].Cadence().Tick; tick > 0 {
			world.Tick = tick
		}
		errs[k] = features.Replay(ctx, traces[k], world, func(a *features.Avatar, ref trace.Ref) error {
			i := starts[k][ref.Track] + int(ref.Index)
			now := a.Now()
			m := moment{t: now.T, pos: now.Pos, still: a.Still(), first: len(a.Past()) == 1}
			d.frames[i].Ahead.X = 1
			if !m.still {
				d.frames[i] = layout.Fill(a, &row)
				copy(d.row(i), row.Values())
			}
			d.moments[i] = m
			return nil
		})
	})
	d.markRuns()
	return d, cmp.Or(err, cmp.Or(errs...))
}

func (d *dataset) markRuns() {
	startsRun := func(i int) bool { return i == 0 || d.moments[i].first || d.moments[i].still != d.moments[i-1].still }
	for i := range d.moments {
		if !startsRun(i) {
			d.moments[i].into = min(d.moments[i-1].into, math.MaxUint16-1) + 1
		}
	}
	end, last := int32(len(d.moments)), int32(len(d.moments)-1)
	for i := last; i >= 0; i-- {
		d.moments[i].end, d.moments[i].last = end, last
		if d.moments[i].first {
			end = i
		}
		if startsRun(int(i)) {
			last = i - 1
		}
	}
}

const standardiseRows = 20_000

// standardise fits the scaler on the given moments and their reflections.
func (d *dataset) standardise(moments []int32) {
	d.scaler = nn.FitStandardiser(d.width, 2*len(moments), func(k int, x []float32) {
		d.fill(int(moments[k/2]), k%2 == 1, x)
	})
}
