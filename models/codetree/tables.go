package codetree

import (
	"context"
	"math"
	"slices"
	"sync"
)

// TableOptions says what a tree of tables may use.
type TableOptions struct {
	Growth
	// Groups gives each symbol's group, from 0 to 15. Splits are judged on groups, since single rare symbols would show mostly noise.
	Groups []uint8
	// Leaves share at most Tables tables. Each must gain TablePenalty.
	Tables       int
	TablePenalty float64
}

const (
	// MaxGroups limits [TableOptions.Groups].
	MaxGroups  = 16
	tableBins  = 48
	leastTable = 30 // rows in a leaf
)

// FitTables fits a tree whose leaves name tables, and returns how often each symbol came in each table.
func FitTables(ctx context.Context, x Matrix, symbols []uint8, o TableOptions) (tree *Tree[int], counts [][]float64, err error) {
	a, err := newAnswers(ctx, x, o.Questions, tableBins)
	if err != nil {
		return nil, nil, err
	}
	groups := make([]uint8, len(symbols))
	for i, symbol := range symbols {
		groups[i] = o.Groups[symbol]
	}
	tree = &Tree[int]{}
	leaves, err := grow(ctx, tree, a, o.Growth, func(_ *int, rows []int32) split { return bestGrouping(a, groups, rows) })
	if err != nil {
		return nil, nil, err
	}
	counts = make([][]float64, len(leaves))
	for i, b := range leaves {
		counts[i] = make([]float64, len(o.Groups))
		for _, row := range b.rows {
			counts[i][symbols[row]]++
		}
	}
	counts, tableOf := cluster(counts, o.Tables, o.TablePenalty)
	for i, b := range leaves {
		b.tree.Leaf = tableOf[i]
	}
	mergeTwins(tree)
	return tree, counts, nil
}

// mergeTwins removes the questions whose answers lead to the same table.
func mergeTwins(t *Tree[int]) {
	if t.Over == nil {
		return
	}
	mergeTwins(t.AtMost)
	mergeTwins(t.Over)
	if t.AtMost.Over == nil && t.Over.Over == nil && t.AtMost.Leaf == t.Over.Leaf {
		*t = *t.Over
	}
}

// A histogram counts the rows in each group.
type histogram [MaxGroups]int32

var smallNLogN = sync.OnceValue(func() []float32 {
	table := make([]float32, 1<<12)
	for n := 1; n < len(table); n++ {
		table[n] = float32(float64(n)*math.Log(float64(n)) - 0.5)
	}
	return table
})

func nLogN(small []float32, n int32) float64 {
	if int(n) < len(small) {
		return float64(small[n])
	}
	return float64(n)*math.Log(float64(n)) - 0.5
}

// cost returns the length of the rows' groups when coded at their own frequencies. Each
// group that occurs adds half a nat, which is what fitting its frequency gains by chance.
func (h *histogram) cost(small []float32, rows int32) float64 {
	sum := nLogN(small, rows)
	for _, n := range h {
		sum -= nLogN(small, n)
	}
	return sum
}

func bestGrouping(a *answers, groups []uint8, rows []int32) (best split) {
	if len(rows) < 2*leastTable {
		return best
	}
	sample := rows[:min(len(rows), 20000+len(rows)/8)]
	bins := make([][tableBins]histogram, len(a.edges))
	var whole histogram
	for _, i := range sample {
		group := groups[i] % MaxGroups
		whole[group]++
		for q, bin := range a.row(i)[:len(bins)] {
			bins[q][bin][group]++
		}
	}
	small, all := smallNLogN(), int32(len(sample))
	before := whole.cost(small, all)
	for q, edges := range a.edges {
		atMost, over, n := histogram{}, whole, int32(0)
		for bin := range edges {
			if bins[q][bin] == (histogram{}) {
				continue
			}
			for group, count := range &bins[q][bin] {
				atMost[group], over[group], n = atMost[group]+count, over[group]-count, n+count
			}
			if min(n, all-n) < leastTable {
				continue
			}
			if gain := before - atMost.cost(small, n) - over.cost(small, all-n); gain > best.gain {
				best = split{q, bin, gain}
			}
		}
	}
	best.gain *= float64(len(rows)) / float64(all)
	return best
}

// cluster groups rows of counts by k-means on code length. Each new cluster starts from the
// row that is coded worst. It returns the clusters' counts and each row's cluster.
func cluster(counts [][]float64, most int, penalty float64) (sums [][]float64, nearest []int) {
	nearest = make([]int, len(counts))
	own, excess := make([]float64, len(counts)), make([]float64, len(counts))
	offer := func(table int, sum []float64) {
		lengths := codeLengths(sum)
		for i, row := range counts {
			if e := dot(row, lengths) - own[i]; table == 0 || e < excess[i] {
				nearest[i], excess[i] = table, e
			}
		}
	}
	for i, row := range counts {
		own[i] = dot(row, codeLengths(row))
	}
	sums = sumClusters(counts, nearest)
	for range 6 {
		for table, sum := range sums {
			offer(table, sum)
		}
		// Clusters are added over several rounds, so that the earlier ones settle first.
		for table := len(sums); table < min(most, 4*len(sums)+4); table++ {
			worst := slices.Index(excess, slices.Max(excess))
			if excess[worst] < penalty {
				break
			}
			offer(table, counts[worst])
		}
		sums = sumClusters(counts, nearest)
	}
	return sums, nearest
}

// sumClusters adds up each cluster's rows, and renumbers the clusters so that none is empty.
func sumClusters(counts [][]float64, nearest []int) (sums [][]float64) {
	renumbered := map[int]int{}
	for i, row := range counts {
		table, ok := renumbered[nearest[i]]
		if !ok {
			table, sums = len(sums), append(sums, make([]float64, len(row)))
			renumbered[nearest[i]] = table
		}
		nearest[i] = table
		for symbol, n := range row {
			sums[table][symbol] += n
		}
	}
	return sums
}

func codeLengths(counts []float64) []float64 {
	const prior = 0.05
	rows := prior * float64(len(counts))
	for _, n := range counts {
		rows += n
	}
	lengths := make([]float64, len(counts))
	for symbol, n := range counts {
		lengths[symbol] = math.Log(rows / (n + prior))
	}
	return lengths
}
