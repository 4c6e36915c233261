package wire

import "math"

// mul rounds the product, which stops the compiler from fusing it with an
// addition on the platforms that can.
func mul(a, b float64) float64 { return float64(a * b) }

// A rotor is a complex number, multiplied without fusing.
type rotor struct{ re, im float64 }

func (a rotor) times(b rotor) rotor {
	return rotor{mul(a.re, b.re) - mul(a.im, b.im), mul(a.re, b.im) + mul(a.im, b.re)}
}

// nearest rounds to a whole number, halves upwards.
func nearest(v float64) float64 { return math.Floor(v + 0.5) }

// whole is nearest kept within ±limit. NaN gives 0.
func whole(v, limit float64) int64 {
	switch {
	case v > limit:
		return int64(limit)
	case v >= -limit:
		return int64(nearest(v))
	case v < -limit:
		return -int64(limit)
	}
	return 0
}

// wrap returns the angle in [-π, π] that points the same way.
func wrap(angle float64) float64 { return angle - mul(2*math.Pi, nearest(angle/(2*math.Pi))) }

// sincos is within 1e-11 of the true values for angles up to thousands of
// radians. Unlike math.Sincos, it gives the same bits in every build.
func sincos(angle float64) (sin, cos float64) {
	const largest = 1 << 40 // quarter turns; past this a float has lost the phase
	quarters := whole(angle/(math.Pi/2), largest)
	x := angle - mul(float64(quarters), math.Pi/2)
	if !(math.Abs(x) < 1) {
		x = 0
	}
	x2 := mul(x, x)
	// Taylor series to the 11th and 12th powers, innermost term first.
	sin, cos = 1, 1-mul(x2, 1.0/(11*12))
	for _, k := range [...]struct{ sin, cos float64 }{
		{1.0 / (10 * 11), 1.0 / (9 * 10)},
		{1.0 / (8 * 9), 1.0 / (7 * 8)},
		{1.0 / (6 * 7), 1.0 / (5 * 6)},
		{1.0 / (4 * 5), 1.0 / (3 * 4)},
		{1.0 / (2 * 3), 1.0 / (1 * 2)},
	} {
		sin, cos = 1-mul(mul(x2, k.sin), sin), 1-mul(mul(x2, k.cos), cos)
	}
	sin = mul(sin, x)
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
