package live

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/mlreckon/mlreckon/predictor"
)

var testCity = sync.OnceValue(newCity)

// An avatar that missed a tick would freeze and then dash, and one that teleported would jump.
func TestAvatarsMoveContinuously(t *testing.T) {
	const rideSpeed, rounding = 14, 0.02 // yards
	before := map[uint64]predictor.Vec{}
	for ticks := range loopTicks + 1 {
		observations, removals := testCity().at(nil, ticks)
		present := map[uint64]predictor.Vec{}
		for _, o := range observations {
			present[o.ID] = o.Pos
		}
		if len(present) != len(observations) || len(present) < 50 {
			t.Fatalf("tick %d has %d observations of %d avatars", ticks, len(observations), len(present))
		}
		for id, from := range before {
			to, stayed := present[id]
			if stayed == slices.Contains(removals, id) {
				t.Fatalf("tick %d: avatar %d is observed and removed, or neither", ticks, id)
			}
			if step := math.Hypot(to.X-from.X, to.Y-from.Y); stayed && step > rideSpeed+rounding {
				t.Fatalf("tick %d: avatar %d moved %.1f yards", ticks, id, step)
			}
		}
		before = present
	}
}
