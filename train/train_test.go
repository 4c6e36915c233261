package train_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

func run(t *testing.T, tr *trace.Trace, opts train.Options) *train.Outcome {
	t.Helper()
	opts.Holdout, opts.Config.Threshold = 0.2, 0.5
	outcome, err := train.Run(t.Context(), []trace.Source{trace.Loaded(tr)}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// patrol runs for a second and rests for two, turning as it rests: a habit that
// no simple rule knows.
func patrol() *trace.Trace {
	var pos trace.Vec
	return play.Path(6000, func(t float64) (trace.Vec, float64) {
		leg, into := math.Modf((t + 0.01) / 3)
		heading := trace.Wrap(2.4 * leg)
		if into < 1.0/3 {
			pos = pos.Add(trace.Toward(heading).Scale(play.Speed * play.Tick))
		}
		return pos, heading
	})
}

func TestPathLearnsWhereAnAvatarStops(t *testing.T) {
	t.Parallel()
	outcome := run(t, patrol(), train.Options{Models: []string{"path"}})
	if best := outcome.Result(outcome.BestUpdates); best.Predictor != "path" || best.OverDR.Messages.Value > 0.6 || best.MaxError > 0.5 {
		t.Errorf("want path to send one update a leg where dr sends two, got %+v", best)
	}
}

func TestLearningBeatsDeadReckoningAtWhatItIsTrainedFor(t *testing.T) {
	for name, opts := range map[string]train.Options{
		"messages":   {},
		"look-ahead": {Config: predictor.Config{Lookahead: 190 * time.Millisecond}},
		"latency":    {Latency: 200 * time.Millisecond},
		"fixed rate": {Config: predictor.Config{Rate: 2}, Latency: 100 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			opts.Models = []string{"lead"}
			opts.Scenario.Link.Latency = opts.Latency
			outcome := run(t, play.Random(1, 10, 800), opts)
			lead, dr := outcome.Result("lead"), outcome.Result("dr")
			ratio := lead.OverDR.Messages.Value
			if opts.Latency > 0 {
				ratio = lead.MeanError / dr.MeanError
			}
			if ratio > 0.92 {
				t.Errorf("lead has %.3f of dr's", ratio)
			}
			if opts.Config.Lookahead > 0 && outcome.Training.Lookahead != 0.2 {
				t.Errorf("the look-ahead is %g s, not two whole ticks", outcome.Training.Lookahead)
			}
		})
	}
}

func TestABaselineIsRecommendedWhereThereIsNothingToLearn(t *testing.T) {
	t.Parallel()
	// Straight runs, of a length and in a direction that nothing predicts.
	rng := rand.New(rand.NewPCG(1, 1))
	var pos, step trace.Vec
	tr := play.Path(8000, func(t float64) (trace.Vec, float64) {
		if t == 0 || rng.IntN(30) == 0 {
			step = trace.Toward(2 * math.Pi * rng.Float64()).Scale(2)
		}
		pos = pos.Add(step)
		return pos, 0
	})
	if got := run(t, tr, train.Options{Models: []string{"lead"}}).BestUpdates; !slices.Contains(predictor.Baselines(), got) {
		t.Errorf("%s is recommended", got)
	}
}

func TestTuningFindsTheTurn(t *testing.T) {
	t.Parallel()
	outcome := run(t, play.Random(2, 10, 600), train.Options{Models: []string{"reptree"}})
	if tuned := outcome.Result("kinematic"); tuned.Untuned || tuned.OverDR.Messages.Value > 0.75 {
		t.Errorf("on steady curves, got %+v", tuned)
	}
}

func TestIrregularAndMixedTicksTrain(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 1))
	retimed := func(seed uint64, step func() float64) trace.Source {
		tr := play.Random(seed, 4, 300)
		for _, track := range tr.Tracks {
			for i := 1; i < len(track.Samples); i++ {
				track.Samples[i].T = track.Samples[i-1].T + step()
			}
		}
		return trace.Loaded(tr)
	}
	outcome, err := train.Run(t.Context(), []trace.Source{
		retimed(1, func() float64 { return 0.05 }), retimed(2, func() float64 { return 0.05 }),
		retimed(3, func() float64 { return 0.2 }), retimed(4, func() float64 { return 0.01 + rng.ExpFloat64()/2 }),
		retimed(5, func() float64 { return 0.05 }),
	}, train.Options{Models: []string{"reptree"}, Holdout: 0.2})
	if err != nil || outcome.Training.Tick != 0.2 {
		t.Fatalf("got %+v and error %v, want the slowest steady tick", outcome, err)
	}
}

