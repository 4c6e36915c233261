package spatial_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/features/spatial"
)

func TestWithinEqualsBruteForceAsPointsComeAndGo(t *testing.T) {
	const radius = 7
	for _, origin := range []float64{0, -1e6, 1e13} { // the last is past the outermost cell
		rng := rand.New(rand.NewPCG(1, 2))
		place := func() [2]float64 { return [2]float64{origin + 100*rng.Float64() - 50, 100*rng.Float64() - 50} }
		grid := spatial.NewGrid(radius)
		points := map[int32][2]float64{}
		found := 0
		for step := range 2000 {
			if i := rng.Int32N(int32(1 + step/5)); rng.IntN(4) == 0 {
				grid.Delete(i)
				delete(points, i)
			} else {
				points[i] = place()
				grid.Put(i, points[i][0], points[i][1])
			}
			centre := place()
			var got []int32
			for i := range grid.Within(centre[0], centre[1], radius) {
				got = append(got, i)
			}
			want := slices.DeleteFunc(slices.Sorted(maps.Keys(points)), func(i int32) bool {
				dx, dy := points[i][0]-centre[0], points[i][1]-centre[1]
				return dx*dx+dy*dy > radius*radius
			})
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Fatalf("origin %g, step %d: got %v, want %v", origin, step, got, want)
			}
			found += len(got)
		}
		if found == 0 {
			t.Errorf("origin %g: no query found anything", origin)
		}
	}
}
