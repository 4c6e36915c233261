package sim

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// Limits of an overlay.
const (
	MaxOverlay        = predictor.MaxAvatars
	maxOverlaySamples = 50_000_000
)

// Overlay returns one world in which the tracks of all sources play, each
// starting in whichever of n places is free first. It shows what a fuller server
// would cost. A track's id gains the number of its source, from 1.
func Overlay(sources []trace.Source, n int) trace.Source {
	name := "the overlay of " + trace.Describe(sources)
	return trace.Source{Name: name, Load: func(ctx context.Context) (*trace.Trace, error) {
		if n < 1 || n > MaxOverlay {
			return nil, fmt.Errorf("an overlay has from 1 to %d places, not %d", MaxOverlay, n)
		}
		o, err := newOverlay(ctx, name, sources, n)
		return o.world, err
	}}
}

func newOverlay(ctx context.Context, name string, sources []trace.Source, n int) (*overlay, error) {
	o := &overlay{world: &trace.Trace{Name: name}, free: make(places, n)}
	load := func(ctx context.Context, s trace.Source) (*trace.Trace, error) { return s.Load(ctx) }
	return o, parallel.Map(ctx, sources, load, o.add)
}

type overlay struct {
	world          *trace.Trace
	tick           float64
	free           places
	files, samples int
}

func (o *overlay) add(tr *trace.Trace) error {
	w := o.world
	o.files++
	o.samples += tr.Samples()
	if o.samples > maxOverlaySamples {
		return fmt.Errorf("%s: an overlay holds at most %d samples: name fewer traces", w.Name, maxOverlaySamples)
	}
	cadence := tr.Cadence()
	o.tick = cmp.Or(o.tick, cadence.Tick)
	if cadence.Regular && math.Abs(cadence.Tick/o.tick-1) > 0.05 && tr.Samples() > 100 {
		return fmt.Errorf("%s: its tick of %g s is not the %g s of the traces before it, so they cannot share a world", tr.Name, cadence.Tick, o.tick)
	}
	tick := cmp.Or(trace.ExactTick(o.tick), 1)
	w.HasZ = w.HasZ || tr.HasZ
	w.HasFacing = w.HasFacing || tr.HasFacing
	w.Synthetic = w.Synthetic || tr.Synthetic
	if len(tr.Tracks) > 0 {
		w.Columns = tr.Columns
	}
	for _, track := range tr.Tracks {
		// Times are counted in ticks, so that steady traces keep in step.
		samples := slices.Clone(track.Samples)
		at := o.free[0]
		for i := range samples {
			if i > 0 {
				ticks := (track.Samples[i].T - track.Samples[i-1].T) / tick
				if cadence.Regular {
					ticks = max(math.Round(ticks), 1)
				}
				at += max(ticks, 1e-4)
			}
			samples[i].T = at * tick
		}
		track.ID = fmt.Sprint(o.files, "/", track.ID)
		track.Samples = samples
		w.Tracks = append(w.Tracks, track)
		o.free[0] = math.Ceil(at) + 1
		heap.Fix(&o.free, 0)
	}
	return nil
}

// places is a heap of the ticks at which each place is next free.
type places []float64

func (p places) Len() int           { return len(p) }
func (p places) Less(i, j int) bool { return p[i] < p[j] }
func (p places) Swap(i, j int)      { p[i], p[j] = p[j], p[i] }
func (*places) Push(any)            { panic("the number of places is fixed") }
func (*places) Pop() any            { panic("the number of places is fixed") }
