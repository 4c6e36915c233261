package baseline_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

const maadrTick = 20 * time.Millisecond

func maadrConfig(t *testing.T) predictor.Config {
	t.Helper()
	m, err := predictor.Baseline("maadr")
	if err != nil {
		t.Fatal(err)
	}
	return predictor.Config{Model: m, Threshold: 0.05, Tick: maadrTick}
}

func TestMAADRFindsThePatternFromPositions(t *testing.T) {
	const frames, tolerance = 50, 0.02
	for name, truth := range map[string]predictor.Motion{
		"uniform":     {Vel: trace.Vec{X: 3, Y: 4}},
		"speeding up": {Vel: trace.Vec{X: 4}, Thrust: 1},
		"circling":    {Vel: trace.Vec{X: 4}, Turn: 4},
		"tightening":  {Vel: trace.Vec{X: 4}, Turn: 1, Twist: 0.5},
		"falling":     {Vel: trace.Vec{X: 4}, Accel: trace.Vec{Z: -10}},
	} {
		advisor, err := predictor.NewAdvisor(maadrConfig(t))
		if err != nil {
			t.Fatal(err)
		}
		var pos trace.Vec
		for f := range time.Duration(frames + 1) {
			pos = truth.Offset((f * maadrTick).Seconds())
			if err := advisor.Tick(f*maadrTick, []predictor.Observation{{ID: 1, Pos: pos}}); err != nil {
				t.Fatal(err)
			}
		}
		got, _ := advisor.Motion(1)
		if miss := pos.Add(got.Offset(0.5)).Sub(truth.Offset(1.5)).Norm(); !(miss < tolerance) {
			t.Errorf("%s: %+v is %.3f off after half a second", name, got, miss)
		}
	}
}

func TestMAADRSendsOnceForEachChangeOfPattern(t *testing.T) {
	// The avatar runs, turns a corner at frame 20, stops at 40 and starts again at 60.
	velocity := func(frame int) trace.Vec {
		return [...]trace.Vec{{X: 4}, trace.Toward(math.Pi / 3).Scale(4), {}, {Y: -4}}[frame/20]
	}
	cfg := maadrConfig(t)
	cfg.Rate = 0.5 // so that the timer stays out of it
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		t.Fatal(err)
	}
	var pos trace.Vec
	var sent []int
	for f := range 80 {
		if err := sender.Tick(time.Duration(f)*maadrTick, []predictor.Observation{{ID: 1, Pos: pos, Vel: velocity(f), HasVel: true}}); err != nil {
			t.Fatal(err)
		}
		if len(sender.Updated()) > 0 {
			sent = append(sent, f)
		}
		pos = pos.Add(velocity(f).Scale(maadrTick.Seconds()))
	}
	if want := []int{0, 21, 41, 61}; !slices.Equal(sent, want) {
		t.Errorf("sent at frames %v, want %v", sent, want)
	}
}
