package models

import (
	"math"
	"slices"
)

// split is a test on a binned column.
type split struct {
	column int
	span
	gain   float64 // information over all the node's rows, in nats
	inside counts
}

// xLogX tabulates x·ln x.
type xLogX []float64

func newXLogX(most int) xLogX {
	t := make(xLogX, most+1)
	for x := 1; x <= most; x++ {
		t[x] = float64(x) * math.Log(float64(x))
	}
	return t
}

// entropy returns the information in the classes of all of a node's rows, in nats.
func (t xLogX) entropy(c counts) float64 {
	entropy := t[c.total()]
	for _, w := range c {
		entropy -= t[w]
	}
	return entropy
}

// A splitter finds the best split of one node after another, reusing its memory.
type splitter struct {
	columns []binnedColumn
	pairs   int
	minLeaf uint32
	xLogX   xLogX

	// Of the node.
	size    uint32
	entropy float64
	weights [angleClassCount / 2]pair

	// Of one column.
	upTo   [bins][angleClassCount / 2]pair // running sums, without bin 0
	sizes  [bins]uint32                    // the same, of all classes
	filled uint64                          // the set of bins that hold any weight
	spans  []span                          // those that part the rows in different ways
}

// best returns the split of the greatest information gain that leaves
// minLeaf on each side. If there is none, its gain is zero.
func (s *splitter) best(h histogram, all counts) split {
	var best split
	s.startNode(all)
	for c := range s.columns {
		s.sum(h[c:])
		s.listSpans(s.columns[c].candidates)
		if span, gain := s.bestSpan(); gain > best.gain {
			best = split{column: c, span: span, gain: gain, inside: s.inside(span)}
		}
	}
	return best
}

func (s *splitter) startNode(all counts) {
	s.size = all.total()
	s.entropy = s.xLogX.entropy(all)
	clear(s.weights[:])
	for k, w := range all {
		s.weights[k/2] += pairOf(k, w)
	}
}

// sum takes in the first column of h.
func (s *splitter) sum(h histogram) {
	var totals [bins]pair
	var absent pair
	for p := range s.upTo[0][:s.pairs] {
		byBin := &h[p*len(s.columns)]
		absent += byBin[0]
		var sum pair
		for bin := 1; bin < bins; bin++ {
			sum += byBin[bin]
			s.upTo[bin][p] = sum
			totals[bin] += sum
		}
	}
	filled := uint64(oneIfLess(0, absent.total()))
	var below uint32
	for bin := 1; bin < bins; bin++ {
		size := totals[bin].total()
		s.sizes[bin] = size
		filled |= uint64(oneIfLess(below, size)) << bin
		below = size
	}
	s.filled = filled
}

// listSpans leaves out the candidates that repeat an earlier one on this node's rows. Most
// nodes have few rows, so most do. It has no branch, since that would be mispredicted.
func (s *splitter) listSpans(candidates []candidate) {
	spans := slices.Grow(s.spans[:0], len(candidates))[:len(candidates)]
	filled := s.filled
	kept := 0
	for _, c := range candidates {
		spans[kept] = c.span
		kept += bit(filled&c.differs != 0) & bit(filled&c.needs == c.needs)
	}
	s.spans = spans[:kept]
}

func (s *splitter) bestSpan() (best span, most float64) {
	table, weights := s.xLogX, s.weights[:s.pairs]
	for _, span := range s.spans {
		below, last := (span.first-1)%bins, span.last%bins
		size := s.sizes[last] - s.sizes[below]
		if min(size, s.size-size) < s.minLeaf {
			continue
		}
		gain := s.entropy - table[size] - table[s.size-size]
		from, to := &s.upTo[below], &s.upTo[last]
		for p, all := range weights {
			in := to[p] - from[p]
			out := all - in
			gain += table[in.even()] + table[out.even()]
			gain += table[in.odd()] + table[out.odd()]
		}
		if gain > most {
			best = span
			most = gain
		}
	}
	return best, most
}

func (s *splitter) inside(span span) (c counts) {
	for p := range s.pairs {
		in := s.upTo[span.last][p] - s.upTo[span.first-1][p]
		c[2*p], c[2*p+1] = in.even(), in.odd()
	}
	return c
}
