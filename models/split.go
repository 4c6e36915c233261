package models

import (
	"math"
	"sync"
)

// counts holds a weight for each class.
type counts [angleClassCount]uint32

func (c *counts) total() (n uint32) {
	for _, w := range c {
		n += w
	}
	return n
}

// sample is one row's part in a tree.
type sample struct {
	row    uint32
	weight uint16 // times drawn
	class  uint8
}

// histogram holds weights by class and column, then by bin.
type histogram [][bins]uint32

func (h histogram) fill(b *binned, samples []sample) {
	clear(h)
	width := len(b.columns)
	for _, s := range samples {
		row := b.cells[int(s.row)*width:][:width]
		byColumn, weight := h[int(s.class)*width:][:len(row)], uint32(s.weight)
		for c, bin := range row {
			byColumn[c][bin%bins] += weight
		}
	}
}

func (h histogram) subtract(part histogram) {
	for i := range h {
		whole, part := &h[i], &part[i]
		for bin := range whole {
			whole[bin] -= part[bin]
		}
	}
}

// split is a test on a binned column.
type split struct {
	column int
	span
	gain   float64 // information over all the node's rows, in nats
	inside counts
}

// bestSplit returns the split of the greatest information gain that leaves
// minLeaf on each side. If there is none, its gain is zero.
func (h histogram) bestSplit(b *binned, classes int, all counts, minLeaf uint32) split {
	var best split
	table, n := smallXLogX(), all.total()
	before := table.of(n)
	for _, w := range all[:classes] {
		before -= table.of(w)
	}
	var upTo [bins]counts // running sums, without bin 0
	var sizes [bins]uint32
	for c := range b.columns {
		absent := uint32(0)
		clear(sizes[:])
		for k := range classes {
			byBin, sum := &h[k*len(b.columns)+c], uint32(0)
			absent += byBin[0]
			for bin := 1; bin < bins; bin++ {
				sum += byBin[bin]
				upTo[bin][k] = sum
				sizes[bin] += sum
			}
		}
		for _, s := range b.columns[c].spans {
			below, last := (s.first-1)%bins, s.last%bins
			size := sizes[last] - sizes[below]
			if size < minLeaf || n-size < minLeaf || s.needsMissing && absent == 0 {
				continue
			}
			gain := before - table.of(size) - table.of(n-size)
			for k, w := range all[:classes] {
				in := upTo[last][k] - upTo[below][k]
				gain += table.of(in) + table.of(w-in)
			}
			if gain > best.gain {
				best = split{column: c, span: s, gain: gain}
				for k := range classes {
					best.inside[k] = upTo[last][k] - upTo[below][k]
				}
			}
		}
	}
	return best
}

// xLogX tabulates x·ln x for the small counts that most nodes have.
type xLogX [1 << 14]float64

var smallXLogX = sync.OnceValue(func() *xLogX {
	t := new(xLogX)
	for x := 1; x < len(t); x++ {
		t[x] = largeXLogX(uint32(x))
	}
	return t
})

func (t *xLogX) of(x uint32) float64 {
	if x < uint32(len(t)) {
		return t[x]
	}
	return largeXLogX(x)
}

//go:noinline
func largeXLogX(x uint32) float64 { return float64(x) * math.Log(float64(x)) }

// partition moves the samples inside s to the front and returns both parts.
// They stay in order of row, which keeps reads of the table moving forwards.
func partition(samples, spare []sample, values []uint8, s span) (inside, outside []sample) {
	in, out := 0, 0
	for _, x := range samples {
		samples[in], spare[out] = x, x
		is := bit(values[x.row]-s.first <= s.last-s.first)
		in, out = in+is, out+1-is
	}
	copy(samples[in:], spare[:out])
	return samples[:in], samples[in:]
}
