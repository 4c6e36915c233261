package sim_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

const threshold = 0.5

func baselines(t *testing.T, names ...string) []*predictor.Model {
	t.Helper()
	var models []*predictor.Model
	for _, name := range names {
		m, err := predictor.Baseline(name)
		if err != nil {
			t.Fatal(err)
		}
		models = append(models, m)
	}
	return models
}

// rules returns the baselines for threshold updates.
func rules(t *testing.T) []*predictor.Model {
	t.Helper()
	return slices.DeleteFunc(baselines(t, predictor.Baselines()...), (*predictor.Model).Snapshots)
}

func replay(t *testing.T, tr *trace.Trace, opts sim.Options) *sim.Summary {
	t.Helper()
	opts.Config.Threshold = threshold
	s, err := sim.NewReplay(tr).Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// nonsense answers with numbers of every size and none.
type nonsense struct{ rng *rand.Rand }

func (n nonsense) Predict(*predictor.Avatar) predictor.Motion {
	v := func() float64 {
		values := []float64{0, math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -1e9, 5e-324, n.rng.NormFloat64(), 50 * n.rng.NormFloat64()}
		return values[n.rng.IntN(len(values))]
	}
	vec := func() predictor.Vec { return predictor.Vec{X: v(), Y: v(), Z: v()} }
	return predictor.Motion{Vel: vec(), Accel: vec(), Thrust: v(), Turn: v(), Twist: v(), Shape: update.Shape{Beat: float32(v())}}
}

// irregular gives every sample a time of its own, and drops some.
func irregular(tr *trace.Trace, rng *rand.Rand) *trace.Trace {
	for k := range tr.Tracks {
		samples := tr.Tracks[k].Samples[:0]
		for i, s := range tr.Tracks[k].Samples {
			s.T += 0.09 * rng.Float64()
			if i == 0 || rng.IntN(4) > 0 && i%150 < 90 {
				samples = append(samples, s)
			}
		}
		tr.Tracks[k].Samples = samples
	}
	return tr
}

func TestOnAPerfectLinkTheErrorNeverExceedsTheThreshold(t *testing.T) {
	for seed := range uint64(16) {
		rng := rand.New(rand.NewPCG(seed, 0))
		tr := play.Random(seed, 8, 250)
		if seed%2 == 1 {
			tr = irregular(tr, rng)
		}
		base := predictor.Config{Planar: seed&2 != 0, Lookahead: time.Duration(seed>>2&1) * 200 * time.Millisecond}
		if seed&8 != 0 {
			base.InterestRadius = 30
		}
		configs := []predictor.Config{base}
		configs[0].Predictor = nonsense{rng}
		for _, base.Model = range rules(t) {
			configs = append(configs, base)
		}
		for i, cfg := range configs {
			s := replay(t, tr, sim.Options{Config: cfg, Network: sim.Network{ClockOffset: -1000 * time.Hour}})
			if !(s.MaxError <= threshold) || s.Unseen > 0 || s.Samples == 0 || cfg.InterestRadius == 0 && int(s.Samples) != tr.Samples() {
				t.Errorf("seed %d, predictor %d: worst error %g, with %d of %d samples unseen", seed, i, s.MaxError, s.Unseen, s.Samples)
			}
		}
	}
}

func TestReplicasSettleOverABadLink(t *testing.T) {
	for seed := range uint64(10) {
		tr := play.Random(seed, 8, 200)
		for k := range tr.Tracks { // everyone stands still until second 32
			samples := &tr.Tracks[k].Samples
			for last := (*samples)[len(*samples)-1]; last.T < 32; *samples = append(*samples, last) {
				last.T = math.Round(10*last.T+1) / 10
			}
		}
		for _, m := range rules(t) {
			settled := 0
			s := replay(t, tr, sim.Options{
				Config: predictor.Config{Model: m},
				Network: sim.Network{
					Link:        link.Config{Latency: 300 * time.Millisecond, Jitter: 150 * time.Millisecond, Loss: 0.2, Burst: 2, Duplicate: 0.1},
					ClockOffset: time.Hour, ClockDrift: 1e-4, Seed: seed,
				},
				Visit: func(s sim.Shown) {
					if tr.Tracks[s.Ref.Track].Samples[s.Ref.Index].T == 32 && s.Seen && s.Error <= threshold {
						settled++
					}
				},
			})
			if settled != len(tr.Tracks) || s.Over == 0 {
				t.Errorf("seed %d, %s: %d of %d replicas settled, after %d samples past the threshold", seed, m.Name, settled, len(tr.Tracks), s.Over)
			}
		}
	}
}

func TestTheReceiverFindsTheSendersClock(t *testing.T) {
	// On a straight line, all the error is the clock's: 5 units for each second.
	tr := play.Path(3000, func(t float64) (trace.Vec, float64) { return trace.Vec{X: 5 * t}, 0 })
	worst := 0.0
	s := replay(t, tr, sim.Options{
		Config:  predictor.Config{Heartbeat: time.Second},
		Network: sim.Network{Link: link.Config{Latency: 200 * time.Millisecond}, ClockOffset: 77 * time.Hour, ClockDrift: 1e-3},
		Visit: func(s sim.Shown) {
			if s.Ref.Index > 30 {
				worst = max(worst, s.Error)
			}
		},
	})
	if worst > 5*0.01 || s.Messages > 302 {
		t.Errorf("the clock is off by up to %g s, and there were %d messages", worst/5, s.Messages)
	}
}

func TestCountsOfAStillAvatar(t *testing.T) {
	tr := play.Path(101, func(float64) (trace.Vec, float64) { return trace.Vec{}, 0 })
	got := replay(t, tr, sim.Options{Config: predictor.Config{Planar: true}}).Counts
	// A full record of 36 bits, then two short ones of 12. Each packet has 8
	// bytes of header, the first 34 more, and each ack is 6 bytes.
	want := sim.Counts{Samples: 101, Messages: 3, Packets: 3, Payload: 5 + 2 + 2, Wire: 9 + 3*(8+28) + 34, Ack: 3 * (6 + 28), Seconds: 10, AvatarSeconds: 10}
	got.Seconds, got.AvatarSeconds = math.Round(got.Seconds), math.Round(got.AvatarSeconds)
	if got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestPlanReport(t *testing.T) {
	plan := &sim.Plan{
		Models: baselines(t, "dr", "kinematic"), Thresholds: []float64{threshold, 2 * threshold},
		Latencies: []time.Duration{0, 100 * time.Millisecond},
	}
	var sources []trace.Source
	var tally sim.Tally
	for seed := range uint64(9) {
		tr := play.Random(seed, 5, 300)
		sources = append(sources, trace.Loaded(tr))
		part, err := plan.Trace(t.Context(), tr)
		if err != nil {
			t.Fatal(err)
		}
		shipped, err := json.Marshal(part)
		part = sim.Tally{}
		if err != nil || json.Unmarshal(shipped, &part) != nil {
			t.Fatalf("the tally does not survive JSON: %v", err)
		}
		tally.Merge(part)
	}
	report, err := plan.Run(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	if merged, err := plan.Report(tally); err != nil || !cmp.Equal(report, merged) {
		t.Errorf("merging by hand gave error %v and\n%s", err, cmp.Diff(report, merged))
	}
	dr, turning, late, loose := report.Results[0], report.Results[1], report.Results[2], report.Results[4]
	over := turning.OverDR.Messages
	for claim, holds := range map[string]bool{
		"there is a result for each setting": len(report.Results) == 8 && report.Synthetic,
		"the ratio is that of the counts":    over.Value == float64(turning.Messages)/float64(dr.Messages),
		"the interval holds the ratio":       over.Interval.Low < over.Value && over.Value < over.Interval.High,
		"turning helps on curves":            over.Interval.High < 1 && turning.AtEqualError > 0 && turning.AtEqualError < 1,
		"dr equals itself":                   math.Abs(dr.AtEqualError-1) < 1e-9,
		"the percentile is in order":         dr.MeanError < dr.P99Error && dr.P99Error <= dr.MaxError,
		"latency adds error":                 late.LatencyMS == 100 && late.MeanError > dr.MeanError && late.OverThreshold > 0,
		"a looser threshold sends less":      loose.Messages < dr.Messages,
	} {
		if !holds {
			t.Errorf("it is not so that %s", claim)
		}
	}
}

func TestAResultIsTheSameWhetherOrNotDeltaIsAskedFor(t *testing.T) {
	for name, plan := range map[string]sim.Plan{
		"a perfect link": {},
		"a budget":       {Network: sim.Network{Budget: 400}},
		"interest":       {Config: predictor.Config{InterestRadius: 30}},
		"a poor link":    {Latencies: []time.Duration{60 * ms}, Network: sim.Network{Link: link.Config{Jitter: 20 * ms, Loss: 0.05}}},
	} {
		tr := play.Random(1, 5, 1500)
		plan.Models = baselines(t, "dr")
		alone := result(t, plan, tr)[0]
		plan.Models = baselines(t, "dr", "delta")
		if diff := cmp.Diff(alone, result(t, plan, tr)[0]); diff != "" {
			t.Errorf("with %s, asking for delta changed dr's result:\n%s", name, diff)
		}
	}
}

func TestDumpKeepsTheFilesTimesAndIDs(t *testing.T) {
	tr := play.Path(3, func(t float64) (trace.Vec, float64) { return trace.Vec{X: 10 * t}, 0 })
	tr.PerSecond, tr.Tracks[0].ID = 1000, "=1+1"
	var got bytes.Buffer
	plan := &sim.Plan{Models: baselines(t, "dr"), Thresholds: []float64{threshold}}
	if err := plan.Dump(t.Context(), trace.Loaded(tr), &got); err != nil {
		t.Fatal(err)
	}
	want := []string{"predictor,time,id,x,y,z,sent", "dr,0,'=1+1,0,0,0,1", "dr,100,'=1+1,1,0,0,1", "dr,200,'=1+1,2,0,0,0"}
	if diff := cmp.Diff(want, strings.Fields(got.String())); diff != "" {
		t.Error(diff)
	}
}

func TestTheListOfPacketsHasTheLostOnesToo(t *testing.T) {
	tr := play.Random(1, 5, 200)
	plan := &sim.Plan{Models: baselines(t, "delta"), Thresholds: []float64{threshold}}
	plan.Network.Link.Loss = 0.3
	var list strings.Builder
	if err := plan.WritePackets(t.Context(), trace.Loaded(tr), &list); err != nil {
		t.Fatal(err)
	}
	sent, err := sim.NewReplay(tr).Run(t.Context(), plan.Options(plan.Models[0], threshold, 0))
	if err != nil {
		t.Fatal(err)
	}
	if lines := int64(strings.Count(list.String(), "\n")); lines != sent.Packets || !strings.HasPrefix(list.String(), "0 ") {
		t.Errorf("got %d lines, starting %.10q; want %d, from time 0", lines, list.String(), sent.Packets)
	}
}

func TestTheSenderAloneCountsWhatAPerfectLinkDoes(t *testing.T) {
	tr := play.Random(1, 5, 500)
	for _, m := range rules(t) {
		opts := sim.Options{Config: predictor.Config{Model: m}}
		want := replay(t, tr, opts)
		opts.SenderOnly = true
		if got := replay(t, tr, opts); got.Messages != want.Messages || got.Payload != want.Payload || got.Wire != want.Wire {
			t.Errorf("%s: got %+v, want %+v", m.Name, got.Counts, want.Counts)
		}
	}
}

func TestAResultIsTheSameWhetherOrNotDRIsAskedFor(t *testing.T) {
	for _, latency := range []time.Duration{0, 60 * ms} {
		tr := play.Random(1, 600, 20) // a tick takes several packets
		plan := sim.Plan{Models: baselines(t, "delta"), Latencies: []time.Duration{latency}}
		alone := result(t, plan, tr)[0]
		plan.Models = baselines(t, "delta", "dr")
		if diff := cmp.Diff(alone, result(t, plan, tr)[0]); diff != "" {
			t.Errorf("at a latency of %v, asking for dr changed delta's result:\n%s", latency, diff)
		}
	}
}
