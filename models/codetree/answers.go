package codetree

import (
	"context"
	"math"
	"slices"
)

// answers holds the bin that each row falls in for each question.
type answers struct {
	edges [][]int32 // by question: the largest value in each bin but the last
	bins  []uint8   // by row, then question
	rows  int
}

func (a *answers) row(i int32) []uint8 { return a.bins[int(i)*len(a.edges):][:len(a.edges)] }

// Values within this of 0 are binned from a table.
const near = 512

type nearBins [2 * near]uint8

func newAnswers(ctx context.Context, x *Matrix, g Growth, bins int) (*answers, error) {
	const (
		leastSample, mostSample = 200, 8192 // rows that choose the edges
		chunkRows               = 1 << 14
	)
	a := &answers{edges: make([][]int32, len(g.Questions)), rows: x.rows}
	g.Meter.Spend(a.rows * len(g.Questions) / 8)
	g.Memory.bins = resized(g.Memory.bins, a.rows*len(g.Questions))
	g.Memory.nearBins = resized(g.Memory.nearBins, len(g.Questions))
	a.bins = g.Memory.bins
	tables := g.Memory.nearBins
	sample := make([]int32, min(a.rows, max(a.rows/16, leastSample), mostSample))
	for q, column := range g.Questions {
		g.Meter.Spend(2*near + 40*len(sample))
		for i := range sample {
			sample[i] = x.Row(int32(i))[column]
		}
		a.edges[q] = chooseEdges(sample, bins)
		tables[q].fill(a.edges[q])
	}
	return a, g.Meter.For(ctx, (a.rows+chunkRows-1)/chunkRows, func(chunk int) {
		for i := chunk * chunkRows; i < min((chunk+1)*chunkRows, a.rows); i++ {
			g.Meter.Spend(4 * len(g.Questions))
			row, dst := x.Row(int32(i)), a.row(int32(i))
			for q, column := range g.Questions {
				if v := row[column]; uint32(v+near) < 2*near {
					dst[q] = tables[q][v+near]
				} else {
					dst[q] = binOf(a.edges[q], v)
				}
			}
		}
	})
}

func (t *nearBins) fill(edges []int32) {
	bin := 0
	for i := range t {
		for bin < len(edges) && edges[bin] < int32(i-near) {
			bin++
		}
		t[i] = uint8(bin)
	}
}

// maskIfLess returns all ones if a is under b, and otherwise 0, without a branch.
func maskIfLess(a, b int32) int { return int((int64(a) - int64(b)) >> 63) }

// binOf is a binary search without branches, which is several times as fast on values in no order.
func binOf(edges []int32, v int32) uint8 {
	bin := 0
	for n := len(edges); n > 0; n /= 2 {
		bin += (n - n/2) & maskIfLess(edges[bin+(n-1)/2], v)
	}
	return uint8(bin)
}

// chooseEdges sorts a sample and cuts it into bins. A value weighs the square root of its count,
// so that one common value leaves bins for the rest.
func chooseEdges(sample []int32, bins int) (edges []int32) {
	slices.Sort(sample)
	var left, filled float64
	values := 0
	for rest := sample; len(rest) > 0; values++ {
		n := repeats(rest)
		left += math.Sqrt(float64(n))
		rest = rest[n:]
	}
	for ; values > 1 && len(edges) < bins-1; values-- {
		value, n := sample[0], repeats(sample)
		sample = sample[n:]
		filled += math.Sqrt(float64(n))
		next := math.Sqrt(float64(repeats(sample)))
		if room := bins - len(edges); filled+next/2 >= left/float64(room) || values <= room {
			edges = append(edges, value)
			left -= filled
			filled = 0
		}
	}
	return edges
}

// repeats counts the values at the start that equal the first.
func repeats(values []int32) int {
	n := 1
	for n < len(values) && values[n] == values[0] {
		n++
	}
	return n
}

// partition moves the rows that a split sends to AtMost to the front, and counts them. Each side keeps its order.
func (a *answers) partition(rows, spare []int32, s split) (atMost int) {
	over := 0
	for _, i := range rows {
		// The row goes on both lists, and only one of them grows. That spares a branch.
		rows[atMost] = i
		spare[over] = i
		isOver := maskIfLess(int32(s.bin), int32(a.row(i)[s.question])) & 1
		atMost += 1 - isOver
		over += isOver
	}
	copy(rows[atMost:], spare[:over])
	return atMost
}
