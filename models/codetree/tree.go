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

	"github.com/mlreckon/mlreckon/internal/parallel"
)

// A Matrix holds rows of inputs, end to end. Their order must be random, since the first rows serve as a sample.
type Matrix struct {
	Width  int
	Values []int32
}

func (m Matrix) row(i int32) []int32 { return m.Values[int(i)*m.Width:][:m.Width] }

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
}

// A bud is a leaf of a growing tree, with the best way to split it.
type bud[Leaf any] struct {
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

// grow splits the best leaves first, a batch at a time so that cores can share the work, and returns the leaves.
// Examine finds a leaf's best split. It may refit the leaf, which starts as a copy of its parent.
func grow[Leaf any](ctx context.Context, root *Tree[Leaf], a *answers, g Growth, examine func(*Leaf, []int32) split) ([]*bud[Leaf], error) {
	all := make([]int32, a.rows)
	for i := range all {
		all[i] = int32(i)
	}
	spare := make([]int32, a.rows)
	var leaves []*bud[Leaf]
	for fresh := []*bud[Leaf]{{tree: root, rows: all}}; len(fresh) > 0; {
		full := len(leaves)+len(fresh) >= g.Leaves
		err := each(ctx, fresh, func(b *bud[Leaf]) {
			if !full && b.depth < g.Depth {
				b.split = examine(&b.tree.Leaf, b.rows)
				b.split.gain -= g.SplitPenalty + g.RowPenalty*float64(len(b.rows))
			}
		})
		if err != nil {
			return nil, err
		}
		leaves, fresh = append(leaves, fresh...), nil
		slices.SortStableFunc(leaves, func(a, b *bud[Leaf]) int { return cmp.Compare(b.split.gain, a.split.gain) })
		for batch := min(1+len(leaves)/4, g.Leaves-len(leaves)); batch > 0 && leaves[0].split.gain > 0; batch-- {
			b, t := leaves[0], leaves[0].tree
			t.Column, t.Threshold = g.Questions[b.split.question], a.edges[b.split.question][b.split.bin]
			t.AtMost, t.Over = &Tree[Leaf]{Leaf: t.Leaf}, &Tree[Leaf]{Leaf: t.Leaf}
			n := a.partition(b.rows, spare, b.split)
			leaves = leaves[1:]
			fresh = append(fresh, &bud[Leaf]{tree: t.AtMost, rows: b.rows[:n], depth: b.depth + 1}, &bud[Leaf]{tree: t.Over, rows: b.rows[n:], depth: b.depth + 1})
		}
	}
	return leaves, nil
}

func each[Item any](ctx context.Context, items []Item, work func(Item)) error {
	return parallel.Map(ctx, items,
		func(_ context.Context, item Item) (struct{}, error) { work(item); return struct{}{}, nil },
		func(struct{}) error { return nil })
}
