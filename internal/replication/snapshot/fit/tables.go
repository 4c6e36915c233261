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
func (f *fitter) missTable(counts []float64) entropy.Table {
	const (
		prior = 0.05
		least = entropy.FirstMiss + 32
	)
	last := len(counts)
	for last > 0 && counts[last-1] == 0 {
		last--
	}
	weights := make([]float64, min(max(last+spareSymbols, least), entropy.MaxSymbols))
	copy(weights, counts[:last])
	for s := range weights {
		weights[s] += prior
	}
	f.level(weights[entropy.FirstMiss:], stretchChance+stretchBits*f.bitPrice)
	return roots(weights)
}

// level cuts counts into stretches and gives each stretch its mean, which removes noise and is
// cheap to store. It finds the cuts that code the counts best, if each must gain a price.
func (f *fitter) level(counts []float64, price float64) {
	const longest = 40
	// The best cuts of counts[:end] lose least[end], and their last stretch starts at starts[end].
	least := make([]float64, len(counts)+1)
	starts := make([]int, len(counts)+1)
	for end := 1; end <= len(counts); end++ {
		f.Meter.Spend(15 * min(end, longest))
		least[end] = math.Inf(1)
		var sum float64
		for start := end - 1; start >= max(end-longest, 0); start-- {
			sum += counts[start]
			if loss := least[start] + price - sum*math.Log(sum/float64(end-start)); loss < least[end] {
				least[end] = loss
				starts[end] = start
			}
		}
	}
	for end := len(counts); end > 0; end = starts[end] {
		stretch := counts[starts[end]:end]
		mean := sum(stretch) / float64(len(stretch))
		for i := range stretch {
			stretch[i] = mean
		}
	}
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func (f *fitter) addRestTable(counts []float64) int {
	return f.addTable(roots([]float64{counts[entropy.Moved] + 0.5, counts[entropy.Still] + 0.5}))
}

// roots turns weights into a table. The largest takes what rounding leaves.
func roots(weights []float64) entropy.Table {
	const total = 1 << 16
	largest := slices.Index(weights, slices.Max(weights))
	table := make(entropy.Table, len(weights))
	for scale := total / sum(weights); ; scale *= 0.999 {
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
