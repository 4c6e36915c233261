package sim_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

const ms = time.Millisecond

func snapshots(t *testing.T, list string) predictor.Config {
	t.Helper()
	fields, err := predictor.ParseFields(list)
	if err != nil {
		t.Fatal(err)
	}
	return predictor.Config{Classes: []predictor.Class{{Fields: fields}}, TeleportSpeed: 10 * play.Speed}
}

func result(t *testing.T, plan sim.Plan, tr *trace.Trace) []sim.Result {
	t.Helper()
	plan.Thresholds, plan.Speed = []float64{threshold}, play.Speed
	report, err := plan.Run(t.Context(), []trace.Source{trace.Loaded(tr)})
	if err != nil {
		t.Fatal(err)
	}
	return report.Results
}

func TestSnapshotsShowEverySampleToWithinTheStep(t *testing.T) {
	const worst = 0.05 * 1.7321 // half a step along each axis
	for name, opts := range map[string]sim.Options{
		"perfect":  {},
		"late":     {Network: sim.Network{Link: link.Config{Latency: 150 * ms}, ClockOffset: time.Hour}},
		"reliable": {Network: sim.Network{Link: link.Config{Latency: 10 * ms, Jitter: 5 * ms, Loss: 0.02, Duplicate: 0.5}, Reliable: true}},
	} {
		tr := play.Random(3, 8, 400)
		opts.Config = snapshots(t, "pos=0.1,facing=2")
		s := replay(t, tr, opts)
		if exact := s.MaxError <= worst || opts.Reliable; !exact || s.Errors.Quantile(0.99)*threshold > worst || s.Unseen > 0 ||
			int(s.Samples) != tr.Samples() || s.Messages != s.Samples || (s.Ack == 0) != opts.Reliable {
			t.Errorf("%s: the worst error is %g, with %+v", name, s.MaxError, s.Counts)
		}
	}
}

func TestSnapshotsTickSteadilyOnAnyTrace(t *testing.T) {
	for _, radius := range []float64{0, 30} {
		tr := irregular(play.Random(1, 8, 400), rand.New(rand.NewPCG(1, 1)))
		cfg, times := snapshots(t, "pos=0.1"), map[time.Duration]bool{}
		cfg.InterestRadius, cfg.Tick = radius, 100*ms
		s := replay(t, tr, sim.Options{Config: cfg, Packet: func(now time.Duration, _ []byte) { times[now%cfg.Tick] = true }})
		if len(times) != 1 || s.Errors.Quantile(0.5)*threshold > play.Speed*play.Tick || s.Unseen > s.Samples/10 {
			t.Errorf("radius %g: packets go at %d phases of the tick, and the mean error is %g with %+v", radius, len(times), s.MeanError(), s.Counts)
		}
	}
}

func TestUnevenTicksThatAllAvatarsShareAreKept(t *testing.T) {
	rng, tr := rand.New(rand.NewPCG(1, 1)), play.Path(500, func(float64) (trace.Vec, float64) { return trace.Vec{}, 0 })
	now := 0.0
	for i := range tr.Tracks[0].Samples {
		now += float64(20+rng.IntN(60)) / 1000
		tr.Tracks[0].Samples[i] = trace.Sample{T: now, Pos: trace.Vec{X: 5 * now}}
	}
	if s := replay(t, tr, sim.Options{Config: snapshots(t, "pos=0.001")}); s.MaxError > 0.001 || s.Messages != s.Samples {
		t.Errorf("the worst error is %g, with %+v", s.MaxError, s.Counts)
	}
}

