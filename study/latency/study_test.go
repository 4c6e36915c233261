package latency_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/baseline"
	"github.com/mlreckon/mlreckon/study/latency"
	"github.com/mlreckon/mlreckon/trace"
)

func run(t *testing.T, seed uint64, others ...*predictor.Model) []latency.Scenario {
	t.Helper()
	result, err := latency.Run(t.Context(), seed, others...)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Scenarios) != 5 {
		t.Fatalf("got %d scenarios, want 5", len(result.Scenarios))
	}
	return result.Scenarios
}

// The paper gives all that is needed to repeat these two paths.
func TestDeadReckoningMatchesThePaperOnCircleAndSpiral(t *testing.T) {
	const tolerance = 0.1
	for _, s := range run(t, 1)[1:3] {
		dr := s.Predictors[0]
		if got := dr.Points[0].MeanError; !(math.Abs(got/dr.PaperError-1) < tolerance) || dr.Messages != 8 {
			t.Errorf("%s: %d messages gave %.3f m, and the paper's 8 gave %.3f m", s.Name, dr.Messages, got, dr.PaperError)
		}
	}
}

func TestMAADRBeatsDeadReckoningEverywhere(t *testing.T) {
	for seed := range uint64(10) {
		for _, s := range run(t, seed) {
			dr, maadr := s.Predictors[0], s.Predictors[1]
			for i, p := range maadr.Points {
				if p.MeanError >= dr.Points[i].MeanError || p.MannWhitney.P >= latency.Alpha {
					t.Errorf("seed %d, %s at %d ms: %.3f m against %.3f m, p = %.3f",
						seed, s.Name, p.LatencyMS, p.MeanError, dr.Points[i].MeanError, p.MannWhitney.P)
				}
			}
		}
	}
}

func TestTheLeadOnTheCircleGrowsWithLatency(t *testing.T) {
	points := run(t, 1)[1].Predictors[1].Points
	first, last := points[0], points[len(points)-1]
	if first.Group == "" || strings.ContainsAny(first.Group, last.Group) {
		t.Errorf("0 ms is in group %q and 300 ms in %q", first.Group, last.Group)
	}
	if first.Frames != 200 || last.Frames != 185 {
		t.Errorf("got %d and %d frames, want all 200 and those after 300 ms", first.Frames, last.Frames)
	}
}

// A receiver whose clock lagged by the latency would be a metre off.
func TestClocksAgreeFromTheStart(t *testing.T) {
	for _, p := range run(t, 1)[0].Predictors[0].Points {
		if p.MaxError > 0.6 {
			t.Errorf("on the line at %d ms, dead reckoning is up to %.2f m off", p.LatencyMS, p.MaxError)
		}
	}
}

func TestATrainedModelRunsInItsOwnUnit(t *testing.T) {
	// Dead reckoning by another name, trained in millimetres.
	game := features.Game{Tick: 0.02, Scale: trace.Scale{Speed: 4500, Threshold: 10}}
	other := &predictor.Model{Name: "other", Params: &baseline.Kinematic{}, Training: &predictor.Training{Game: game}}
	for _, s := range run(t, 1, &predictor.Model{Name: "dr"}, other) {
		if len(s.Predictors) != 3 {
			t.Fatalf("%s has %d predictors, want dr, maadr and the other", s.Name, len(s.Predictors))
		}
		for i, p := range s.Predictors[2].Points {
			if want := s.Predictors[0].Points[i].MeanError; math.Abs(p.MeanError-want) > 1e-3 {
				t.Errorf("%s at %d ms: got %v m, want %v m", s.Name, p.LatencyMS, p.MeanError, want)
			}
		}
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := latency.Run(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
