package field

import (
	"math"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// A quaternion is x, y, z and w.
type quaternion [4]float64

var identity = quaternion{3: 1}

func quaternionOf(n []int32) quaternion {
	return quaternion{float64(n[0]), float64(n[1]), float64(n[2]), float64(n[3])}
}

func (q quaternion) dot(p quaternion) float64 {
	return exact.Mul(q[0], p[0]) + exact.Mul(q[1], p[1]) + exact.Mul(q[2], p[2]) + exact.Mul(q[3], p[3])
}

// mix returns a*q + b*p.
func mix(a float64, q quaternion, b float64, p quaternion) quaternion {
	for i := range q {
		q[i] = exact.Mul(a, q[i]) + exact.Mul(b, p[i])
	}
	return q
}

// unit returns q at length 1, or no rotation if q is zero.
func (q quaternion) unit() quaternion {
	length := math.Sqrt(q.dot(q))
	if length == 0 {
		return identity
	}
	return quaternion{q[0] / length, q[1] / length, q[2] / length, q[3] / length}
}

// nearest returns whichever of q and -q is nearer to p.
func (q quaternion) nearest(p quaternion) quaternion {
	if q.dot(p) < 0 {
		return quaternion{-q[0], -q[1], -q[2], -q[3]}
	}
	return q
}

// times returns the rotation p followed by q.
func (q quaternion) times(p quaternion) quaternion {
	return quaternion{
		q.dot(quaternion{p[3], p[2], -p[1], p[0]}),
		q.dot(quaternion{-p[2], p[3], p[0], p[1]}),
		q.dot(quaternion{p[1], -p[0], p[3], p[2]}),
		q.dot(quaternion{-p[0], -p[1], -p[2], p[3]}),
	}
}

func (q quaternion) inverse() quaternion { return quaternion{-q[0], -q[1], -q[2], q[3]} }

// slerp turns the short way at a steady rate from a to b, both of length 1, to within 0.0001 degrees.
// Sines differ between platforms, so it halves the arc until a straight line will do.
func slerp(a, b quaternion, u float64) quaternion {
	const straight = 0.9995 // the cosine of an arc that is short enough
	b = b.nearest(a)
	for a.dot(b) < straight {
		middle := mix(1, a, 1, b).unit()
		u += u
		if u < 1 {
			b = middle
		} else {
			a = middle
			u--
		}
	}
	return mix(1-u, a, u, b).unit()
}
