package latency

import (
	"context"
	"time"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	rate = 2 // updates a second

	// The paper gives neither of these. They are fitted to its errors for dead reckoning.
	blend       = 160 * time.Millisecond
	firstUpdate = 0.44 // seconds from setting off to the timer's next update

	precision     = 0.01 // metres: the sender's threshold, which at a fixed rate only quantises
	scenarioSpeed = 4.5  // metres a second, on average
)

// A run is what one receiver showed of a scenario.
type run struct {
	errors   []float64 // metres, at each frame of the path
	messages int
}

func replay(ctx context.Context, scenario *trace.Trace, m *predictor.Model, latency time.Duration) (run, error) {
	// A trained model works in its own game's unit. So it gets the scenario scaled
	// to that game's speed, and the threshold that it was trained for.
	perMetre := 1.0
	threshold := precision
	if m.Training != nil && m.Training.Speed > 0 {
		perMetre = m.Training.Speed / scenarioSpeed
		threshold = m.Training.Threshold
	}
	var r run
	_, err := sim.NewReplay(fromRest(scenario, perMetre)).Run(ctx, sim.Options{
		Config:  predictor.Config{Model: m, Threshold: threshold, Planar: true, Rate: rate},
		Network: sim.Network{Link: link.Config{Latency: latency}, Smoothing: blend},
		Visit: func(s sim.Shown) {
			if s.Ref.Index < restFrames {
				return
			}
			r.errors = append(r.errors, s.Error/perMetre)
			if s.Sent {
				r.messages++
			}
		},
	})
	return r, err
}

// restFrames is how long the avatar stands before it sets off. That also gives
// the receiver time to set its clock, as the paper's clocks agree from the start.
const restFrames = (2.5 - firstUpdate) / data.ScenarioFrame

// fromRest returns a scenario in another unit, after a rest at its start.
func fromRest(scenario *trace.Trace, perMetre float64) *trace.Trace {
	original := scenario.Tracks[0]
	track := trace.Track{ID: original.ID, Vel: make([]trace.Vec, restFrames)}
	for f := -restFrames; f < 0; f++ {
		track.Samples = append(track.Samples, trace.Sample{T: f * data.ScenarioFrame})
	}
	for i, s := range original.Samples {
		s.Pos = s.Pos.Scale(perMetre)
		track.Samples = append(track.Samples, s)
		track.Vel = append(track.Vel, original.Vel[i].Scale(perMetre))
	}
	tr := *scenario
	tr.Tracks = []trace.Track{track}
	return &tr
}
