package models

import (
	"math"
	"slices"
)

// tree is a finished tree, with its root first.
type tree struct {
	nodes []node
	votes []vote    // votesPerLeaf for each leaf of an angle tree, in order
	gains []float64 // by attribute: the information that its splits gained
}

// backfit fills the leaves from all rows, the held-out ones included.
func (g *grower) backfit(nodes []growingNode) tree {
	t := tree{nodes: make([]node, len(nodes)), gains: make([]float64, len(g.Attrs))}
	// Children come after their parent, so its estimate is ready for them.
	parents := make([]shares, len(nodes))
	parents[0] = g.prior()
	for i, d := range nodes {
		own := estimate(d.rowCounts.plus(d.heldCounts), parents[i])
		if d.child == 0 {
			t.nodes[i] = node{low: float32(own[1]), high: -1, child: uint32(i)}
			if g.circle != nil {
				t.votes = append(t.votes, g.leafVotes(slices.Concat(d.rows, d.held))...)
			}
			continue
		}
		parents[d.child], parents[d.child+1] = own, own
		c := &g.binned.columns[d.column]
		t.nodes[i] = node{low: c.low[d.first], high: c.high[d.last], attr: uint32(c.attr), child: uint32(d.child)}
		t.gains[c.attr] += d.gain
	}
	return t
}

// leafVotes sums up the angles in a leaf: the offset, in any frame, that comes
// close to the most rows, then the best for the rows that remain, and so on.
func (g *grower) leafVotes(samples []sample) []vote {
	const priorRows = 10            // rows that agree with no vote, so a small leaf counts for less
	type pending [maxFrames]float32 // a row's offset in each frame
	frames := g.circle.frames()
	tolerance := g.circle.Tolerance
	rows := make([]pending, len(samples))
	total := float32(len(samples) + priorRows)
	for i, s := range samples {
		for f := range frames {
			rows[i][f] = float32(g.offset(s.row(), f))
		}
	}
	votes := make([]vote, votesPerLeaf)
	for v := range votes {
		best := &votes[v]
		for f := range frames {
			var b sectorVotes
			for _, r := range rows {
				b.add(float64(r[f]), 1)
			}
			if offset, weight := b.winner(tolerance); weight/total > best.weight {
				*best = vote{uint32(f), float32(offset), weight / total}
			}
		}
		rows = slices.DeleteFunc(rows, func(r pending) bool {
			return math.Abs(wrap(float64(r[best.frame]-best.offset))) <= tolerance
		})
	}
	return votes
}