func TestWhatAPlayerSees(t *testing.T) {
	plan := sim.Plan{
		Models: baselines(t, "delta", "dr"), Config: snapshots(t, "pos=0.05"), Latencies: []time.Duration{0, 50 * ms},
		Network: sim.Network{Link: link.Config{Jitter: 20 * ms, Loss: 0.02}},
	}
	results := result(t, plan, play.Random(1, 8, 3000))
	dr, late := results[1], results[2]
	for claim, holds := range map[string]bool{
		"delta is its own reference":      late.OverDelta.Payload.Value == 1 && late.Snapshots && !dr.Snapshots,
		"dr is compared with delta":       dr.OverDelta.Payload.Value == float64(dr.PayloadBytes)/float64(results[0].PayloadBytes),
		"the bits are those of the bytes": math.Abs(late.BitsPerAvatarSecond*play.Tick*float64(late.Samples)/8/float64(late.PayloadBytes)-1) < 1e-6,
		"the view covers one lost packet": late.ViewDelayMS > 50+180 && late.ViewDelayMS < 50+280,
		"it rarely stalls":                late.Stalled > 0 && late.Stalled < 0.005,
		"snapshots rarely pop":            late.PopsPerMinute < 1,
		"dr pops, and has no view delay":  dr.PopsPerMinute > 20 && dr.ViewDelayMS < 10 && dr.Stalled == 0,
	} {
		if !holds {
			t.Errorf("it is not so that %s: %+v", claim, late)
		}
	}
}

func TestEachCorrectionOfAHeldPositionIsOnePop(t *testing.T) {
	// Every other sample is past the threshold, so the replica jumps five times a second.
	tr := play.Path(601, func(t float64) (trace.Vec, float64) { return trace.Vec{X: 4 * t}, 0 })
	if pops := result(t, sim.Plan{Models: baselines(t, "hold")}, tr)[0].PopsPerMinute; math.Abs(pops-300) > 2 {
		t.Errorf("got %g pops a minute, want 300", pops)
	}
}

