package bitio_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mlreckon/mlreckon/internal/bitio"
)

func TestNumbersSurviveTheBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	type number struct {
		v     uint64
		order uint
	}
	numbers := []number{{math.MaxUint64, 6}, {0, 0}, {1<<63 - 1, 0}}
	for range 5000 {
		numbers = append(numbers, number{rng.Uint64() >> (1 + rng.UintN(63)), rng.UintN(17)})
	}
	var w bitio.Writer
	for _, n := range numbers {
		w.Number(n.v, n.order)
	}
	r := bitio.NewReader(w.Finish())
	for _, n := range numbers {
		if got := r.Number(n.order); got != n.v || r.Broken() {
			t.Fatalf("%d at order %d came back as %d", n.v, n.order, got)
		}
	}
	if r.Bits(8); !r.Broken() {
		t.Error("reading past the end went unnoticed")
	}
}
