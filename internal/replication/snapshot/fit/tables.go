package fit

import (
	"math"
	"math/bits"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/models/codetree"
)

// likelySymbol foresees the coder's choice: for no change it takes the cheaper of two symbols.
func likelySymbol(change, guess int32) uint8 {
	if change == 0 && max(guess, -guess) >= 4 {
		return entropy.Unchanged
	}
	symbol, _, _ := entropy.MissSymbol(change - guess)
	return uint8(symbol)
}

// missGroups puts the symbols up to the largest seen into groups: Unchanged, 0, and for each sign seven ranges of size.
func missGroups(symbols []uint8) []uint8 {
	var counts [entropy.MaxSymbols]int
	largest := entropy.FirstMiss
	for _, s := range symbols {
		counts[s]++
		largest = max(largest, int(s))
	}
	// The ranges are octaves, widened if more than one miss in 200 would fall past them.
	top, beyond := largest, 0
	for ; top > entropy.FirstMiss && 200*(beyond+counts[top]) < len(symbols); top-- {
		beyond += counts[top]
	}
	const ranges = codetree.MaxGroups/2 - 1
	octave := func(symbol int) int {
		size := (symbol - entropy.FirstMiss + 1) / 2
		if size > 8 {
			return 4 + (size-9)/4
		}
		return bits.Len(uint(max(size-1, 0)))
	}
	groups := make([]uint8, largest+1)
	for s := entropy.FirstMiss + 1; s <= largest; s++ {
		groups[s] = uint8(2 + 2*min(octave(s)*ranges/max(octave(top), ranges), ranges-1) + s&1)
	}
	groups[entropy.FirstMiss] = 1
	return groups
}

// A table goes an octave past the largest miss that it has seen.
const spareSymbols = 8

// missTable smooths the counts of a number's symbols.
func missTable(counts []float64) entropy.Table {
	const (
		prior = 0.03
		rare  = 2
		least = entropy.FirstMiss + 32
	)
	last := len(counts)
	for last > 0 && counts[last-1] == 0 {
		last--
	}
	counts = append(slices.Clip(counts[:last]), make([]float64, min(max(last+spareSymbols, least), entropy.MaxSymbols)-last)...)
	weights := make([]float64, len(counts))
	for s, count := range counts {
		weights[s] = count + prior
		if s >= entropy.FirstMiss && count < rare {
			// A rare miss is about as likely as its neighbours in size.
			near, sum := counts[max(s-5, entropy.FirstMiss):min(s+6, len(counts))], 0.0
			for _, n := range near {
				sum += min(n, rare)
			}
			weights[s] = prior + count/3 + sum/float64(len(near))*2/3
		}
	}
	return roots(weights)
}

func restTable(counts []float64) entropy.Table {
	return roots([]float64{counts[entropy.Moved] + 0.5, counts[entropy.Still] + 0.5})
}

// roots turns weights into a table. The largest takes what rounding leaves.
func roots(weights []float64) entropy.Table {
	const total = 1 << 16
	var sum float64
	for _, w := range weights {
		sum += w
	}
	largest := slices.Index(weights, slices.Max(weights))
	table := make(entropy.Table, len(weights))
	for scale := total / sum; ; scale *= 0.999 {
		rest := total
		for s, w := range weights {
			if s != largest {
				table[s] = uint8(max(1, math.Round(math.Sqrt(w*scale))))
				rest -= int(table[s]) * int(table[s])
			}
		}
		if float64(rest) > 0.9*scale*weights[largest] {
			return table
		}
	}
}
