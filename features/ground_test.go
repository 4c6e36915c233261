package features_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/trace"
)

func TestSurveyGroundFindsAGridOnlyWhereThereIsOne(t *testing.T) {
	for _, tile := range []float64{0, 2.5, 4} {
		rng := rand.New(rand.NewPCG(1, 1))
		ticks := 0
		var pos trace.Vec
		place := func() float64 {
			if tile == 0 {
				return 100 * rng.Float64()
			}
			return tile*math.Floor(100*rng.Float64()/tile) + 0.3*rng.NormFloat64()
		}
		tr := play.Path(6000, func(float64) (trace.Vec, float64) {
			ticks++
			if ticks%2 == 0 {
				pos = trace.Vec{X: place(), Y: place()}
			}
			return pos, 0
		})
		// Avatars stop at the corners of tiles, so obstacles are taken to be in the middle.
		got := features.SurveyGround([]*trace.Trace{tr}, 0.5)
		if got.Tile != tile || math.Abs(got.Centre[0]-50) > 5 || math.Abs(math.Abs(got.Obstacle[0])-tile/2) > 0.1 {
			t.Errorf("with a tile of %g, got %+v", tile, got)
		}
	}
}
