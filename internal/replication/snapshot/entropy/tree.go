package entropy

// A node is two levels of a tree, whose three questions are asked at once. That halves the
// loads that wait on one another. A leaf has no links. It fills one cache line.
type node struct {
	thresholds [3]int32 // the upper question comes last
	inputs     [3]Register
	// A leaf has the index of its table or of its first term, and each rule's count of terms and bias.
	counts [2]uint8
	first  int32
	biases [2]int32
	links  [4]*node
}

// leaf walks a tree. Which way it goes is hard to foresee, so each step is arithmetic and not a branch.
func (r *registers) leaf(n *node) *node {
	for n.links[0] != nil {
		left, right := r.over(n.inputs[0], n.thresholds[0]), r.over(n.inputs[1], n.thresholds[1])
		upper := r.over(n.inputs[2], n.thresholds[2])
		lower := left&^upper | right&upper // the answer on the side that upper chose
		n = n.links[(2*upper+lower)&3]
	}
	return n
}

func (r *registers) over(input Register, threshold int32) uint {
	if r.get(input) > threshold {
		return 1
	}
	return 0
}

type term struct {
	weight int32
	input  Register
}

// rules returns the values of a leaf's two rules.
func (r *registers) rules(leaf *node, terms []term) (guess, scale int32) {
	terms = terms[leaf.first:]
	return leaf.biases[0] + r.sum(terms[:leaf.counts[0]]), leaf.biases[1] + r.sum(terms[leaf.counts[0]:][:leaf.counts[1]])
}

func (r *registers) sum(terms []term) int32 {
	var sum int64
	for _, t := range terms {
		sum += int64(t.weight) * int64(r.get(t.input))
	}
	return int32(sum >> RuleShift)
}
