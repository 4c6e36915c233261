package spatial_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/features/spatial"
)

func TestAnIndexFindsWhatASearchOfAllPointsDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var index spatial.Index
	for _, tt := range []struct {
		points               int
		centre, side, radius float64
	}{
		{0, 0, 1, 1},
		{3, 0, 1, 1},
		{100, 0, 20, 1},
		{2000, -50, 100, 3},
		{500, 1e15, 100, 10}, // past the outermost cell
		{500, 0, 1e-10, 1e-11},
		{50, 7, 0, 1},
	} {
		place := func() float64 { return tt.centre + tt.side*(rng.Float64()-0.5) }
		points := make([]spatial.Point, tt.points)
		for i := range points {
			points[i] = spatial.Point{X: place(), Y: place(), Number: int32(i)}
		}
		index.Build(points, tt.radius)
		for range 200 {
			x := place()
			y := place()
			radius := tt.radius * (1 - 0.7*rng.Float64())
			var got, want []int32
			for _, hit := range index.AppendWithin(nil, x, y, radius) {
				p := points[hit.Number()]
				if d := math.Hypot(p.X-x, p.Y-y) / radius; math.Abs(d*d-float64(hit.Distance2())) > 1e-6 {
					t.Fatalf("%+v: a point %g radii off has the squared distance %g", tt, d, hit.Distance2())
				}
				got = append(got, hit.Number())
			}
			for _, p := range points {
				if math.Hypot(p.X-x, p.Y-y) <= radius {
					want = append(want, p.Number)
				}
			}
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Fatalf("%+v: got %v, want %v", tt, got, want)
			}
		}
	}
}
