package data_test

import (
	"math"
	"testing"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/trace"
)

func TestScenariosHaveThePublishedSpeeds(t *testing.T) {
	const tolerance = 0.1
	meanSpeeds := map[string]float64{"line": 4.25, "circle": 4.5, "spiral": 4.5, "zigzag": 4.5, "random": 4.5}
	for _, s := range data.Scenarios(1) {
		track := s.Trace.Tracks[0]
		if len(track.Samples) != 200 || s.Trace.Cadence().Tick != data.ScenarioFrame || !s.Trace.Synthetic {
			t.Errorf("%s: %d samples at %+v", s.Name, len(track.Samples), s.Trace.Cadence())
		}
		var mean float64
		for _, v := range track.Vel {
			mean += v.Norm() / float64(len(track.Vel))
		}
		if math.Abs(mean-meanSpeeds[s.Name]) > tolerance {
			t.Errorf("%s: the mean speed is %v, want %v", s.Name, mean, meanSpeeds[s.Name])
		}
	}
}

func TestScenarioVelocitiesAndFacingsFitThePath(t *testing.T) {
	const tolerance = 0.3 // m/s: the velocity turns by a twentieth of a radian in half a frame
	for _, s := range data.Scenarios(2) {
		track := s.Trace.Tracks[0]
		for i, next := range track.Samples[1:] {
			now, vel := track.Samples[i], track.Vel[i]
			step := next.Pos.Sub(now.Pos).Scale(1 / data.ScenarioFrame)
			if step.Sub(vel).Norm() > tolerance || math.Abs(trace.Wrap(vel.Heading()-now.Facing)) > 1e-9 {
				t.Fatalf("%s at %v s: step %v, velocity %v, facing %v", s.Name, now.T, step, vel, now.Facing)
			}
		}
	}
}

func TestCircleIsRound(t *testing.T) {
	const radius, tolerance = 4.5 / 3.14, 1e-6
	for _, s := range data.Scenarios(1)[1].Trace.Tracks[0].Samples {
		if d := s.Pos.Sub(trace.Vec{Y: radius}).Norm(); math.Abs(d-radius) > tolerance {
			t.Fatalf("at %v s the avatar is %v from the centre, want %v", s.T, d, radius)
		}
	}
}
