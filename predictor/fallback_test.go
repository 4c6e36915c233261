package predictor_test

import (
	"testing"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// scaled returns synthetic play in another unit.
func scaled(avatars int, scale float64) *trace.Trace {
	tr := play.Random(3, avatars, 24_000/avatars+600)
	for _, track := range tr.Tracks {
		for i := range track.Samples {
			track.Samples[i].Pos = track.Samples[i].Pos.Scale(scale)
		}
	}
	return tr
}

func replayInBound(t *testing.T, cfg predictor.Config, tr *trace.Trace) *sim.Summary {
	t.Helper()
	s, err := sim.NewReplay(tr).Run(t.Context(), sim.Options{Config: cfg})
	if err != nil {
		t.Fatal(err)
	}
	if cfg.Rate == 0 && s.Over > 0 {
		t.Errorf("%d samples were past the threshold", s.Over)
	}
	return s
}

// unguarded returns the same predictor as a user's own.
func unguarded(m *predictor.Model) *predictor.Model {
	return predictor.Custom(m.Name, m.Params.(motion.Params).Start)
}

func TestAModelInAnotherUnitCostsLittleMoreThanDeadReckoning(t *testing.T) {
	for _, name := range []string{"lead", "path"} {
		m, worst := storedModel(name), 0.0
		for _, avatars := range []int{8, 150} { // with a shadow each, and with too few
			for _, scale := range []float64{0.03, 0.2, 10} {
				cfg := plain()
				dr := float64(replayInBound(t, cfg, scaled(avatars, scale)).Messages)
				cfg.Model = m
				if ratio := float64(replayInBound(t, cfg, scaled(avatars, scale)).Messages) / dr; ratio > 1.1 {
					t.Errorf("%s sends %.2f times dr's messages for %d avatars at scale %g", name, ratio, avatars, scale)
				}
				cfg.Model = unguarded(m)
				worst = max(worst, float64(replayInBound(t, cfg, scaled(avatars, scale)).Messages)/dr)
			}
		}
		if worst < 1.3 {
			t.Errorf("with no fallback %s sends at most %.2f times dr's messages, so this shows nothing", name, worst)
		}
	}
}

func TestOnlyAModelTrainedForMessagesFallsBack(t *testing.T) {
	lead := storedModel("lead")
	forLatency := *lead.Training
	forLatency.Latency = 0.1
	for name, tt := range map[string]struct {
		model       *predictor.Model
		rate, scale float64
		want        bool
	}{
		"in another unit":     {lead, 0, 0.03, true},
		"in its own":          {lead, 0, 1, false},
		"at a rate":           {lead, 2, 0.03, false},
		"trained for latency": {&predictor.Model{Name: "lead", Training: &forLatency, Params: lead.Params}, 0, 0.03, false},
		"a user's":            {unguarded(lead), 0, 0.03, false},
		"a tuned baseline":    {storedModel("maadr"), 0, 0.03, false},
	} {
		cfg := plain()
		cfg.Model, cfg.Rate = tt.model, tt.rate
		if s := replayInBound(t, cfg, scaled(8, tt.scale)); s.Fallbacks > 0 != tt.want {
			t.Errorf("%s: dr made %d of %d updates", name, s.Fallbacks, s.Updates)
		}
	}
}

func TestAModelReturnsWhenItDoesBetterAgain(t *testing.T) {
	cfg := plain()
	cfg.Model = storedModel("path")
	tr := scaled(8, 0.03)
	slow := replayInBound(t, cfg, tr)
	_, end := tr.Span()
	for _, track := range scaled(8, 1).Tracks {
		for i := range track.Samples {
			track.Samples[i].T += end
		}
		tr.Tracks = append(tr.Tracks, track)
	}
	both := replayInBound(t, cfg, tr)
	first, then := float64(slow.Fallbacks)/float64(slow.Updates), float64(both.Fallbacks-slow.Fallbacks)/float64(both.Updates-slow.Updates)
	if first < 0.8 || then > 0.2 {
		t.Errorf("dr made %.2f of the updates of slow avatars, and then %.2f at the usual speed", first, then)
	}
}