func TestCancelling(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := train.Run(ctx, []trace.Source{trace.Loaded(patrol())}, train.Options{
		Models: []string{"path"},
		Progress: func(stage string, _ float64) {
			if stage == "fitting path" {
				cancel()
			}
		},
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}

func withHealth(t *testing.T, tr *trace.Trace) []predictor.Field {
	t.Helper()
	tr.Columns = []string{"health"}
	for i := range tr.Tracks {
		tr.Tracks[i].Values = make([]float64, len(tr.Tracks[i].Samples))
	}
	fields, err := predictor.ParseFields("pos=0.001,health=1")
	if err != nil {
		t.Fatal(err)
	}
	return fields
}

func TestWithNoIntervalATrainedModelIsStillRecommended(t *testing.T) {
	t.Parallel()
	// A crowd plays the part for choices in under half a minute.
	o := run(t, play.Random(1, 10, 3000), train.Options{Models: []string{"entropy"}, Scenario: train.Scenario{Avatars: 32}})
	if !o.Undecided || o.Recommended != "entropy" {
		t.Errorf("got %s, and undecided is %t", o.Recommended, o.Undecided)
	}
}

func TestAGameOfSnapshotsIsFittedNothingElse(t *testing.T) {
	t.Parallel()
	tr := play.Random(1, 10, 300)
	fields := withHealth(t, tr)
	for name, opts := range map[string]train.Options{
		"a further field": {Fields: fields},
		"a recording":     {Config: predictor.Config{Classes: []predictor.Class{{Fields: fields[:1]}}}},
	} {
		o := run(t, tr, opts)
		if got := train.Names(o.Models); !slices.Equal(got, []string{"entropy"}) || !o.Best().Snapshots || slices.Contains(o.Shortlist(), "dr") {
			t.Errorf("with %s, got the models %v and the shortlist %v", name, got, o.Shortlist())
		}
	}
}

func TestTheRecommendationIsTheSmallestThatDrawsSmoothly(t *testing.T) {
	t.Parallel()
	scenario := train.Scenario{Link: train.RealLink(), Avatars: 8}
	o := run(t, play.Random(1, 6, 6000), train.Options{Models: []string{"entropy", "reptree"}, Scenario: scenario})
	best, dr := o.Best(), o.Result("dr")
	if o.Undecided || !best.Snapshots || best.OverDelta.Wire.Value >= 1 || dr.WireBytes >= best.WireBytes || train.IsSmooth(dr, o.Result("delta")) {
		t.Errorf("want snapshots, though dr sends less; got %+v and %+v", best, dr)
	}
	for _, name := range []string{"delta", "chain", "online", "entropy"} {
		if r := o.Result(name); float64(r.WireBytes) < 0.95*float64(best.WireBytes) {
			t.Errorf("%s sends %d bytes, and %s %d", name, r.WireBytes, best.Predictor, best.WireBytes)
		}
	}
	if s := o.Summary; best.LatencyMS != 50 || s.JitterMS != 5 || s.Loss != 0.02 || math.Round(s.AvatarsInView) != 8 {
		t.Errorf("the summary is not of the scenario: %+v", s)
	}
}

func TestThresholdUpdatesAreRecommendedWhereTheyDrawSmoothly(t *testing.T) {
	t.Parallel()
	straight := play.Path(8000, func(t float64) (trace.Vec, float64) { return trace.Vec{X: play.Speed * t}, 0 })
	o := run(t, straight, train.Options{Models: []string{"entropy", "reptree"}, Scenario: train.Scenario{Link: train.RealLink()}})
	if o.Best().Snapshots {
		t.Errorf("got %+v", o.Best())
	}
}

func TestModelsThatNeedMorePlayAreLeftOutUnlessNamed(t *testing.T) {
	t.Parallel()
	tr := play.Path(240, func(t float64) (trace.Vec, float64) { return trace.Vec{X: 5 * min(t, 2)}, 0 })
	if got := run(t, tr, train.Options{}); len(got.Skipped) != 2 || !slices.Contains(train.Names(got.Models), "entropy") {
		t.Errorf("got the models %v, and skipped %q", train.Names(got.Models), got.Skipped)
	}
	if _, err := train.Run(t.Context(), []trace.Source{trace.Loaded(tr)}, train.Options{Models: []string{"entropy", "lead"}}); err == nil {
		t.Error("lead was named, and left out")
	}
}
