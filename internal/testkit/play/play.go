// Package play makes small synthetic traces for tests.
package play

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/mlreckon/mlreckon/trace"
)

// Tick and Speed are those of [Random], in seconds and units a second.
const (
	Tick  = 0.1
	Speed = 5
)

// Random returns avatars that join at random, run, turn, climb, rest and now
// and then teleport, in a square about 60 units wide.
func Random(seed uint64, avatars, ticks int) *trace.Trace {
	rng := rand.New(rand.NewPCG(seed, 0))
	tr := &trace.Trace{Name: "synthetic-" + strconv.FormatUint(seed, 10), HasZ: true, HasFacing: true, Synthetic: true}
	place := func() trace.Vec { return trace.Vec{X: 60 * rng.Float64(), Y: 60 * rng.Float64()} }
	first := 0
	for id := range avatars {
		track := trace.Track{ID: strconv.Itoa(id)}
		pos, heading := place(), 2*math.Pi*rng.Float64()
		var speed, turn, climb float64
		for tick, last := first, ticks-rng.IntN(ticks/4); tick < last; tick++ {
			switch event := rng.IntN(1000); {
			case event < 2:
				pos = place().Add(trace.Vec{X: 100 * float64(rng.IntN(2))})
			case event < 20:
				speed, turn, climb = 0, 0, 0
			case event < 70:
				speed, turn, climb = Speed, 1.5*float64(rng.IntN(3)-1), rng.NormFloat64()
			}
			heading = trace.Wrap(heading + turn*Tick)
			pos = pos.Add(trace.Toward(heading).Scale(speed * Tick)).Add(trace.Vec{Z: climb * Tick})
			track.Samples = append(track.Samples, trace.Sample{T: float64(tick) / (1 / Tick), Pos: pos, Facing: heading})
		}
		tr.Tracks = append(tr.Tracks, track)
		first += rng.IntN(1 + ticks/2/avatars)
	}
	return tr
}

// Path returns a trace of one avatar, at the given pose on each tick.
func Path(ticks int, pose func(t float64) (pos trace.Vec, facing float64)) *trace.Trace {
	track := trace.Track{ID: "1"}
	for tick := range ticks {
		s := trace.Sample{T: float64(tick) / (1 / Tick)}
		s.Pos, s.Facing = pose(s.T)
		track.Samples = append(track.Samples, s)
	}
	return &trace.Trace{Name: "synthetic-path", Tracks: []trace.Track{track}, HasZ: true, HasFacing: true, Synthetic: true}
}
