package entropy_test

import (
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
)

func TestCostsGoToTheNumbersThatCausedThem(t *testing.T) {
	l := fieldtest.Layout(t, "pos=1", true)
	const minusOne = entropy.Inputs
	m := newModel(t, entropy.Program{
		Fields: entropy.Shapes(l), Constants: []int32{-1},
		// Every symbol costs two bits, so a miss other than 0 or -1 costs those and 32 more.
		Tables: []entropy.Table{{0, 128, 128, 128}},
		Ops: []entropy.Op{
			{Code: entropy.OpStill, Tree: &entropy.Tree{}},
			{Code: entropy.OpSwap, K: 0, J: 1, A: minusOne},
			{Code: entropy.OpCode, K: 0, Tree: &entropy.Tree{}},
			{Code: entropy.OpCode, K: 1, Tree: &entropy.Tree{}},
		},
	})
	var c entropy.Coder
	for _, test := range []struct {
		row  []int32
		want []int // bits for x, for y, and for whether the row changed
	}{
		{[]int32{900, 0}, []int{34, 2, 2}},
		{[]int32{-1, 900}, []int{2, 34, 2}},
		{[]int32{0, 0}, []int{0, 0, 2}},
	} {
		h := &field.History{Ring: make([]int32, field.Window*l.Width), Stride: l.Width, Tick: 1, Known: 1}
		got := make([]int, 3)
		got[2] = c.AddCosts(got[:2], m, 0, l, h, test.row)
		for i := range got {
			got[i] /= entropy.CostPerBit
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("a move to %v costs %v bits, want %v", test.row, got, test.want)
		}
	}
}
