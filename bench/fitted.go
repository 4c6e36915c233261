package main

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// missLengths is the number of lengths that a zigzagged miss can have.
const missLengths = 33

// bitsSavedByFitting returns how much shorter delta's records of a match would be if each
// number had a Huffman code for the length of its miss, fitted on another match.
func bitsSavedByFitting(fit, test *match) float64 {
	counts, _ := countMisses(fit)
	tested, deltaBits := countMisses(test)
	fittedBits := 0
	for number := range counts {
		for missBits, codeBits := range huffmanLengths(counts[number]) {
			fittedBits += tested[number][missBits] * (codeBits + max(missBits-1, 0))
		}
	}
	return float64(deltaBits - fittedBits)
}

// countMisses counts by number and length the misses that delta writes, and returns the bits that it takes for them.
func countMisses(m *match) (counts [][missLengths]int, total int) {
	l := m.layout
	counts = make([][missLengths]int, l.Width)
	misses := make([]int32, l.Width)
	histories := map[uint64]*field.History{}
	blank := &field.History{Ring: make([]int32, field.Window*l.Width), Stride: l.Width, Known: 1}
	for i, tick := range m.ticks {
		for _, id := range tick.Gone {
			delete(histories, id)
		}
		for _, row := range tick.Rows {
			h := histories[row.ID]
			if h == nil {
				h = &field.History{Ring: make([]int32, field.Window*l.Width), Stride: l.Width}
				histories[row.ID] = h
			}
			h.Tick = uint32(i)
			if h.Known != 0 {
				// Read against a blank history, a record gives its own misses.
				var w bitio.Writer
				delta.Write(&w, l, h, row.Numbers)
				total += w.Len() - len(l.Spans)
				r := bitio.NewReader(w.Finish())
				delta.Read(&r, l, blank, misses)
				tally(counts, l, misses)
			}
			copy(h.Row(0, l.Width), row.Numbers)
			const newestThree = 0b111
			h.Known = (h.Known<<1 | 1) & newestThree
		}
	}
	return counts, total
}

// tally leaves out a field with no miss, for which delta writes only a bit.
func tally(counts [][missLengths]int, l *field.Layout, misses []int32) {
	for _, span := range l.Spans {
		if !slices.ContainsFunc(misses[span.First:span.End], func(miss int32) bool { return miss != 0 }) {
			continue
		}
		for n := span.First; n < span.End; n++ {
			counts[n][bits.Len64(bitio.Zigzag(int64(span.Turn.Wrap(misses[n]))))]++
		}
	}
}

func huffmanLengths(counts [missLengths]int) (lengths [missLengths]int) {
	type tree struct {
		weight  int
		symbols []int
	}
	var trees []tree
	for symbol, count := range counts {
		trees = append(trees, tree{count, []int{symbol}})
	}
	for len(trees) > 1 {
		slices.SortStableFunc(trees, func(a, b tree) int { return cmp.Compare(a.weight, b.weight) })
		trees[1] = tree{trees[0].weight + trees[1].weight, slices.Concat(trees[0].symbols, trees[1].symbols)}
		for _, symbol := range trees[1].symbols {
			lengths[symbol]++
		}
		trees = trees[1:]
	}
	return lengths
}
