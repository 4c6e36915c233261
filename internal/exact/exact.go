// Package exact is arithmetic that gives the same bits on every platform and
// build, which a sender and its receivers rely on.
package exact

import "math"

// Mul rounds the product, which stops the compiler from fusing it with an
// addition on the platforms that can.
func Mul(a, b float64) float64 { return float64(a * b) }

// Nearest rounds to a whole number, halves upwards.
func Nearest(v float64) float64 { return math.Floor(v + 0.5) }

// Whole is [Nearest] kept within ±limit. NaN gives 0.
func Whole(v, limit float64) int64 {
	switch {
	case v > limit:
		return int64(limit)
	case v >= -limit:
		return int64(Nearest(v))
	case v < -limit:
		return -int64(limit)
	}
	return 0
}

// Wrap returns the angle in [-π, π] that points the same way.
func Wrap(angle float64) float64 { return angle - Mul(2*math.Pi, Nearest(angle/(2*math.Pi))) }

// Sincos is within 1e-11 of the true values for angles up to thousands of
// radians. Unlike math.Sincos, it gives the same bits in every build.
func Sincos(angle float64) (sin, cos float64) {
	const largest = 1 << 40 // quarter turns; past this a float has lost the phase
	quarters := Whole(angle/(math.Pi/2), largest)
	x := angle - Mul(float64(quarters), math.Pi/2)
	if !(math.Abs(x) < 1) {
		x = 0
	}
	x2 := Mul(x, x)
	// Taylor series to the 11th and 12th powers, innermost term first.
	sin, cos = 1, 1-Mul(x2, 1.0/(11*12))
	for _, k := range [...]struct{ sin, cos float64 }{
		{1.0 / (10 * 11), 1.0 / (9 * 10)},
		{1.0 / (8 * 9), 1.0 / (7 * 8)},
		{1.0 / (6 * 7), 1.0 / (5 * 6)},
		{1.0 / (4 * 5), 1.0 / (3 * 4)},
		{1.0 / (2 * 3), 1.0 / (1 * 2)},
	} {
		sin, cos = 1-Mul(Mul(x2, k.sin), sin), 1-Mul(Mul(x2, k.cos), cos)
	}
	sin = Mul(sin, x)
	switch quarters & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}
