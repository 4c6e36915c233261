package entropy_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mlreckon/mlreckon/internal/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/snapshot/field/fieldtest"
)

func TestCostsAddUpToTheRows(t *testing.T) {
	l := fieldtest.Layout(t, fieldtest.EveryKind, false)
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		m, rows := newModel(t, randomProgram(random, l)), fieldtest.Walk(random, l, 50, 0.1)
		var c entropy.Coder
		for tick := 1; tick < len(rows)/l.Width; tick++ {
			h, costs := fieldtest.History(random, l, rows, tick, fieldtest.Known(random, tick)), make([]int, l.Width)
			got := c.AddCosts(costs, m, 0, l, h, rows[tick*l.Width:])
			for _, cost := range costs {
				got += cost
			}
			if _, want := c.Symbols(nil, m, 0, l, h, rows[tick*l.Width:]); got != want {
				t.Fatalf("seed %d, tick %d: the parts cost %d, and the row %d", seed, tick, got, want)
			}
		}
	}
}
