package codetree

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/mlreckon/mlreckon/internal/pace"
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
func FitTables(ctx context.Context, x *Matrix, symbols []uint8, o TableOptions) (tree *Tree[int], counts [][]float64, err error) {
	o.Memory = cmp.Or(o.Memory, new(Memory))
	a, err := newAnswers(ctx, x, o.Growth, tableBins)
	if err != nil {
		return nil, nil, err
	}
	o.Meter.Spend(len(symbols))
	f := &tableFit{answers: a, groups: make([]uint8, len(symbols)), meter: o.Meter, memory: o.Memory}
	for i, symbol := range symbols {
		f.groups[i] = o.Groups[symbol]
	}
	tree = &Tree[int]{}
	leaves, err := grow(ctx, tree, a, o.Growth, f.examine)
	if err != nil {
		return nil, nil, err
	}
	counts = make([][]float64, len(leaves))
	for i, leaf := range leaves {
		o.Meter.Spend(200 + 3*len(leaf.rows))
		counts[i] = make([]float64, len(o.Groups))
		for _, row := range leaf.rows {
			counts[i][symbols[row]]++
		}
	}
	counts, tableOf := cluster(counts, o)
	for i, leaf := range leaves {
		leaf.tree.Leaf = tableOf[i]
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

type tableFit struct {
	answers *answers
	groups  []uint8 // by row
	meter   *pace.Meter
	memory  *Memory
}

// examine returns the split that best separates the groups of a leaf's rows.
func (f *tableFit) examine(_ *int, rows []int32) (best split) {
	if len(rows) < 2*leastTable {
		return best
	}
	questions := len(f.answers.edges)
	f.meter.Spend(150 * questions)
	histograms := f.memory.histograms.Get()
	defer f.memory.histograms.Put(histograms)
	*histograms = resized(*histograms, questions)
	bins := *histograms
	clear(bins)
	sample := rows[:min(len(rows), 20000+len(rows)/8)]
	var whole histogram
	for _, i := range sample {
		f.meter.Spend(10 + 3*questions/2)
		group := f.groups[i] % MaxGroups
		whole[group]++
		for q, bin := range f.answers.row(i)[:len(bins)] {
			bins[q][bin][group]++
		}
	}
	for q, edges := range f.answers.edges {
		f.meter.Spend(50 * len(edges))
		if s := bestBin(bins[q][:len(edges)], whole, int32(len(sample))); s.gain > best.gain {
			best = split{q, s.bin, s.gain}
		}
	}
	best.gain *= float64(len(rows)) / float64(len(sample))
	return best
}

// bestBin returns the best split of one question's bins. The last bin is left out, as no split follows it.
func bestBin(bins []histogram, whole histogram, rows int32) (best split) {
	small := smallNLogN()
	before := whole.cost(small, rows)
	var atMost histogram
	var n int32
	over := whole
	for bin := range bins {
		if bins[bin] == (histogram{}) {
			continue
		}
		for group, count := range &bins[bin] {
			atMost[group] += count
			over[group] -= count
			n += count
		}
		if min(n, rows-n) < leastTable {
			continue
		}
		if gain := before - atMost.cost(small, n) - over.cost(small, rows-n); gain > best.gain {
			best = split{bin: bin, gain: gain}
		}
	}
	return best
}

// cluster groups rows of counts by k-means on code length. Each new cluster starts from the
// row that is coded worst. It returns the clusters' counts and each row's cluster.
func cluster(counts [][]float64, o TableOptions) (sums [][]float64, nearest []int) {
	nearest = make([]int, len(counts))
	own := make([]float64, len(counts))    // each row's length in a table of its own
	excess := make([]float64, len(counts)) // and what it loses in its cluster's
	lengths := make([]float64, len(o.Groups))
	offer := func(table int, sum []float64) {
		o.Meter.Spend(len(sum) * (15 + len(counts)))
		setCodeLengths(lengths, sum)
		for i, row := range counts {
			if e := dot(row, lengths) - own[i]; table == 0 || e < excess[i] {
				nearest[i] = table
				excess[i] = e
			}
		}
	}
	for i, row := range counts {
		o.Meter.Spend(15 * len(row))
		setCodeLengths(lengths, row)
		own[i] = dot(row, lengths)
	}
	sums = sumClusters(counts, nearest)
	for range 6 {
		for table, sum := range sums {
			offer(table, sum)
		}
		// Clusters are added over several rounds, so that the earlier ones settle first.
		for table := len(sums); table < min(o.Tables, 4*len(sums)+4); table++ {
			worst := slices.Index(excess, slices.Max(excess))
			if excess[worst] < o.TablePenalty {
				break
			}
			offer(table, counts[worst])
		}
		o.Meter.Spend(2 * len(counts) * len(lengths))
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
			table = len(sums)
			sums = append(sums, make([]float64, len(row)))
			renumbered[nearest[i]] = table
		}
		nearest[i] = table
		for symbol, n := range row {
			sums[table][symbol] += n
		}
	}
	return sums
}

func setCodeLengths(lengths, counts []float64) {
	const prior = 0.05
	rows := prior * float64(len(counts))
	for _, n := range counts {
		rows += n
	}
	for symbol, n := range counts {
		lengths[symbol] = math.Log(rows / (n + prior))
	}
}