func TestAnOverlayFillsThePlaceThatIsFreeFirst(t *testing.T) {
	var sources []trace.Source
	for i, ticks := range []int{10, 4, 3, 5} {
		tr := play.Path(ticks+7*i, func(t float64) (trace.Vec, float64) { return trace.Vec{X: t}, 0 })
		sources = append(sources, trace.Loaded(tr.Cut(trace.Window{From: 0.7*float64(i) - 0.01, To: 100})))
	}
	world, err := sim.Overlay(sources, 2).Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, track := range world.Tracks {
		got = append(got, fmt.Sprintf("%s from %.1f for %d", track.ID, track.Samples[0].T, len(track.Samples)))
	}
	if diff := cmp.Diff([]string{"1/1 from 0.0 for 10", "2/1 from 0.0 for 4", "3/1 from 0.4 for 3", "4/1 from 0.7 for 5"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestADumpOfSnapshotsHasAColumnForEachField(t *testing.T) {
	tr := play.Path(2, func(t float64) (trace.Vec, float64) { return trace.Vec{X: 13 * t}, math.Pi / 2 })
	tr.Columns, tr.Tracks[0].Values = []string{"gun", "health"}, []float64{3, 98, 4, 91}
	var got strings.Builder
	plan := &sim.Plan{Models: baselines(t, "delta", "hold"), Thresholds: []float64{2}, Config: snapshots(t, "health=5,pos=0.5,facing=90,gun=discrete")}
	if err := plan.Dump(t.Context(), trace.Loaded(tr), &got); err != nil {
		t.Fatal(err)
	}
	want := []string{
		"predictor,time,id,x,y,z,sent,health,facing,gun",
		"delta,0,1,0,0,0,1,100,1.5707963267948966,3", "delta,0.1,1,1.5,0,0,1,90,1.5707963267948966,4",
		"hold,0,1,0,0,0,1,,,", "hold,0.1,1,0,0,0,0,,,",
	}
	if diff := cmp.Diff(want, strings.Fields(got.String())); diff != "" {
		t.Error(diff)
	}
}

func TestAFieldThatTheTraceLacksIsRefused(t *testing.T) {
	for list, want := range map[string]string{"vel=1": "no velocities", "rotation=1": "no column qx", "spin=vector:1": "no column spin_x"} {
		_, err := sim.NewReplay(play.Random(1, 2, 20)).Run(t.Context(), sim.Options{Config: snapshots(t, list)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q in it", list, err, want)
		}
	}
}

func TestALargeCrowdStopsWithinATickOfBeingCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	packets := 0
	_, err := sim.NewReplay(play.Random(1, 200, 20)).Run(ctx, sim.Options{
		Config: predictor.Config{Threshold: threshold, InterestRadius: 100},
		Packet: func(time.Duration, []byte) {
			packets++
			cancel()
		},
	})
	cancel()
	if !errors.Is(err, context.Canceled) || packets > 2 {
		t.Errorf("got error %v after %d packets", err, packets)
	}
}

// withGap returns ten minutes of play, of which the third and fourth have no samples.
func withGap() *trace.Trace {
	tr := play.Random(1, 4, 6001)
	for k := range tr.Tracks {
		tr.Tracks[k].Samples = slices.DeleteFunc(tr.Tracks[k].Samples, func(s trace.Sample) bool { return s.T > 120.05 && s.T < 239.95 })
	}
	return tr
}

func TestRatesShareOneClockAcrossAGap(t *testing.T) {
	for _, radius := range []float64{0, 1e6} {
		plan := sim.Plan{Models: baselines(t, "dr", "delta"), Config: predictor.Config{InterestRadius: radius}}
		results := result(t, plan, withGap())
		dr, delta := results[0], results[1]
		if rates, bytes := dr.WireKbps/delta.WireKbps, dr.OverDelta.Wire.Value; math.Abs(rates/bytes-1) > 1e-9 {
			t.Errorf("at a radius of %g, the ratio of rates is %g and that of bytes %g", radius, rates, bytes)
		}
	}
}

func TestMinutesOfPlayAddUpToTheWireBytes(t *testing.T) {
	delta := result(t, sim.Plan{Models: baselines(t, "delta")}, withGap())[0]
	var sum int64
	for _, bytes := range delta.WireByMinute {
		sum += bytes
	}
	// The gap counts as five seconds, which start a ninth minute.
	if len(delta.WireByMinute) != 9 || sum != delta.WireBytes {
		t.Errorf("the minutes are %v, and the wire bytes %d", delta.WireByMinute, delta.WireBytes)
	}
}

// Frames are skipped for dr alone, so the same rule under another name draws every one.
func TestSkippingFramesChangesNoCount(t *testing.T) {
	tr := play.Random(1, 8, 600)
	for k := range tr.Tracks {
		for i := range tr.Tracks[k].Samples {
			tr.Tracks[k].Samples[i].T *= 3
		}
	}
	models := baselines(t, "dr", "dr")
	models[1].Name = "every frame"
	plan := sim.Plan{Models: models, Latencies: []time.Duration{70 * ms}, Network: sim.Network{Link: link.Config{Jitter: 5 * ms, Loss: 0.02}}}
	results := result(t, plan, tr)
	got, want := results[0], results[1]
	if got.AckBytes != want.AckBytes || want.PopsPerMinute == 0 || math.Abs(got.PopsPerMinute/want.PopsPerMinute-1) > 0.001 {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestACrowdKeepsItsSizeWithEverySample(t *testing.T) {
	var sources []trace.Source
	for _, ticks := range []int{2510, 90, 1330, 70} {
		sources = append(sources, trace.Loaded(play.Path(ticks, func(t float64) (trace.Vec, float64) { return trace.Vec{X: t}, 0 })))
	}
	world, err := sim.Crowd(sources, 20).Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if line := world.Timeline(); world.Samples() != 4000 || line.Len() != 200 {
		t.Errorf("got %d samples in %d ticks", world.Samples(), line.Len())
	}
	for at, refs := range world.Timeline().All() {
		if len(refs) != 20 {
			t.Fatalf("at %g s there are %d avatars", at, len(refs))
		}
	}
	if _, err := sim.Crowd(sources, 200).Load(t.Context()); err == nil || !strings.Contains(err.Error(), "enough for 133") {
		t.Errorf("for too large a crowd, got error %v", err)
	}
}

func TestAShortCrowdHasAsManyInViewAsWereAskedFor(t *testing.T) {
	delta, err := predictor.Baseline("delta")
	if err != nil {
		t.Fatal(err)
	}
	still := play.Path(64*32, func(float64) (trace.Vec, float64) { return trace.Vec{}, 0 })
	plan := sim.Plan{Models: []*predictor.Model{delta}, Thresholds: []float64{threshold}}
	report, err := plan.Run(t.Context(), []trace.Source{sim.Crowd([]trace.Source{trace.Loaded(still)}, 64)})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.AvatarsInView; math.Abs(got-64) > 0.01 {
		t.Errorf("%g avatars are in view", got)
	}
}
