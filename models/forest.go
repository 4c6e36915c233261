package models

import (
	"errors"
	"fmt"

	"github.com/mlreckon/mlreckon/models/internal/packed"
)

const votesPerLeaf = 4

// node sends a row to child+1 if low ≤ row[attr] ≤ high, and otherwise to
// child. That one test covers a threshold with missing values on either side, an
// arc and a nominal level.
//
// A leaf is its own child and has a negative high, so a row stays there. Its
// low is the probability of true.
type node struct {
	low, high   float32
	attr, child uint32
}

// vote is an angle that a leaf proposes, with the share of rows close to it.
type vote struct {
	frame          uint32
	offset, weight float32
}

// forest is one or more trees in flat arrays.
type forest struct {
	Roots packed.Array[uint32] `json:"roots"`

	Lows     packed.Array[float32] `json:"lows"`
	Highs    packed.Array[float32] `json:"highs"`
	Attrs    packed.Array[uint32]  `json:"attrs"`
	Children packed.Array[uint32]  `json:"children"`

	// An angle model has votesPerLeaf of these for each leaf, in order.
	Frames  packed.Array[uint32]  `json:"frames,omitempty"`
	Offsets packed.Array[float32] `json:"offsets,omitempty"`
	Weights packed.Array[float32] `json:"weights,omitempty"`

	nodes     []node
	firstVote []int // by node
}

func joinTrees(trees []tree) *forest {
	f := new(forest)
	for _, t := range trees {
		root := uint32(len(f.Lows))
		f.Roots = append(f.Roots, root)
		for _, n := range t.nodes {
			f.Lows = append(f.Lows, n.low)
			f.Highs = append(f.Highs, n.high)
			f.Attrs = append(f.Attrs, n.attr)
			f.Children = append(f.Children, root+n.child)
		}
		for _, v := range t.votes {
			f.Frames = append(f.Frames, v.frame)
			f.Offsets = append(f.Offsets, v.offset)
			f.Weights = append(f.Weights, v.weight)
		}
	}
	return f
}

func (f *forest) load(attrs []Attribute, c *circle) error {
	size := len(f.Lows)
	if len(f.Highs) != size || len(f.Attrs) != size || len(f.Children) != size {
		return errors.New("the trees' arrays differ in length")
	}
	if len(f.Roots) < 1 || len(f.Roots) > maxTrees {
		return fmt.Errorf("there are %d trees, not 1 to %d", len(f.Roots), maxTrees)
	}
	for _, root := range f.Roots {
		if uint64(root) >= uint64(size) {
			return fmt.Errorf("root %d is not a node", root)
		}
	}
	f.nodes = make([]node, size)
	f.firstVote = make([]int, size)
	depths := make([]uint8, size)
	votes := 0
	for i := range f.nodes {
		n := node{f.Lows[i], f.Highs[i], f.Attrs[i], f.Children[i]}
		switch child := uint64(n.child); {
		case uint64(n.attr) >= uint64(len(attrs)):
			return fmt.Errorf("node %d tests an attribute that does not exist", i)
		case child == uint64(i) && n.low > n.high:
			f.firstVote[i] = votes
			votes += votesPerLeaf
		case child > uint64(i) && child+1 < uint64(size) && depths[i] < maxTreeDepth:
			// Pointing only forwards rules out a cycle.
			depths[child] = max(depths[child], depths[i]+1)
			depths[child+1] = max(depths[child+1], depths[i]+1)
		default:
			return fmt.Errorf("node %d has misplaced children", i)
		}
		f.nodes[i] = n
	}
	if c == nil {
		return nil
	}
	return f.validateVotes(votes, c)
}

func (f *forest) validateVotes(votes int, c *circle) error {
	if len(f.Frames) != votes || len(f.Offsets) != votes || len(f.Weights) != votes {
		return errors.New("the trees' votes do not match their leaves")
	}
	for _, frame := range f.Frames {
		if frame >= uint32(c.frames()) {
			return fmt.Errorf("a leaf votes in frame %d, which does not exist", frame)
		}
	}
	return nil
}

func (f *forest) newScratch() *Scratch { return &Scratch{at: make([]uint32, len(f.Roots))} }

func (f *forest) predict(row []float32, c *circle, s *Scratch) float64 {
	leaves := f.descend(row, s.at)
	if c == nil {
		var sum float32
		for _, leaf := range leaves {
			sum += f.nodes[leaf].low
		}
		return float64(sum) / float64(len(leaves))
	}
	var b sectorVotes
	origins := c.origins(row)
	for _, leaf := range leaves {
		for v := f.firstVote[leaf]; v < f.firstVote[leaf]+votesPerLeaf; v++ {
			b.add(origins[f.Frames[v]]+float64(f.Offsets[v]), f.Weights[v])
		}
	}
	angle, _ := b.winner(c.Tolerance)
	return angle
}

// descend returns the leaf that row reaches in each tree. The trees advance
// together and without branching on the data, so their loads overlap and
// nothing is mispredicted.
func (f *forest) descend(row []float32, at []uint32) []uint32 {
	nodes := f.nodes
	copy(at, f.Roots)
	for moved := uint32(1); moved != 0; {
		moved = 0
		for t, i := range at {
			n := &nodes[i]
			v := row[n.attr]
			next := n.child + uint32(bit(v >= n.low)&bit(v <= n.high))
			at[t] = next
			moved |= next ^ i
		}
	}
	return at
}
