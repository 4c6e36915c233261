package trace

import "math"

// A Vec is a position or a velocity, with z up.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{v.X * k, v.Y * k, v.Z * k} }

// Flat returns v without its height.
func (v Vec) Flat() Vec { return Vec{X: v.X, Y: v.Y} }

// Dot returns the scalar product of v and w.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Norm2 returns the squared length of v.
func (v Vec) Norm2() float64 { return v.X*v.X + v.Y*v.Y + v.Z*v.Z }

// Norm returns the length of v.
func (v Vec) Norm() float64 { return math.Sqrt(v.Norm2()) }

// Heading returns the direction of v in the plane, in [-π, π].
// It is NaN when v has no planar part.
func (v Vec) Heading() float64 {
	if v.X == 0 && v.Y == 0 {
		return math.NaN()
	}
	return math.Atan2(v.Y, v.X)
}

// Toward returns the planar unit vector with the given heading.
func Toward(heading float64) Vec {
	sin, cos := math.Sincos(heading)
	return Vec{X: cos, Y: sin}
}

// Wrap returns the angle in [-π, π] that points the same way. NaN stays NaN.
func Wrap(angle float64) float64 {
	if angle >= -math.Pi && angle <= math.Pi {
		return angle
	}
	return angle - 2*math.Pi*math.RoundToEven(angle/(2*math.Pi))
}
