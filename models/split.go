package models

import "slices"

// counts holds a weight for each class.
type counts [angleClassCount]uint32

func (c counts) total() (n uint32) {
	for _, w := range c {
		n += w
	}
	return n
}

func (c counts) plus(d counts) counts {
	for k, w := range d {
		c[k] += w
	}
	return c
}

func (c counts) minus(d counts) counts {
	for k, w := range d {
		c[k] -= w
	}
	return c
}

// sample is one row's part in a tree: the row, its class and how many times it
// was drawn. It is one word because moving samples is much of a tree's cost.
// From the top, it holds 26 bits of row, 3 of class and 3 of weight less one.
type sample uint32

const maxWeight = 8 // about one row in a million is drawn more often

func newSample(row int, class, weight uint8) sample {
	return sample(row)<<6 | sample(class)<<3 | sample(min(weight, maxWeight)-1)
}

func (s sample) row() int       { return int(s >> 6) }
func (s sample) class() int     { return int(s >> 3 & 7) }
func (s sample) weight() uint32 { return uint32(s&7) + 1 }

// A pair holds the weights of an even class and, in its upper half, of the next. One addition serves both.
type pair uint64

func pairOf(class int, weight uint32) pair { return pair(weight) << (class % 2 * 32 % 64) }

func (p pair) even() uint32  { return uint32(p) }
func (p pair) odd() uint32   { return uint32(p >> 32) }
func (p pair) total() uint32 { return p.even() + p.odd() }

// pairsOf returns how many pairs hold some classes.
func pairsOf(classes int) int { return (classes + 1) / 2 }

// histogram holds weights by pair of classes and column, then by bin.
type histogram [][bins]pair

func (h histogram) fill(b *binned, samples []sample) {
	clear(h)
	width := len(b.columns)
	if width == 0 {
		return
	}
	for batch := range slices.Chunk(samples, 64) {
		b.prefetch(batch)
		for _, s := range batch {
			h[s.class()/2*width:].add(b.cells[s.row()*width:][:width], pairOf(s.class(), s.weight()))
		}
	}
}

func (h histogram) add(row []uint8, weight pair) {
	for ; len(row) >= 8 && len(h) >= 8; row, h = row[8:], h[8:] {
		h[0][row[0]%bins] += weight
		h[1][row[1]%bins] += weight
		h[2][row[2]%bins] += weight
		h[3][row[3]%bins] += weight
		h[4][row[4]%bins] += weight
		h[5][row[5]%bins] += weight
		h[6][row[6]%bins] += weight
		h[7][row[7]%bins] += weight
	}
	for c, bin := range row {
		h[c][bin%bins] += weight
	}
}

// prefetch reads both ends of some rows in a loop so short that their cache
// misses overlap. Go has no prefetch instruction, and would drop the reads if
// the function were inlined.
//
//go:noinline
func (b *binned) prefetch(samples []sample) (sum uint8) {
	cells := b.cells
	width := len(b.columns)
	for _, s := range samples {
		sum += cells[s.row()*width] + cells[s.row()*width+width-1]
	}
	return sum
}

func (h histogram) subtract(part histogram) {
	for i := range h {
		whole := &h[i]
		part := &part[i]
		for bin := range whole {
			whole[bin] -= part[bin]
		}
	}
}

// partition moves the samples inside s to the front and returns both parts.
// They stay in order of row, which keeps reads of the table moving forwards.
func partition(samples, spare []sample, values []uint8, s span) (inside, outside []sample) {
	in, out := 0, 0
	var sides [256]uint8
	for batch := range slices.Chunk(samples, len(sides)) {
		// Looking up a batch before moving it keeps each cache miss from
		// waiting on the store before it.
		s.sides(sides[:len(batch)], batch, values)
		n := separate(samples[in:], spare[out:], batch, sides[:len(batch)])
		in, out = in+n, out+len(batch)-n
	}
	copy(samples[in:], spare[:out])
	return samples[:in], samples[in:]
}

// sides writes 1 for each sample outside s, and 0 for the others.
//
//go:noinline
func (s span) sides(dst []uint8, samples []sample, values []uint8) {
	width := uint32(s.last - s.first)
	for i, x := range samples {
		dst[i] = oneIfLess(width, uint32(values[x.row()]-s.first))
	}
}

// oneIfLess compares two numbers under 2³¹ without a branch.
func oneIfLess(a, b uint32) uint8 { return uint8((a - b) >> 31) }

// separate copies samples by their side, and returns how many are inside.
//
//go:noinline
func separate(inside, outside, samples []sample, sides []uint8) int {
	out := 0
	for i, x := range samples {
		inside[i-out], outside[out] = x, x
		out += int(sides[i])
	}
	return len(samples) - out
}
