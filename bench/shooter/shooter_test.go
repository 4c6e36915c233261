package shooter_test

import (
	"math"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/bench/shooter"
	"github.com/mlreckon/mlreckon/trace"
)

func TestAMatchHasItsCastAndTheRecordedMovement(t *testing.T) {
	const players, ticks, tolerance = 5, 3600, 1e-6
	vel := trace.Vec{X: 300, Y: -40}
	var recorded trace.Track // just under a minute at 30 Hz
	for i := range 1800 {
		seconds := float64(i) / 30
		recorded.Samples = append(recorded.Samples, trace.Sample{T: 7 + seconds, Pos: vel.Scale(seconds)})
	}
	match, err := shooter.New([]trace.Track{recorded}, shooter.Options{Players: players, Length: time.Minute})
	if err != nil {
		t.Fatal(err)
	}

	tracks, samples := map[string]int{}, map[string]int{}
	for _, track := range match.Tracks {
		tracks[track.Class]++
		samples[track.Class] += len(track.Samples)
		if track.Class != "player" {
			continue
		}
		for age, s := range track.Samples {
			if s.Pos.Sub(vel.Scale(float64(age)/60)).Norm() > tolerance || track.Vel[age].Sub(vel).Norm() > tolerance {
				t.Fatalf("at age %d a player is at %v, with velocity %v", age, s.Pos, track.Vel[age])
			}
		}
	}
	if samples["player"] != players*ticks || samples["door"] != 8*ticks || samples["pickup"] != 30*ticks {
		t.Errorf("the samples are %v", samples)
	}
	if perSecond := float64(tracks["projectile"]) / (players * 60); math.Abs(perSecond-1.5) > 0.2 || tracks["impact"] < tracks["projectile"]*9/10 {
		t.Errorf("the tracks are %v", tracks)
	}
	if !match.Synthetic || math.Abs(match.Repeated-0.8) > 0.01 {
		t.Errorf("synthetic is %t, and %g of the movement is repeated", match.Synthetic, match.Repeated)
	}
}
