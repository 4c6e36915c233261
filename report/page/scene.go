package page

import (
	"context"
	"iter"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report/chart"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const sceneSamples = 150_000

// A scene is one held-out trace seen from above. Traces share no world, so a picture shows only one.
type scene struct {
	world *trace.Trace
	maps  []updateMap
	clip  *clip
}

// An updateMap is where one predictor sends its updates.
type updateMap struct {
	predictor string
	updates   int
	cells     *chart.Map
}

// recordScene maps the updates of some predictors, and records a clip of
// every predictor, in the held-out trace with the most movement.
func recordScene(ctx context.Context, o *train.Outcome, mapped []*predictor.Model) (scene, error) {
	var s scene
	most := -1
	for _, tr := range o.HeldOut {
		steps := 0
		for range moving(tr, o.Training) {
			steps++
		}
		if steps > most {
			s.world = tr
			most = steps
		}
	}
	s.world = excerpt(s.world, sceneSamples)

	plan := withoutFrames(o.Plan())
	replay := sim.NewReplay(s.world)
	bounds := boundsOf(samplesOf(s.world), o.Training.Speed)
	for _, model := range mapped {
		m := updateMap{predictor: model.Name, cells: &chart.Map{X: bounds.x, Y: bounds.y, Side: bounds.side}}
		opts := optionsFor(plan, model)
		opts.Visit = func(shown sim.Shown) {
			pos := sampleAt(s.world, shown.Ref).Pos
			m.cells.Visit(pos.X, pos.Y, shown.Sent)
			if shown.Sent {
				m.updates++
			}
		}
		if _, err := replay.Run(ctx, opts); err != nil {
			return scene{}, err
		}
		s.maps = append(s.maps, m)
	}
	var err error
	s.clip, err = recordClip(ctx, plan, s.world, o.Training)
	return s, err
}

func optionsFor(plan *sim.Plan, m *predictor.Model) sim.Options {
	return plan.Options(m, plan.Thresholds[0], plan.Latencies[0])
}

func samplesOf(tr *trace.Trace) (samples []trace.Sample) {
	for _, track := range tr.Tracks {
		samples = append(samples, track.Samples...)
	}
	return samples
}

func sampleAt(tr *trace.Trace, ref trace.Ref) trace.Sample {
	return tr.Tracks[ref.Track].Samples[ref.Index]
}

// moving yields each sample, with its track, that was reached at a fair share of the usual speed.
func moving(tr *trace.Trace, t *predictor.Training) iter.Seq2[int, trace.Sample] {
	return func(yield func(int, trace.Sample) bool) {
		for k, track := range tr.Tracks {
			for i, s := range track.Samples[1:] {
				if speed := speedBetween(track.Samples[i], s); speed > t.Speed/4 && speed < t.TeleportSpeed && !yield(k, s) {
					return
				}
			}
		}
	}
}

func speedBetween(a, b trace.Sample) float64 { return b.Pos.Sub(a.Pos).Flat().Norm() / (b.T - a.T) }

// A square is a part of the ground, from its lower left corner.
type square struct{ x, y, side float64 }

func squareAround(x, y, side float64) square { return square{x - side/2, y - side/2, side} }

func (q square) holds(p trace.Vec) bool {
	return p.X >= q.x && p.X <= q.x+q.side && p.Y >= q.y && p.Y <= q.y+q.side
}

// boundsOf returns a square at least so wide, round all but the strays among some samples.
func boundsOf(samples []trace.Sample, least float64) square {
	var xs, ys []float64
	for _, s := range samples {
		xs = append(xs, s.Pos.X)
		ys = append(ys, s.Pos.Y)
	}
	slices.Sort(xs)
	slices.Sort(ys)
	low := len(xs) / 200
	high := len(xs) - 1 - low
	return squareAround((xs[low]+xs[high])/2, (ys[low]+ys[high])/2, 1.12*max(xs[high]-xs[low], ys[high]-ys[low], least))
}
