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

func newAnswers(ctx context.Context, x Matrix, questions []int, bins int) (*answers, error) {
	const (
		sampleRows = 8192
		chunkRows  = 1 << 14
		near       = 1024 // values this close to 0 are binned from a table
	)
	a := &answers{edges: make([][]int32, len(questions)), rows: len(x.Values) / x.Width}
	a.bins = make([]uint8, a.rows*len(questions))
	tables := make([][2 * near]uint8, len(questions))
	sample := make([]int32, min(a.rows, sampleRows))
	for q, column := range questions {
		for i := range sample {
			sample[i] = x.row(int32(i))[column]
		}
		a.edges[q] = chooseEdges(sample, bins)
		bin := 0
		for v := range int32(2 * near) {
			for bin < len(a.edges[q]) && a.edges[q][bin] < v-near {
				bin++
			}
			tables[q][v] = uint8(bin)
		}
	}
	var chunks []int
	for first := 0; first < a.rows; first += chunkRows {
		chunks = append(chunks, first)
	}
	return a, each(ctx, chunks, func(first int) {
		for i := int32(first); i < int32(min(first+chunkRows, a.rows)); i++ {
			row, dst := x.row(i), a.row(i)
			for q, column := range questions {
				if v := row[column]; uint32(v+near) < 2*near {
					dst[q] = tables[q][v+near]
				} else {
					dst[q] = binOf(a.edges[q], v)
				}
			}
		}
	})
}

// binOf is a binary search without branches, which is several times as fast on values in no order.
func binOf(edges []int32, v int32) uint8 {
	bin := 0
	for n := len(edges); n > 0; n /= 2 {
		bin += (n - n/2) & int((int64(edges[bin+(n-1)/2])-int64(v))>>63)
	}
	return uint8(bin)
}

// chooseEdges sorts a sample and cuts it into bins. A value weighs the square root of its count,
// so that one common value leaves bins for the rest.
func chooseEdges(sample []int32, bins int) (edges []int32) {
	slices.Sort(sample)
	var values []int32
	var weights []float64
	var left, filled float64
	for len(sample) > 0 {
		n := 1
		for n < len(sample) && sample[n] == sample[0] {
			n++
		}
		values, weights = append(values, sample[0]), append(weights, math.Sqrt(float64(n)))
		left, sample = left+math.Sqrt(float64(n)), sample[n:]
	}
	for i := 0; i+1 < len(values) && len(edges) < bins-1; i++ {
		filled += weights[i]
		if room := bins - len(edges); filled+weights[i+1]/2 >= left/float64(room) || len(values)-i <= room {
			edges = append(edges, values[i])
			left, filled = left-filled, 0
		}
	}
	return edges
}

// partition moves the rows that a split sends to AtMost to the front, and counts them. Each side keeps its order.
func (a *answers) partition(rows, spare []int32, s split) (n int) {
	over := 0
	for _, i := range rows {
		rows[n], spare[over] = i, i
		side := int(uint32(s.bin-int(a.row(i)[s.question])) >> 31)
		n, over = n+1-side, over+side
	}
	copy(rows[n:], spare[:over])
	return n
}
