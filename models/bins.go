package models

import (
	"context"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
)

// bins is how many values a binned column can take. Bin 0 is for missing ones.
const bins = 64

// binned is a table reduced to small integers, on which a split is found by
// counting where it would otherwise take a sort.
type binned struct {
	columns []binnedColumn // only those that can split the rows
	cells   []uint8        // the same bins, row by row
}

type binnedColumn struct {
	attr       int
	low        []float32 // by bin: the least value in it
	high       []float32 // by bin: the greatest
	candidates []candidate
	values     []uint8 // by row
}

// span is a split: the bins first to last go one way, and all others,
// including bin 0, go the other.
type span struct{ first, last uint8 }

// set returns the span's bins, one to a bit.
func (s span) set() uint64 { return 2<<s.last - 1<<s.first }

// A candidate is a span worth trying on a node whose rows are in some of the
// bins of differs, and in all of those of needs. On any other it repeats an earlier one.
type candidate struct {
	span
	differs, needs uint64
}

// missingBin is the set of bin 0. The complement of a span needs it, since they differ only in where missing values go.
const missingBin = 1

func binTable(ctx context.Context, t *Table) (*binned, error) {
	columns := make([]binnedColumn, len(t.Cols))
	err := parallel.For(ctx, len(columns), func(a int) {
		if t.Attrs[a].Kind == Nominal {
			columns[a] = binLevels(t.Attrs[a], t.Cols[a])
		} else {
			columns[a] = binNumbers(t.Attrs[a], t.Cols[a])
		}
		columns[a].attr = a
	})
	if err != nil {
		return nil, err
	}
	columns = slices.DeleteFunc(columns, func(c binnedColumn) bool { return len(c.candidates) == 0 })
	width := len(columns)
	cells := make([]uint8, t.Len()*width)
	err = parallel.Chunks(ctx, t.Len(), chunkRows, func(from, to int) {
		for c := range columns {
			dst := cells[from*width+c:]
			for i, bin := range columns[c].values[from:to] {
				dst[i*width] = bin
			}
		}
	})
	return &binned{columns, cells}, err
}

// binLevels gives each common level a bin, and a split against all others.
func binLevels(a Attribute, col []float32) binnedColumn {
	levels := commonLevels(a, col, bins-1)
	if len(levels) == 0 {
		return binnedColumn{}
	}
	c := binnedColumn{low: append([]float32{missing}, levels...), values: make([]uint8, len(col))}
	c.high = c.low
	binOf := make([]uint8, len(a.Levels))
	for i, level := range levels {
		bin := uint8(i + 1)
		binOf[int(level)] = bin
		c.add(span{bin, bin}, span{}, 0)
	}
	for i, v := range col {
		if level, ok := a.level(v); ok {
			c.values[i] = binOf[level]
		}
	}
	return c
}

// binNumbers cuts a column at its quantiles.
func binNumbers(a Attribute, col []float32) binnedColumn {
	sample, total := samplePresent(col, min(max(len(col)/32, 512), 8192))
	if len(sample) == 0 {
		return binnedColumn{}
	}
	slices.Sort(sample)
	c := binnedColumn{low: []float32{missing, -math.MaxFloat32}, high: []float32{missing}}
	for i, start := 1, 0; i < len(sample) && len(c.low) < bins; i++ {
		// The remaining values share the remaining bins. One that can fill a bin
		// alone gets a cut on both sides.
		share := (len(sample) - start) / (bins - len(c.high))
		full := i-start >= share
		common := sample[i] == sample[min(i+share, len(sample)-1)]
		if sample[i] == sample[i-1] || !full && !common {
			continue
		}
		cut := float32((float64(sample[i-1]) + float64(sample[i])) / 2)
		if cut == sample[i] {
			cut = sample[i-1]
		}
		c.high = append(c.high, cut)
		c.low = append(c.low, math.Nextafter32(cut, math.MaxFloat32))
		start = i
	}
	c.high = append(c.high, math.MaxFloat32)
	c.listSpans(a.Kind, total < len(col))
	c.assign(col)
	return c
}

func (c *binnedColumn) listSpans(kind Kind, anyMissing bool) {
	top := uint8(len(c.high) - 1)
	var lower, upper, arc span // the last of each shape
	for bin := uint8(1); bin < top; bin++ {
		lower = c.add(span{1, bin}, lower, 0)
		if anyMissing {
			upper = c.add(span{bin + 1, top}, upper, missingBin)
		}
		// An arc round zero separates turning from not turning in one split,
		// and keeps the two ends of the circle together.
		if kind == Angle && c.high[bin] > 0 {
			if first, _ := slices.BinarySearch(c.high[1:], -c.high[bin]); first > 0 {
				arc = c.add(span{uint8(first + 1), bin}, arc, 0)
			}
		}
	}
	if anyMissing {
		c.add(span{1, top}, span{}, missingBin)
	}
}

// add makes s a candidate, and returns it. The earlier span is one with the same needs, or else zero.
func (c *binnedColumn) add(s, earlier span, needs uint64) span {
	differs := (s.set() ^ earlier.set()) &^ missingBin
	c.candidates = append(c.candidates, candidate{s, differs, needs})
	return s
}

// assign bins every row by a binary search. Its steps are arithmetic, since
// branches would be mispredicted half the time and comparisons' flags would
// chain each row to the one before.
func (c *binnedColumn) assign(col []float32) {
	// Values below the finite numbers fall in bin 0, and the last step sends those above them there too.
	high := [bins]int64{rank(-math.MaxFloat32) - 1}
	for bin := 1; bin < bins; bin++ {
		high[bin] = rank(c.high[min(bin, len(c.high)-1)])
	}
	values := make([]uint8, len(col))
	for i, v := range col {
		r := rank(v)
		b := allOnesIfLess(high[31], r) & 32
		b |= allOnesIfLess(high[b+15], r) & 16
		b |= allOnesIfLess(high[b+7], r) & 8
		b |= allOnesIfLess(high[b+3], r) & 4
		b |= allOnesIfLess(high[b+1], r) & 2
		b |= allOnesIfLess(high[b], r) & 1
		values[i] = uint8(b &^ allOnesIfLess(high[bins-1], r))
	}
	c.values = values
}

// allOnesIfLess returns a mask, which is 0 unless a < b.
func allOnesIfLess(a, b int64) int64 { return (a - b) >> 63 }

// rank returns an integer that sorts as v does. The two zeros are equal, and a
// NaN lies beyond an infinity.
func rank(v float32) int64 {
	bits := int32(math.Float32bits(v))
	magnitude := bits & math.MaxInt32
	sign := bits >> 31 // all ones if negative, which makes the next line negate
	return int64(magnitude ^ sign - sign)
}
