package snapshot

import "github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"

// A crowd's peers read far more memory than the caches hold. These loops read what
// the next step needs, and are so short that their waits overlap. They sum into
// fetched only so that the compiler keeps them.

func (w *writer) fetchLinks(links []link) {
	for _, slot := range w.slots {
		w.fetched += links[slot].present + uint64(links[slot].tick)
	}
	for _, slot := range w.slots {
		if e := links[slot].entity; e != nil {
			if filled := e.records.filled.Load(); filled > 0 { // another peer may be writing the rest
				w.fetched += e.records.entries[filled-1].known
			}
		}
	}
}

func (w *writer) fetchRecords() {
	for _, it := range w.items {
		if it.record != nil {
			w.fetched += uint64(it.record.cost)
		}
	}
}

func (w *writer) fetchSymbols() {
	for _, r := range w.records {
		if len(r.symbols) > 0 && r.symbols[0] == (entropy.Symbol{}) {
			w.fetched++
		}
	}
}
