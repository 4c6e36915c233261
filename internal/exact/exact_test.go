package exact_test

import (
	"math"
	"testing"

	"github.com/mlreckon/mlreckon/internal/exact"
)

func TestSincosAgreesWithTheLibrary(t *testing.T) {
	const tolerance = 1e-11
	for angle := -2000.0; angle < 2000; angle += 0.0137 {
		sin, cos := exact.Sincos(angle)
		if math.Abs(sin-math.Sin(angle)) > tolerance || math.Abs(cos-math.Cos(angle)) > tolerance {
			t.Fatalf("exact.Sincos(%g) = %g, %g", angle, sin, cos)
		}
	}
}
