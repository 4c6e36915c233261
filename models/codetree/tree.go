// Package codetree fits decision trees that shorten the code of a whole number.
// [FitLinear] guesses the number and how far off the guess will be. [FitTables]
// gives the frequencies of the symbols that are then coded.
//
// Gains and penalties are in nats. Fitting uses all cores, and gives the same tree on any number of them.
package codetree

import (
	"cmp"
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/internal/pace"
)

// A Tree asks whether a column is over a threshold, or is a leaf if Over is nil.
type Tree[Leaf any] struct {
	Column       int
	Threshold    int32
	AtMost, Over *Tree[Leaf]
	Leaf         Leaf
}

// Find returns the leaf that a row falls in.
func (t *Tree[Leaf]) Find(row []int32) Leaf {
	for t.Over != nil {
		if row[t.Column] > t.Threshold {
			t = t.Over
		} else {
			t = t.AtMost
		}
	}
	return t.Leaf
}

// Growth says what a tree may ask and how large it may become.
type Growth struct {
	Questions     []int // columns
	Leaves, Depth int   // at most
	// A split must gain SplitPenalty, which pays for its room, and RowPenalty for each row that
	// passes through it, which pays for its time.
	SplitPenalty, RowPenalty float64
	// Meter, if set, paces the fit, which then uses one core.
	Meter *pace.Meter
	// Memory, if set, is used by one fit at a time.
	Memory *Memory
}

// A tip is a leaf of a growing tree, with its rows and the best way to split it.
type tip[Leaf any] struct {
	tree  *Tree[Leaf]
	rows  []int32
	depth int
	split split
}

// A split sends the rows whose answer to a question is at most bin one way, and the rest the other.
type split struct {
	question, bin int
	gain          float64
}

func byFallingGain(a, b split) int { return cmp.Compare(b.gain, a.gain) }

// grow splits the best leaves first, a batch at a time so that cores can share the work, and returns the leaves.
// Examine finds a leaf's best split. It may refit the leaf, which starts as a copy of its parent.
func grow[Leaf any](ctx context.Context, root *Tree[Leaf], a *answers, g Growth, examine func(*Leaf, []int32) split) ([]*tip[Leaf], error) {
	g.Meter.Spend(2 * a.rows)
	m := g.Memory
	m.rows = firstRows(m.rows, a.rows)
	m.spare = resized(m.spare, a.rows)
	var leaves []*tip[Leaf]
	fresh := []*tip[Leaf]{{tree: root, rows: m.rows}}
	for len(fresh) > 0 {
		full := len(leaves)+len(fresh) >= g.Leaves
		err := g.Meter.For(ctx, len(fresh), func(i int) {
			t := fresh[i]
			if !full && t.depth < g.Depth {
				t.split = examine(&t.tree.Leaf, t.rows)
				t.split.gain -= g.SplitPenalty + g.RowPenalty*float64(len(t.rows))
			}
		})
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, fresh...)
		fresh = nil
		slices.SortStableFunc(leaves, func(a, b *tip[Leaf]) int { return byFallingGain(a.split, b.split) })
		for batch := min(1+len(leaves)/4, g.Leaves-len(leaves)); batch > 0 && leaves[0].split.gain > 0; batch-- {
			fresh = append(fresh, leaves[0].divide(a, g)...)
			leaves = leaves[1:]
		}
	}
	return leaves, nil
}

// divide makes the leaf a question, and returns its two new leaves.
func (t *tip[Leaf]) divide(a *answers, g Growth) []*tip[Leaf] {
	tree := t.tree
	tree.Column = g.Questions[t.split.question]
	tree.Threshold = a.edges[t.split.question][t.split.bin]
	tree.AtMost = &Tree[Leaf]{Leaf: tree.Leaf}
	tree.Over = &Tree[Leaf]{Leaf: tree.Leaf}
	g.Meter.Spend(5 * len(t.rows))
	n := a.partition(t.rows, g.Memory.spare, t.split)
	return []*tip[Leaf]{
		{tree: tree.AtMost, rows: t.rows[:n], depth: t.depth + 1},
		{tree: tree.Over, rows: t.rows[n:], depth: t.depth + 1},
	}
}

// firstRows returns the numbers from 0 to n-1, in the memory of an old list.
func firstRows(old []int32, n int) []int32 {
	rows := resized(old, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}
