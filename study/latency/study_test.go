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

// The fifth path is random, so it is not the paper's.
func TestDeadReckoningMatchesThePaper(t *testing.T) {
	const tolerance = 0.04
	for _, s := range run(t, 1)[:4] {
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
	if first.Frames != 200 || last.Frames != 200 {
		t.Errorf("got %d and %d frames, want all 200", first.Frames, last.Frames)
	}
}

// A receiver whose clock lagged by the latency would be over a metre off.
func TestClocksAgreeFromTheStart(t *testing.T) {
	for _, p := range run(t, 1)[1].Predictors[1].Points {
		if p.MeanError > 0.15 {
			t.Errorf("on the circle at %d ms, maadr is %.2f m off", p.LatencyMS, p.MeanError)
		}
	}
}

func TestATrainedModelRunsInItsOwnUnit(t *testing.T) {
	trainedIn := func(name string, perMetre float64) *predictor.Model {
		game := features.Game{Tick: 0.02, Scale: trace.Scale{Speed: 4.5 * perMetre, Threshold: 0.01 * perMetre}}
		return &predictor.Model{Name: name, Params: &baseline.Kinematic{}, Training: &predictor.Training{Game: game}}
	}
	for _, s := range run(t, 1, &predictor.Model{Name: "dr"}, trainedIn("metres", 1), trainedIn("millimetres", 1000)) {
		if len(s.Predictors) != 4 {
			t.Fatalf("%s has %d predictors, want dr, maadr and the other two", s.Name, len(s.Predictors))
		}
		for i, p := range s.Predictors[3].Points {
			if want := s.Predictors[2].Points[i].MeanError; math.Abs(p.MeanError-want) > 1e-3 {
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
