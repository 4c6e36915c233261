package features_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/trace"
)

func TestAFasterTickReadsTheSameHistory(t *testing.T) {
	const tolerance = 1e-4
	layout := features.Motion{Tick: 0.1, Spans: []int{1, 2, 4, 8}, Facing: true}
	rowAfterFiveSeconds := func(ticksPerSecond int) []float32 {
		w := features.NewWorld(features.WorldOptions{Needs: layout.Needs(), Tick: 1 / float64(ticksPerSecond)})
		for tick := range 5*ticksPerSecond + 1 {
			now := float64(tick) / float64(ticksPerSecond)
			w.Observe(now, &features.Observation{ID: 1, Pos: trace.Toward(now).Scale(4 + now), Facing: trace.Wrap(now * now)})
			w.Advance(now)
		}
		var row features.Row
		layout.Fill(w.Avatar(1), &row)
		return row.Values()
	}
	slow, fast := rowAfterFiveSeconds(10), rowAfterFiveSeconds(60)
	if !slices.EqualFunc(slow, fast, func(a, b float32) bool { return math.Abs(float64(a-b)) < tolerance }) {
		t.Errorf("at 10 Hz the row is\n%v\nand at 60 Hz\n%v", slow, fast)
	}
}

func TestLookaheadEndsAtATeleport(t *testing.T) {
	tr := play.Path(10, func(t float64) (trace.Vec, float64) { return trace.Vec{X: t + 1000*math.Floor(t/0.55)}, 0 })
	var ahead, past []int
	opts := features.WorldOptions{Needs: features.Needs{Memory: 1}, Tick: play.Tick, Lookahead: 0.2, TeleportSpeed: 10}
	err := features.Replay(t.Context(), tr, opts, func(a *features.Avatar, _ trace.Ref) error {
		ahead = append(ahead, len(a.Ahead()))
		past = append(past, len(a.Past()))
		return nil
	})
	if want := []int{2, 2, 2, 2, 1, 0, 2, 2, 1, 0}; err != nil || !slices.Equal(ahead, want) {
		t.Errorf("samples ahead: got %v, %v; want %v", ahead, err, want)
	}
	if want := []int{1, 2, 3, 4, 5, 6, 1, 2, 3, 4}; !slices.Equal(past, want) {
		t.Errorf("samples behind: got %v, want %v", past, want)
	}
}

func TestTeleportsAreFoundWithNoSpeedGiven(t *testing.T) {
	for name, tt := range map[string]struct {
		x    func(t float64) float64
		want int
	}{
		"a walker that jumps away":   {func(t float64) float64 { return 5*t + 300*math.Floor(t/3) }, 1},
		"a walker that turns rocket": {func(t float64) float64 { return 5*t + 900*max(t-3, 0) }, 1},
		"a car that speeds up":       {func(t float64) float64 { return 20 * t * t }, 0},
		"a ball kicked twice":        {func(t float64) float64 { return 5*t + 900*(min(max(t-2, 0), 0.5)+max(t-4, 0)) }, 1},
	} {
		tr := play.Path(50, func(t float64) (trace.Vec, float64) { return trace.Vec{X: tt.x(t)}, 0 })
		got := 0
		err := features.Replay(t.Context(), tr, features.WorldOptions{Tick: play.Tick}, func(a *features.Avatar, _ trace.Ref) error {
			if a.Teleported() {
				got++
			}
			return nil
		})
		if err != nil || got != tt.want {
			t.Errorf("%s: got %d teleports and error %v, want %d", name, got, err, tt.want)
		}
	}
}
