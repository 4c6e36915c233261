package fit

import "math"

// A sharedTable is the counts behind a table that any of a class's numbers may use.
type sharedTable struct {
	index  int // among the program's tables
	counts []float64
	rows   float64
}

// addMissTable returns the index of a table for some counts. If an earlier table is
// much the same, the two become one, which saves its bytes and is fitted on more rows.
func (f *fitter) addMissTable(counts []float64) int {
	rows := sum(counts)
	var nearest *sharedTable
	least := tableBits * f.bitPrice
	for _, t := range f.missTables {
		if loss := f.lossInSharing(t, counts, rows, least); loss < least {
			nearest, least = t, loss
		}
	}
	if nearest == nil {
		nearest = &sharedTable{index: f.addTable(nil)}
		f.missTables = append(f.missTables, nearest)
	}
	nearest.add(counts)
	f.Tables[nearest.index] = f.missTable(nearest.counts)
	return nearest.index
}

func (t *sharedTable) add(counts []float64) {
	for s, n := range counts {
		if s == len(t.counts) {
			t.counts = append(t.counts, 0)
		}
		t.counts[s] += n
		t.rows += n
	}
}

// lossInSharing returns the nats that one table for both would lose, beyond what two gain by chance.
// It gives up once that is sure to be over a limit.
func (f *fitter) lossInSharing(t *sharedTable, counts []float64, rows, limit float64) (loss float64) {
	symbols := max(len(t.counts), len(counts))
	share := rows / (rows + t.rows)
	for s := 0; s < symbols && loss < limit+symbolChance*float64(symbols-s); s++ {
		f.Meter.Spend(30)
		ours, theirs := countOf(counts, s), countOf(t.counts, s)
		if both := ours + theirs; both > 0 {
			loss += surprise(ours, share*both) + surprise(theirs, (1-share)*both) - symbolChance
		}
	}
	return loss
}

func countOf(counts []float64, symbol int) float64 {
	if symbol >= len(counts) {
		return 0
	}
	return counts[symbol]
}

// surprise is a count's part of the Kullback-Leibler divergence from what was expected, in nats.
func surprise(count, expected float64) float64 {
	if count == 0 {
		return 0
	}
	return count * math.Log(count/expected)
}
