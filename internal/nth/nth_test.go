package nth

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectAgreesWithSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for size := 1; size < 300; size++ {
		keys := make([]uint64, size)
		for i, key := range rng.Perm(size) {
			keys[i] = uint64(key)
		}
		n := rng.IntN(size)
		if got := Select(keys, n); got != uint64(n) || slices.Max(keys[:n+1]) != got {
			t.Fatalf("rank %d of %d: got %d, after %v", n, size, got, keys[:n])
		}
	}
}
