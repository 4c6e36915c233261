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
	rate  = 2                      // updates a second
	blend = 200 * time.Millisecond // the paper omits it; this gives its errors for dead reckoning

	precision     = 0.01 // metres: the sender's threshold, which at a fixed rate only quantises
	scenarioSpeed = 4.5  // metres a second, on average
	warmUp        = 2    // seconds
)

// A run is what one receiver showed of a scenario.
type run struct {
	errors   []float64 // metres, at each frame from the first update's arrival
	messages int
}

func replay(ctx context.Context, scenario *trace.Trace, m *predictor.Model, latency time.Duration) (run, error) {
	// A trained model knows its own game's unit. So it gets the scenario scaled
	// to that game's speed, and the threshold that it was trained for.
	perMetre, threshold := 1.0, precision
	if m.Training != nil && m.Training.Speed > 0 {
		perMetre, threshold = m.Training.Speed/scenarioSpeed, m.Training.Threshold
	}
	var r run
	_, err := sim.NewReplay(withWarmUp(scenario, perMetre)).Run(ctx, sim.Options{
		Config:  predictor.Config{Model: m, Threshold: threshold, Planar: true, Rate: rate},
		Network: sim.Network{Link: link.Config{Latency: latency}, Smoothing: blend},
		Visit: func(s sim.Shown) {
			if s.Ref.Track == subject && s.Sent {
				r.messages++
			}
			if s.Ref.Track == subject && s.Seen {
				r.errors = append(r.errors, s.Error/perMetre)
			}
		},
	})
	return r, err
}

// subject is the index of the scenario's track in the result of withWarmUp.
const subject = 1

// withWarmUp returns a scenario in another unit, after a bystander's stay. The
// paper's clocks agree from the start, and a receiver needs a round trip of
// packets to set its own.
func withWarmUp(scenario *trace.Trace, perMetre float64) *trace.Trace {
	bystander := trace.Track{ID: "bystander"}
	for f := -warmUp / data.ScenarioFrame; f < 0; f++ {
		bystander.Samples = append(bystander.Samples, trace.Sample{T: f * data.ScenarioFrame})
	}
	original := scenario.Tracks[0]
	scaled := trace.Track{ID: original.ID}
	for i, s := range original.Samples {
		s.Pos = s.Pos.Scale(perMetre)
		scaled.Samples, scaled.Vel = append(scaled.Samples, s), append(scaled.Vel, original.Vel[i].Scale(perMetre))
	}
	tr := *scenario
	tr.Tracks = []trace.Track{bystander, subject: scaled}
	return &tr
}
