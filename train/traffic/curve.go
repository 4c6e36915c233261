package traffic

import (
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// A curve is one candidate of the network, with the means to push its outputs.
// Its planar offset is its velocity times a shape, as complex numbers. The shape
// is the receiver's own code, so what is trained is what is extrapolated.
type curve struct {
	curves *predictor.Curves
	motion predictor.Motion
	shape  predictor.Motion // at unit speed along +x
}

func newCurve(c *predictor.Curves, out []float32, vel trace.Vec) curve {
	k := curve{curves: c, motion: c.Motion(out, vel)}
	k.shape.Vel.X = 1
	if c.Bends {
		k.shape.Thrust = float64(out[predictor.OutGain]) / c.Time
		k.shape.Turn, k.shape.Stop = k.motion.Turn, k.motion.Stop
	}
	return k
}

func (k *curve) carry(shape trace.Vec) trace.Vec {
	v := k.motion.Vel
	return trace.Vec{X: v.X*shape.X - v.Y*shape.Y, Y: v.X*shape.Y + v.Y*shape.X}
}

// moving returns how much of t seconds passes before the curve stops.
func (k *curve) moving(t float64) float64 {
	if k.motion.Stop > 0 {
		return min(t, k.motion.Stop)
	}
	return t
}

func (k *curve) offset(t float64) trace.Vec {
	offset, t := k.carry(k.shape.Offset(t)), k.moving(t)
	offset.Z = t * (k.motion.Vel.Z + k.motion.Accel.Z*t/2)
	return offset
}

// push adds to grad the gradient, by the outputs, of force dotted with the offset at t.
func (k *curve) push(t float64, force trace.Vec, grad *[predictor.CurveOutputs]float64) {
	c, shape, moving := k.curves, trace.Vec(k.shape.Offset(t)), k.moving(t)
	unit := c.Length / c.Time
	grad[predictor.OutAhead] += unit * (force.X*shape.X + force.Y*shape.Y)
	grad[predictor.OutLeft] += unit * (force.Y*shape.X - force.X*shape.Y)
	if c.Climbs {
		grad[predictor.OutClimb] += unit * force.Z * moving
	}
	if !c.Bends {
		return
	}
	if c.Climbs {
		grad[predictor.OutFall] += unit / c.Time * force.Z * moving * moving / 2
	}

	const nudge = 1e-4 // of an output
	slope := func(nudged *predictor.Motion) float64 {
		d := k.carry(trace.Vec(nudged.Offset(t)).Sub(shape))
		return (force.X*d.X + force.Y*d.Y) / nudge
	}
	nudged := k.shape
	nudged.Thrust += nudge / c.Time
	grad[predictor.OutGain] += slope(&nudged)
	nudged = k.shape
	nudged.Turn += nudge / c.Time
	grad[predictor.OutTurn] += slope(&nudged)
	if moving < t {
		nudged = k.shape
		nudged.Stop *= 1 + nudge
		grad[predictor.OutStop] += slope(&nudged) + force.Z*(k.motion.Vel.Z+k.motion.Accel.Z*moving)*moving
	}
}
