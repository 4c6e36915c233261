package update

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// A Vec is a position or a velocity, with z up. It is an alias, so any struct
// type with these fields can be assigned to it and from it.
type Vec = struct{ X, Y, Z float64 }

// A Motion says how an avatar moves on from where an update puts it. The zero
// Motion is at rest, and Vel alone is dead reckoning. Times are seconds.
type Motion struct {
	Vel    Vec
	Accel  Vec     // constant, along the world's axes
	Thrust float64 // change of planar speed per second; braking ends at rest
	Turn   float64 // of the planar velocity, in radians per second from +x towards +y
	Twist  float64 // change of Turn per second
	Shape  Shape   // if set, it takes the place of Thrust, Turn and Twist
}

// Offset returns how far the motion has carried an avatar after t seconds.
func (m *Motion) Offset(t float64) Vec {
	d := Vec{exact.Mul(m.Vel.X, t), exact.Mul(m.Vel.Y, t), exact.Mul(m.Vel.Z, t)}
	if m.Shape.Beat > 0 {
		d = m.Shape.offset(m.Vel, t)
	} else if m.Thrust != 0 || m.Turn != 0 || m.Twist != 0 {
		d.X, d.Y = m.curve(t)
	}
	half := exact.Mul(t, t) / 2
	return Vec{d.X + exact.Mul(m.Accel.X, half), d.Y + exact.Mul(m.Accel.Y, half), d.Z + exact.Mul(m.Accel.Z, half)}
}

// twistArcs is the number of arcs that stand in for a curve whose turn rate changes.
const twistArcs = 16

// curve returns the planar offset of a motion that turns or changes speed.
func (m *Motion) curve(t float64) (x, y float64) {
	speed := planarSpeed(m.Vel)
	if speed == 0 {
		return 0, 0
	}
	if m.Thrust < 0 {
		t = min(t, speed/-m.Thrust)
	}
	arcs := 1
	if m.Twist != 0 {
		arcs = twistArcs
	}
	span := t / float64(arcs)
	heading := rotor{m.Vel.X / speed, m.Vel.Y / speed}
	for i := range arcs {
		middle := exact.Mul(float64(i)+0.5, span)
		h := exact.Mul(m.Turn+exact.Mul(m.Twist, middle), span/2)
		sin, cos := exact.Sincos(h)
		// An arc's chord, seen from its middle: sin(h)/h of its length ahead,
		// and a little to the side if one half is faster than the other.
		ahead, aside := 1.0, h/3
		if math.Abs(h) > 1e-5 {
			ahead, aside = sin/h, (sin-exact.Mul(h, cos))/exact.Mul(h, h)
		}
		heading = heading.times(rotor{cos, sin})
		chord := heading.times(rotor{
			exact.Mul(exact.Mul(speed+exact.Mul(m.Thrust, middle), span), ahead),
			exact.Mul(exact.Mul(m.Thrust, exact.Mul(span, span)/2), aside),
		})
		x += chord.re
		y += chord.im
		heading = heading.times(rotor{cos, sin})
	}
	return x, y
}

func planarSpeed(v Vec) float64 { return math.Sqrt(exact.Mul(v.X, v.X) + exact.Mul(v.Y, v.Y)) }

// A Trajectory is an update as both ends extrapolate it.
type Trajectory struct {
	Time   time.Duration // on the sender's clock
	Pos    Vec
	Facing float64 // NaN if facing is not replicated
	Motion Motion
}

// At returns the position at a time on the sender's clock.
// Before the trajectory's own time it stays at its start.
func (tr *Trajectory) At(t time.Duration) Vec {
	d := tr.Motion.Offset(seconds(max(t-tr.Time, 0)))
	return Vec{tr.Pos.X + d.X, tr.Pos.Y + d.Y, tr.Pos.Z + d.Z}
}

// seconds rounds once, where [time.Duration.Seconds] rounds twice.
func seconds(d time.Duration) float64 { return float64(d) / 1e9 }

// A rotor is a complex number, multiplied without fusing.
type rotor struct{ re, im float64 }

func (a rotor) times(b rotor) rotor {
	return rotor{exact.Mul(a.re, b.re) - exact.Mul(a.im, b.im), exact.Mul(a.re, b.im) + exact.Mul(a.im, b.re)}
}
