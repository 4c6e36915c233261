package live

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	// tick is the time in which one of the city's seconds is played.
	tick = 100 * time.Millisecond
	// loopTicks is the length of the replay. Later hours are laid over the first, to fill the streets.
	loopTicks = 3600
	// maxStep is more yards than an avatar can ride in one of the city's seconds.
	maxStep = 15
)

func config() predictor.Config {
	return predictor.Config{Tick: tick, Planar: true, Classes: []predictor.Class{{Fields: []predictor.Field{
		{Name: "pos", Kind: predictor.Vector, Step: 0.5},
		{Name: "facing", Kind: predictor.Angle, Step: 360.0 / 64},
	}}}}
}

// A city is the synthetic city as an endless replay. It is read-only.
type city struct {
	samples  [loopTicks][]citySample
	removals [loopTicks][]uint64
}

type citySample struct {
	id     uint64
	pos    trace.Vec
	facing float64
}

func newCity() *city {
	c := new(city)
	day := data.City(data.CitySeed)
	start, _ := day.Span()
	for id, track := range day.Tracks {
		first := int(math.Round(track.Samples[0].T - start))
		samples := continuous(track.Samples)
		for i, sample := range samples {
			at := (first + i) % loopTicks
			c.samples[at] = append(c.samples[at], citySample{uint64(id), sample.Pos, sample.Facing})
		}
		end := (first + len(samples)) % loopTicks
		c.removals[end] = append(c.removals[end], uint64(id))
	}
	return c
}

// continuous returns a sample for every second of a track, up to its first teleport.
// The city's gaps and teleports are there to test training. On the page they would look like faults of the network.
func continuous(samples []trace.Sample) []trace.Sample {
	filled := []trace.Sample{samples[0]}
	for i, to := range samples[1:] {
		from := samples[i]
		seconds := math.Round(to.T - from.T)
		step := to.Pos.Sub(from.Pos).Scale(1 / seconds)
		if math.Hypot(step.X, step.Y) > maxStep {
			break
		}
		turn := trace.Wrap(to.Facing-from.Facing) / seconds
		for s := 1.0; s < seconds; s++ {
			filled = append(filled, trace.Sample{T: from.T + s, Pos: from.Pos.Add(step.Scale(s)), Facing: from.Facing + turn*s})
		}
		filled = append(filled, to)
	}
	return filled
}

// at appends the avatars of a tick, and returns them with the ids of those who have just left.
func (c *city) at(observations []predictor.Observation, ticks int) ([]predictor.Observation, []uint64) {
	for _, sample := range c.samples[ticks%loopTicks] {
		observations = append(observations, predictor.Observation{ID: sample.id, Pos: sample.pos, Facing: sample.facing})
	}
	return observations, c.removals[ticks%loopTicks]
}
