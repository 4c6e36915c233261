package models

import "context"

// grower builds trees one after another, reusing its memory.
type grower struct {
	*problem
	binned            *binned
	minLeaf, maxDepth int
	minGain           float64 // nats
	// lenience is how much squared error on held-out rows a split may add, per
	// row, and still stay.
	lenience float64

	histograms []histogram // by depth
	spare      []sample
	nodes      []draft
}

// draft is a node of a tree that is still being built.
type draft struct {
	split
	child      int // the outside child, with the inside one next; zero in a leaf
	rows, held []sample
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

func tally(samples []sample) (c counts) {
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
func (g *grower) build(ctx context.Context, rows, held []sample) []draft {
	if g.spare == nil {
		g.spare = make([]sample, g.Len())
	}
	g.nodes = append(g.nodes[:0], draft{rows: rows, held: held})
	h := g.histogram(0)
	h.fill(g.binned, rows)
	g.grow(ctx, 0, 0, h, tally(rows), g.prior())
	return g.nodes
}

func (g *grower) histogram(depth int) histogram {
	for len(g.histograms) <= depth {
		g.histograms = append(g.histograms, make(histogram, g.classes*len(g.binned.columns)))
	}
	return g.histograms[depth]
}

// grow builds the subtree at a node, whose rows are counted in h, and returns
// its error on the held-out rows. Pruning on the way back up is the same as
// pruning afterwards.
func (g *grower) grow(ctx context.Context, at, depth int, h histogram, all counts, parent shares) float64 {
	rows, held := g.nodes[at].rows, g.nodes[at].held
	own := estimate(all, parent)
	asLeaf := squaredError(own, tally(held))
	if depth == g.maxDepth || len(held) == 0 || !g.canGain(all) || ctx.Err() != nil {
		return asLeaf
	}
	best := h.bestSplit(g.binned, g.classes, all, uint32(g.minLeaf))
	if best.gain < g.minGain {
		return asLeaf
	}

	var in, out draft
	values := g.binned.columns[best.column].values
	in.rows, out.rows = partition(rows, g.spare, values, best.span)
	in.held, out.held = partition(held, g.spare, values, best.span)
	child := len(g.nodes)
	g.nodes = append(g.nodes, out, in)
	outside := all
	for k, w := range best.inside {
		outside[k] -= w
	}
	// Only the smaller side is counted. The larger is what remains of h.
	hIn, hOut := g.histogram(depth+1), h
	if depth+1 < g.maxDepth {
		if len(in.rows) < len(out.rows) {
			hIn.fill(g.binned, in.rows)
			hOut.subtract(hIn)
		} else {
			hIn, hOut = hOut, hIn
			hOut.fill(g.binned, out.rows)
			hIn.subtract(hOut)
		}
	}
	asSubtree := g.grow(ctx, child, depth+1, hOut, outside, own) + g.grow(ctx, child+1, depth+1, hIn, best.inside, own)
	if asSubtree >= asLeaf+g.lenience*float64(len(held)) {
		g.nodes = g.nodes[:child]
		return asLeaf
	}
	g.nodes[at].split, g.nodes[at].child = best, child
	return asSubtree
}

// canGain reports whether a perfect split would reach minGain.
func (g *grower) canGain(c counts) bool {
	table := smallXLogX()
	entropy := table.of(c.total())
	for _, w := range c {
		entropy -= table.of(w)
	}
	return entropy >= g.minGain
}
