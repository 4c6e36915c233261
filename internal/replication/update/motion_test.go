package update

import (
	"math"
	"slices"
	"testing"
)

// integrate follows a motion in small steps.
func integrate(m Motion, until float64) Vec {
	const steps = 20000
	d := Vec{m.Accel.X * until * until / 2, m.Accel.Y * until * until / 2, m.Vel.Z*until + m.Accel.Z*until*until/2}
	dt := until / steps
	for i := range steps {
		t := (float64(i) + 0.5) * dt
		speed := max(math.Hypot(m.Vel.X, m.Vel.Y)+m.Thrust*t, 0)
		sin, cos := math.Sincos(math.Atan2(m.Vel.Y, m.Vel.X) + m.Turn*t + m.Twist*t*t/2)
		d.X, d.Y = d.X+speed*cos*dt, d.Y+speed*sin*dt
	}
	return d
}

func TestOffsetFollowsTheMotion(t *testing.T) {
	vel := Vec{3, -4, 1}
	for name, tt := range map[string]struct {
		motion    Motion
		tolerance float64
	}{
		"line":             {Motion{Vel: vel}, 1e-9},
		"parabola":         {Motion{Vel: vel, Accel: Vec{1, 2, -9}}, 1e-9},
		"circle":           {Motion{Vel: vel, Turn: -3}, 1e-6},
		"almost no turn":   {Motion{Vel: vel, Turn: 1e-300, Thrust: 1}, 1e-9},
		"spiral":           {Motion{Vel: vel, Turn: 4, Thrust: 1}, 1e-6},
		"braking to rest":  {Motion{Vel: vel, Turn: 1, Thrust: -5}, 1e-6},
		"tightening curve": {Motion{Vel: vel, Turn: 1, Twist: 1.5, Thrust: 1}, 0.02},
	} {
		got, want := tt.motion.Offset(2), integrate(tt.motion, 2)
		if !(math.Abs(got.X-want.X)+math.Abs(got.Y-want.Y)+math.Abs(got.Z-want.Z) <= tt.tolerance) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestOffsetFollowsAShape(t *testing.T) {
	// Ahead for a beat, left at half speed for a beat, and then at rest.
	m := Motion{Vel: Vec{0, 4, 2}, Shape: Shape{Beat: 0.5, Paces: Paces{{0, FullPace / 2}}}}
	for after, want := range map[float64]Vec{0.25: {0, 1, 0.5}, 0.75: {-0.5, 2, 1.25}, 1: {-1, 2, 1.5}, 60: {-1, 2, 1.5}} {
		if got := m.Offset(after); got != want {
			t.Errorf("after %g s: got %v, want %v", after, got, want)
		}
	}
}

func TestStraighteningKeepsEveryShapeInItsPlaceIfItCan(t *testing.T) {
	nearly, stop := Straight, Paces{}
	nearly[0][0]++
	for _, tt := range []struct{ shapes, want []Paces }{
		{[]Paces{nearly, stop, nearly, nearly}, []Paces{nearly, stop, Straight, nearly}},
		{[]Paces{stop, nearly}, []Paces{stop, Straight}},
		{[]Paces{stop, stop, Straight}, []Paces{stop, stop, Straight}},
	} {
		var table ShapeTable
		table.Count = uint8(copy(table.Paces[:], tt.shapes))
		if table.Straighten(); !slices.Equal(table.Paces[:table.Count], tt.want) {
			t.Errorf("%v became %v", tt.shapes, table.Paces[:table.Count])
		}
	}
}
