package interest_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/interest"
)

// A viewer frees a slot as soon as it is dropped.
type viewer struct{ interest.View }

func (v *viewer) Add(avatar int32) (int32, bool) { return v.Take(avatar) }
func (v *viewer) Drop(slot int32)                { v.Release(slot) }

// The crowd's size jumps, so that a view's last reach misleads it both ways.
func TestAViewHoldsTheNearestWhateverTheDensity(t *testing.T) {
	const avatars, maxNear, radius = 300, 20, 1000.0
	rng := rand.New(rand.NewPCG(1, 0))
	w := interest.NewWorld(radius, maxNear, func(id uint64) (int32, bool) { return int32(id), true })
	v := &viewer{}
	v.View = w.NewView(v)
	if err := v.Follow(0); err != nil {
		t.Fatal(err)
	}
	var held []uint64
	for tick := range 200 {
		w.Advance(time.Duration(tick) * time.Second)
		side := math.Pow(10, 6*rng.Float64()-1)
		var want []uint64
		ranks := make([]float64, avatars)
		for id := range uint64(avatars) {
			if tick == 0 {
				w.Spawn(int32(id), id)
			}
			x, y := side*(rng.Float64()-0.5), side*(rng.Float64()-0.5)
			if id == 0 {
				x, y = 0, 0
			}
			w.Move(int32(id), x-side, y)
			ranks[id] = math.Hypot(x, y)
			if slices.Contains(held, id) {
				ranks[id] /= 1.1
			}
			if id > 0 && ranks[id] <= radius {
				want = append(want, id)
			}
		}
		slices.SortFunc(want, func(a, b uint64) int { return cmp.Compare(ranks[a], ranks[b]) })
		want = want[:min(len(want), maxNear)]
		slices.Sort(want)
		v.Update()
		held = slices.Sorted(v.IDs())
		if !slices.Equal(held, want) {
			t.Fatalf("in a square of %g the view holds %v, want %v", side, held, want)
		}
	}
}
