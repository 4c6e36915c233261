package stats

import (
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// Letters labels the groups of a pairwise comparison such as [Dunn]'s, so that
// two groups share a letter exactly when they do not differ at level alpha.
// The first group gets "a". Past "z" the letters are other Unicode characters.
func Letters(pairs [][]Test, alpha float64) []string {
	alike := simple.NewUndirectedGraph()
	for i := range pairs {
		alike.AddNode(simple.Node(i))
		for j := range i {
			if pairs[i][j].P >= alpha {
				alike.SetEdge(simple.Edge{F: simple.Node(i), T: simple.Node(j)})
			}
		}
	}
	// A letter is a largest set of groups that are all alike.
	var sets [][]int64
	for _, clique := range topo.BronKerbosch(alike) {
		set := make([]int64, len(clique))
		for i, node := range clique {
			set[i] = node.ID()
		}
		slices.Sort(set)
		sets = append(sets, set)
	}
	slices.SortFunc(sets, slices.Compare)

	labels := make([]string, len(pairs))
	for letter, set := range sets {
		for _, group := range set {
			labels[group] += string(rune('a' + letter))
		}
	}
	return labels
}
