package entropy

// A node is two levels of a tree, whose three questions are asked at once. That halves the
// loads that wait on one another. The upper question comes last.
type node struct {
	thresholds [3]int32
	inputs     [3]Register
	links      [4]int32 // the index of a node, or the complement of a leaf's
}

// leaf walks a tree. Which way it goes is hard to foresee, so each step is arithmetic and not a branch.
func (r *registers) leaf(nodes []node, link int32) int32 {
	for link >= 0 {
		n := &nodes[link]
		left, right := r.over(n.inputs[0], n.thresholds[0]), r.over(n.inputs[1], n.thresholds[1])
		upper := r.over(n.inputs[2], n.thresholds[2])
		link = n.links[upper&2|(left&^upper|right&upper)&1]
	}
	return ^link
}

// over returns all ones if a register is over a threshold, and otherwise 0.
func (r *registers) over(input Register, threshold int32) int64 {
	return (int64(threshold) - int64(r.get(input))) >> 63
}

// A term is part of a rule. Each rule starts with one that holds its bias and how many follow.
type term struct {
	weight int32
	input  Register
}

// rule returns the value of the first rule in terms, and the terms after it.
func (r *registers) rule(terms []term) (value int32, rest []term) {
	head, rest := terms[0], terms[1:]
	var sum int64
	for _, t := range rest[:head.input] {
		sum += int64(t.weight) * int64(r.get(t.input))
	}
	return head.weight + int32(sum>>RuleShift), rest[head.input:]
}
