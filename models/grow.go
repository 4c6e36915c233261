package models

import "context"

// grower builds trees one after another, reusing its memory.
type grower struct {
	*problem
	binned   *binned
	splitter splitter
	maxDepth int
	minGain  float64 // nats
	// pruneSlack is how much squared error on held-out rows a split may add, per
	// row, and still stay.
	pruneSlack float64

	histograms []histogram // by depth
	spare      []sample
	nodes      []growingNode
}

// growingNode is a node of a tree that is still being built.
type growingNode struct {
	split
	child      int // the outside child, with the inside one next; zero in a leaf
	rows, held []sample
	// The classes of rows and of held.
	rowCounts, heldCounts counts
}

// shares is a probability for each class.
type shares [angleClassCount]float64

// estimate returns the class shares of a node, drawn towards its parent's so
// that a small leaf is not overconfident.
func estimate(c counts, parent shares) (s shares) {
	const parentRows = 20
	n := float64(c.total())
	for k, w := range c {
		s[k] = (float64(w) + parentRows*parent[k]) / (n + parentRows)
	}
	return s
}

func countClasses(samples []sample) (c counts) {
	for _, s := range samples {
		c[s.class()] += s.weight()
	}
	return c
}

// squaredError returns the Brier score of s on rows with the classes c, less a
// constant.
func squaredError(s shares, c counts) (sum float64) {
	n := float64(c.total())
	for k, p := range s {
		sum += p * (n*p - 2*float64(c[k]))
	}
	return sum
}

// prior returns the shares that a root is drawn towards.
func (p *problem) prior() (s shares) {
	for k := range p.classes {
		s[k] = 1 / float64(p.classes)
	}
	return s
}

// build grows a tree on rows and prunes it on held. The result is valid until
// the next call.
func (g *grower) build(ctx context.Context, rows, held []sample) []growingNode {
	if g.spare == nil {
		g.spare = make([]sample, g.Len())
	}
	g.nodes = append(g.nodes[:0], growingNode{rows: rows, held: held, rowCounts: countClasses(rows), heldCounts: countClasses(held)})
	h := g.histogram(0)
	h.fill(g.binned, rows)
	g.grow(ctx, 0, 0, h, g.prior())
	return g.nodes
}

func (g *grower) histogram(depth int) histogram {
	for len(g.histograms) <= depth {
		g.histograms = append(g.histograms, make(histogram, pairsOf(g.classes)*len(g.binned.columns)))
	}
	return g.histograms[depth]
}

// grow builds the subtree at a node, whose rows are counted in h, and returns
// its error on the held-out rows. Pruning on the way back up is the same as
// pruning afterwards.
func (g *grower) grow(ctx context.Context, at, depth int, h histogram, parent shares) float64 {
	d := g.nodes[at]
	own := estimate(d.rowCounts, parent)
	asLeaf := squaredError(own, d.heldCounts)
	if depth == g.maxDepth || len(d.held) == 0 || g.splitter.xLogX.entropy(d.rowCounts) < g.minGain || ctx.Err() != nil {
		return asLeaf
	}
	best := g.splitter.best(h, d.rowCounts)
	if best.gain < g.minGain {
		return asLeaf
	}

	var in, out growingNode
	values := g.binned.columns[best.column].values
	in.rows, out.rows = partition(d.rows, g.spare, values, best.span)
	in.held, out.held = partition(d.held, g.spare, values, best.span)
	in.rowCounts, out.rowCounts = best.inside, d.rowCounts.minus(best.inside)
	child := len(g.nodes)
	g.nodes = append(g.nodes, out, in)

	// Only the smaller side is counted. The larger is what remains.
	small, large := child+1, child
	if len(out.rows) < len(in.rows) {
		small, large = large, small
	}
	g.nodes[small].heldCounts = countClasses(g.nodes[small].held)
	g.nodes[large].heldCounts = d.heldCounts.minus(g.nodes[small].heldCounts)
	part := g.histogram(depth + 1)
	if depth+1 < g.maxDepth {
		part.fill(g.binned, g.nodes[small].rows)
		h.subtract(part)
	}
	asSubtree := g.grow(ctx, small, depth+1, part, own) + g.grow(ctx, large, depth+1, h, own)
	if asSubtree >= asLeaf+g.pruneSlack*float64(len(d.held)) {
		g.nodes = g.nodes[:child]
		return asLeaf
	}
	g.nodes[at].split = best
	g.nodes[at].child = child
	return asSubtree
}
