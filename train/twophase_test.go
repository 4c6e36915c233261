package train_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor/twophase"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// weaving turns sharply one way or the other, so an update lives about a third of a second.
func weaving() *trace.Trace {
	rng := rand.New(rand.NewPCG(1, 1))
	var pos trace.Vec
	heading, turn := 0.0, 0.3
	return play.Path(10_000, func(float64) (trace.Vec, float64) {
		if rng.IntN(8) == 0 {
			turn = -turn
		}
		heading = trace.Wrap(heading + turn)
		pos = pos.Add(trace.Toward(heading).Scale(play.Speed * play.Tick))
		return pos, heading
	})
}

func TestTwoPhaseSavesMessages(t *testing.T) {
	for name, tt := range map[string]struct {
		opts  train.Options
		steps []float64
		most  float64
	}{
		"chosen step":         {train.Options{}, []float64{0.1, 0.3}, 0.9},
		"given step":          {train.Options{Step: time.Second}, []float64{1}, 0.95},
		"the paper's columns": {train.Options{Step: time.Second, Features: features.Paper}, []float64{1}, 1.005},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tt.opts.Models = []string{"reptree"}
			outcome := run(t, weaving(), tt.opts)
			view := outcome.Models[0].Params.(*twophase.Model).View
			if !slices.Contains(tt.steps, view.Step) || view.Inputs != tt.opts.Features {
				t.Errorf("got a step of %g s and the features %q", view.Step, view.Inputs)
			}
			if got := outcome.Result("reptree").OverDR.Messages.Value; got > tt.most {
				t.Errorf("it sends %.3f of dr's messages, want at most %g", got, tt.most)
			}
		})
	}
}

func TestColumnsThatTellTheStreetAreChosenWhereTheyHelp(t *testing.T) {
	t.Parallel()
	// Laps of a square, at a speed that changes with each side. Only the position says where the corner is.
	rng := rand.New(rand.NewPCG(1, 1))
	var pos trace.Vec
	heading, speed := 0.0, 1.0
	tr := play.Path(12000, func(float64) (trace.Vec, float64) {
		if ahead := trace.Toward(heading); pos.X*ahead.X+pos.Y*ahead.Y > 2 {
			heading, speed = heading+math.Pi/2, 0.2+0.6*rng.Float64()
		}
		pos = pos.Add(trace.Toward(heading).Scale(speed))
		return pos, math.NaN()
	})
	outcome := run(t, tr, train.Options{Models: []string{"reptree"}, Step: 100 * time.Millisecond})
	if got := outcome.Models[0].Params.(*twophase.Model).View.Inputs; got != features.All {
		t.Errorf("the features are %q", got)
	}
}

func TestEveryLearnerBeatsTheFacingOnTheCity(t *testing.T) {
	t.Parallel()
	city := data.City(data.CitySeed)
	outcome, err := train.Run(t.Context(), []trace.Source{trace.Loaded(city)}, train.Options{
		Models: []string{"reptree", "bagging", "mlp", "lwl"}, Window: trace.Hour(0), NPCs: data.CityNPCs(), Seed: 1,
	})
	if err != nil {
		t.Fatal(err)
	}
	later := trace.Loaded(city.Cut(trace.Window{From: 8 * 3600, To: 12 * 3600}))
	result, err := eval.TwoPhase(t.Context(), []trace.Source{later}, outcome.Models, 1)
	if err != nil || len(result.Models) != 4 {
		t.Fatalf("got %d models and error %v", len(result.Models), err)
	}
	for _, score := range result.Models {
		if facing := result.Baselines[1].FinalHitRate; score.FinalHitRate <= facing {
			t.Errorf("%s hits %.3f, and facing %.3f", score.Model, score.FinalHitRate, facing)
		}
	}
}
