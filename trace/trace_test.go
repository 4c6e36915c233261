package trace_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/trace"
)

// walk returns a track along +x at the given speed, sampled at the given times.
func walk(id string, speed float64, times ...float64) trace.Track {
	track := trace.Track{ID: id}
	for _, t := range times {
		track.Samples = append(track.Samples, trace.Sample{T: t, Pos: trace.Vec{X: speed * (t - times[0])}})
	}
	return track
}

func ticks(n int, at func(i int) float64) []float64 {
	times := make([]float64, n)
	for i := range times {
		times[i] = at(i)
	}
	return times
}

func TestCadence(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	clock := 0.0
	for _, tt := range []struct {
		name    string
		times   []float64
		tick    float64
		regular bool
	}{
		{"seconds since the year 1", ticks(50, func(i int) float64 { return 63445137060 + float64(i) }), 1, true},
		{"30 Hz in milliseconds", ticks(90001, func(i int) float64 { return math.Round(float64(i)*1000/30) / 1000 }), 0.03333, true},
		{"every fifth missing", ticks(100, func(i int) float64 { return float64(i+i/4) / 10 }), 0.1, true},
		{"events", ticks(500, func(int) float64 { clock += rng.ExpFloat64(); return clock }), 0.7, false},
		{"one sample", []float64{3}, 0, false},
	} {
		got := (&trace.Trace{Tracks: []trace.Track{walk("a", 1, tt.times...)}}).Cadence()
		tolerance := 1e-9
		if !tt.regular {
			tolerance = 0.1
		}
		if math.Abs(got.Tick-tt.tick) > tolerance || got.Regular != tt.regular {
			t.Errorf("%s: got %+v, want tick %g, regular %t", tt.name, got, tt.tick, tt.regular)
		}
	}
}

func TestScaleIgnoresStillAvatars(t *testing.T) {
	tr := &trace.Trace{Tracks: []trace.Track{walk("idle", 0, 0, 1, 2, 3, 4, 5), walk("runner", 7.04, 0, 1, 2)}}
	want := trace.Scale{Speed: 7, Threshold: 0.7, ViewRadius: 100, TeleportSpeed: 70}
	if got := trace.ScaleOf(tr.Speed(), 0.1, false); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSpeedIgnoresTrembling(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	times := ticks(200, func(i int) float64 { return float64(i) })
	tr := &trace.Trace{Tracks: []trace.Track{walk("runner", 5, times...)}}
	for range 20 {
		idle := walk("idle", 0, times...)
		for i := range idle.Samples {
			idle.Samples[i].Pos = trace.Vec{X: 0.002 * rng.Float64(), Y: 0.002 * rng.Float64()}
		}
		tr.Tracks = append(tr.Tracks, idle)
	}
	if got := tr.Speed(); got != 5 {
		t.Errorf("got %g, want 5", got)
	}
}

func TestHoursShareNoSample(t *testing.T) {
	const start = 63445137060
	tr := &trace.Trace{Tracks: []trace.Track{
		walk("a", 1, start, start+3599, start+3600), walk("b", 1, start+7199, start+7200),
	}}
	for hour, want := range []int{2, 2, 1, 0} {
		if got := tr.Cut(trace.Hour(hour)).Samples(); got != want {
			t.Errorf("hour %d has %d samples, want %d", hour, got, want)
		}
	}
}

func TestFingerprint(t *testing.T) {
	a, b := walk("a", 1, 0, 1, 2), walk("b", 2, 1, 2)
	of := func(tracks ...trace.Track) uint64 { return (&trace.Trace{Tracks: tracks}).Fingerprint() }
	if of(a, b) != of(walk("renamed", 2, 1, 2), a) {
		t.Error("ids or the order of tracks changed the fingerprint")
	}
	if of(a, b) == of(a, walk("b", 2.001, 1, 2)) {
		t.Error("a moved sample kept the fingerprint")
	}
}

func TestTimelineHasEverySampleInOrder(t *testing.T) {
	tr := &trace.Trace{Tracks: []trace.Track{walk("a", 1, 0, 1, 4), walk("b", 1, 1, 2.5, 4), walk("c", 1, 3)}}
	var times []float64
	samples := 0
	for at, refs := range tr.Timeline().All() {
		times = append(times, at)
		samples += len(refs)
		for _, ref := range refs {
			if got := tr.Tracks[ref.Track].Samples[ref.Index].T; got != at {
				t.Errorf("frame at %g holds a sample at %g", at, got)
			}
		}
	}
	if !slices.Equal(times, []float64{0, 1, 2.5, 3, 4}) || samples != 7 {
		t.Errorf("got frames %v with %d samples", times, samples)
	}
}

func TestInterpolateTurnsTheShortWay(t *testing.T) {
	got := trace.Interpolate(trace.Sample{Facing: 3}, trace.Sample{T: 2, Pos: trace.Vec{X: 4}, Facing: -3}, 1)
	if got.Pos.X != 2 || math.Abs(got.Facing-math.Pi) > 1e-12 {
		t.Errorf("got %+v, want x = 2 and facing π", got)
	}
}

func TestPartsAndCopiesKeepClassAndValues(t *testing.T) {
	track := trace.Track{ID: "a", Class: "ball", Samples: []trace.Sample{{T: 0}, {T: 1}, {T: 2}}, Values: []float64{1, 2, 3, 4, 5, 6}}
	tr := &trace.Trace{Columns: []string{"health", "ammo"}, Tracks: []trace.Track{track}}
	got := tr.Cut(trace.Window{From: 1, To: 2}).Clone(1)
	clear(track.Values)
	if part := got.Tracks[0]; len(got.Columns) != 2 || part.Class != "ball" || !slices.Equal(part.Values, []float64{3, 4}) {
		t.Errorf("got %+v", got)
	}
}

func TestSustainedMotionIsNoTeleport(t *testing.T) {
	track := trace.Track{}
	for i, x := range []float64{0, 1, 31, 59, 85, 109, 110, 210, 211, 311, 211} {
		track.Samples = append(track.Samples, trace.Sample{T: float64(i), Pos: trace.Vec{X: x}})
	}
	var got []int
	for i := range track.Samples {
		if track.Teleports(i, 10, 1) {
			got = append(got, i)
		}
	}
	if !slices.Equal(got, []int{7, 9, 10}) {
		t.Errorf("the teleports are the steps to %v", got)
	}
}

func TestDefaultsAreNoFinerThanTheGrid(t *testing.T) {
	for _, grid := range []float64{0, 0.01, 0.3048, 1, 2.5} {
		track := trace.Track{}
		for i := range 400 {
			pos := trace.Toward(float64(i) / 40).Scale(37.1).Add(trace.Vec{X: 4000})
			if grid > 0 {
				pos = trace.Vec{X: math.Round(pos.X/grid)*grid + 0.5, Y: math.Round(pos.Y/grid) * grid}
			}
			track.Samples = append(track.Samples, trace.Sample{T: float64(i) / 3, Pos: pos})
		}
		tr := &trace.Trace{Tracks: []trace.Track{track}}
		want := trace.Significant(grid, 3)
		if s := trace.ScaleOf(3, 1.0/3, false).OnGrid(tr.Grid()); s.Grid != want || s.Threshold != max(2*want, 0.3) {
			t.Errorf("a grid of %g gives %+v", grid, s)
		}
	}
}
