package page

import (
	"cmp"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	clipSamples = 4_000
	clipAvatars = 24
	// clipTravel is the widest view, in seconds of travel. In a wider one, errors are too small to see.
	clipTravel = 16
)

// A shot is a time and a place.
type shot struct {
	from, to float64
	area     square
}

func (s shot) holds(at trace.Sample) bool {
	return at.T >= s.from && at.T < s.to && s.area.holds(at.Pos)
}

// liveliest returns the shot with the most movement. No predictor has a say in it.
func liveliest(tr *trace.Trace, t *predictor.Training) shot {
	seconds := max(min(30, 600*t.Tick), 30*t.Tick)
	side := clipTravel * t.Speed
	first, _ := tr.Span()
	type crowd struct {
		steps int
		sum   trace.Vec
	}
	crowds := make(map[[3]float64]crowd)
	best := crowd{sum: tr.Tracks[0].Samples[0].Pos}
	from := tr.Tracks[0].Samples[0].T
	for _, s := range moving(tr, t) {
		cell := [3]float64{math.Floor((s.T - first) / seconds), math.Floor(s.Pos.X / side), math.Floor(s.Pos.Y / side)}
		c := crowd{crowds[cell].steps + 1, crowds[cell].sum.Add(s.Pos)}
		crowds[cell] = c
		if c.steps > best.steps {
			best = c
			from = min(first+cell[0]*seconds, s.T)
		}
	}
	centre := best.sum.Scale(1 / float64(max(best.steps, 1)))
	return shot{from, from + seconds, squareAround(centre.X, centre.Y, side)}
}

// An actor is one track's samples during a shot.
type actor struct {
	track   int // its index, which is its id on the wire
	samples []trace.Sample
}

// cast returns the tracks that move most in a shot.
func cast(tr *trace.Trace, s shot, t *predictor.Training) []actor {
	steps := make([]int, len(tr.Tracks))
	for k, at := range moving(tr, t) {
		if s.holds(at) {
			steps[k]++
		}
	}
	var actors []actor
	for k, track := range tr.Tracks {
		samples := track.Samples[trace.Search(track.Samples, s.from):trace.Search(track.Samples, s.to)]
		if slices.ContainsFunc(samples, s.holds) {
			actors = append(actors, actor{k, samples[:min(len(samples), clipSamples)]})
		}
	}
	slices.SortStableFunc(actors, func(a, b actor) int { return cmp.Compare(steps[b.track], steps[a.track]) })
	total := 0
	for n, a := range actors {
		total += len(a.samples)
		if total > clipSamples || n == clipAvatars {
			return actors[:n]
		}
	}
	return actors
}
