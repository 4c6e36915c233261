package features_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/trace"
)

var nearly = cmp.Options{cmpopts.EquateApprox(1e-5, 1e-5), cmpopts.EquateNaNs()}

// A mover gives an avatar's position at a time.
type mover func(t float64) trace.Vec

// passing returns a mover with a steady velocity that is at a place at time 0.
func passing(at, vel trace.Vec) mover {
	return func(t float64) trace.Vec { return at.Add(vel.Scale(t)) }
}

// played returns the first mover at time 0, after four ticks of a second. All face as facing says.
func played(radius float64, facing func(t float64) float64, movers ...mover) *features.Avatar {
	w := features.NewWorld(features.WorldOptions{Needs: features.Needs{Memory: 4, Radius: radius}, Tick: 1, TeleportSpeed: 1000})
	for t := -4.0; t <= 0; t++ {
		for id, m := range movers {
			w.Observe(t+4, &features.Observation{ID: uint64(id), Pos: m(t), Facing: facing(t)})
		}
		w.Advance(t + 4)
	}
	return w.Avatar(0)
}

func unknown(float64) float64 { return math.NaN() }

// added returns the even and odd values that a layout has past those of a plain one.
func added(layout features.Motion, a *features.Avatar) features.Row {
	layout.Tick = 1
	layout.Spans = []int{1}
	even, odd := (&features.Motion{Tick: 1, Spans: layout.Spans}).Widths()
	var row features.Row
	layout.Fill(a, &row)
	return features.Row{Even: row.Even[even:], Odd: row.Odd[odd:]}
}

// north runs along +y, so +y is ahead of it and -x is to its left.
var north = passing(trace.Vec{X: 100, Y: 50}, trace.Vec{Y: 2})

func TestCrowdValues(t *testing.T) {
	const radius = 20 // so a neighbour at distance d is weighted by 1/(1+d²) among the near
	nan := float32(math.NaN())
	ahead, left := passing(trace.Vec{X: 100, Y: 51}, trace.Vec{Y: 3}), passing(trace.Vec{X: 97, Y: 50}, trace.Vec{X: -6})
	outside := passing(trace.Vec{X: 121, Y: 50}, trace.Vec{})
	// For all, then for the near: their weight, and their mean offset and velocity.
	for name, tt := range map[string]struct {
		others []mover
		want   features.Row
	}{
		"alone": {[]mover{outside}, features.Row{Even: []float32{0, nan, nan, 0, nan, nan}, Odd: []float32{nan, nan, nan, nan}}},
		"two": {[]mover{ahead, left, outside}, features.Row{
			Even: []float32{2.0 / 3, 0.5, 1.5, 0.6 / 1.6, 0.5 / 0.6, 1.5 / 0.6},
			Odd:  []float32{1.5, 3, 0.5, 1},
		}},
		"only sixteen count": {slices.Repeat([]mover{ahead}, 40), features.Row{
			Even: []float32{16.0 / 17, 1, 3, 8.0 / 9, 1, 3}, Odd: []float32{0, 0, 0, 0},
		}},
	} {
		got := added(features.Motion{Crowd: radius}, played(radius, unknown, append([]mover{north}, tt.others...)...))
		if diff := cmp.Diff(tt.want, got, nearly); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestGroundValues(t *testing.T) {
	ground := &features.Ground{Centre: [2]float64{103, 45}, Reach: [2]float64{4, 6}, Tile: 10, Obstacle: [2]float64{1, 3}}
	a := played(0, unknown, north)
	got := added(features.Motion{Ground: ground}, a)
	// Then the nearest obstacle, from here and from a quarter of a tile on.
	want := features.Row{
		Even: []float32{-3, 5, 0, 3, 5, 0, -0.3, 0.3, -0.05, 0.1},
		Odd:  []float32{1, 5, 3, 1, 0.1, 0.1},
	}
	if diff := cmp.Diff(want, features.Row{Even: got.Even[:10], Odd: got.Odd[:6]}, nearly); diff != "" {
		t.Error(diff)
	}
	for _, ground.Reach = range [][2]float64{{2, 6}, {4, 4}} {
		got = added(features.Motion{Ground: ground}, a)
		if slices.ContainsFunc(got.Values(), func(v float32) bool { return !math.IsNaN(float64(v)) }) {
			t.Errorf("beyond a reach of %v, some values are known: %v", ground.Reach, got.Values())
		}
	}
}

// corner runs along +x at 3, and for the last second along +y at 4 while it climbs.
func corner(t float64) trace.Vec {
	return trace.Vec{X: 3 * min(t+1, 0), Y: 4 * max(t+1, 0), Z: max(t+1, 0)}
}

func turning(t float64) float64 { return math.Pi/2 + 0.3 + 0.1*t }

func TestHistoryValues(t *testing.T) {
	layout := features.Motion{Tick: 1, Spans: []int{1, 3}, Facing: true, Height: true}
	var got features.Row
	frame := layout.Fill(played(0, turning, corner), &got)
	want := features.Row{
		// Speed, the root of the ticks since it set off, age, climb; the earlier
		// velocity less this one, ahead and up; the facing.
		Even: []float32{4, 2, 4, 1, -4, -1, float32(math.Cos(0.3))},
		Odd:  []float32{0.1, -3, 0.1, float32(math.Sin(0.3))},
	}
	if diff := cmp.Diff(want, got, nearly); diff != "" {
		t.Error(diff)
	}
	if got, want := frame.World(frame.Vel), (trace.Vec{Y: 4, Z: 1}); got != want {
		t.Errorf("the frame's velocity is %v in the world, want %v", got, want)
	}
}

func TestViewValues(t *testing.T) {
	view := features.NewView(features.TableOptions{Tick: 1, Step: 2, ViewRadius: 10, NPCs: []trace.NPC{
		{Function: "trainer", Y: 6}, {Function: "banker", Y: 9},
	}})
	var row [features.ViewWidth]float32
	view.Row(played(10, turning, corner), row[:])
	heading := math.Atan2(4, 3)
	turn := math.Pi/2 - heading
	for name, want := range map[string]float64{
		"y": 4, "facing": turning(0), "previous_heading": heading, "facing_offset": turn + 0.3,
		"speed": 2.5, "tick_speed": 4, "speed_before": 3, "tick_turn": turn, "tick_bend": turn, "turn_before": heading,
		"facing_turn": 0.2, "tick_facing_turn": 0.1, "steer": turn + 0.05, "steady_for": 4,
		"npc1_y": 6, "npc1_function": 1, "npc2_function": 0, "npc3_function": math.NaN(),
	} {
		got := row[slices.IndexFunc(view.Columns(), func(c features.Column) bool { return c.Name == name })]
		if !cmp.Equal(float64(got), want, nearly) {
			t.Errorf("%s is %g, want %g", name, got, want)
		}
	}
}

func TestAvatarReadsItsPast(t *testing.T) {
	a := played(0, unknown, corner)
	mean, _ := a.MeanVelocity(-9, -0.5)
	got := []trace.Vec{a.Velocity(), a.Acceleration(), a.At(-0.25).Pos, a.At(-9).Pos, a.At(9).Pos, mean}
	want := []trace.Vec{{Y: 4, Z: 1}, {X: -3, Y: 4, Z: 1}, corner(-0.25), corner(-4), corner(0), corner(-0.5).Sub(corner(-4)).Scale(1 / 3.5)}
	if diff := cmp.Diff(want, got, nearly); diff != "" {
		t.Error(diff)
	}
}
