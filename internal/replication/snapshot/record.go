package snapshot

import (
	"sync"
	"sync/atomic"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A record is one entity's tick against one history, in both codes.
type record struct {
	symbols         []entropy.Symbol // if the sender has a model
	delta           []byte
	cost, deltaBits int32
	class           uint8
}

// An arena holds the records that one writer has made of a tick. When it grows, those stay where they were.
type arena struct {
	tick    uint32
	records []record
	symbols []entropy.Symbol
	deltas  []byte
}

// A recordCache shares an entity's records among the peers that have
// acknowledged the same ticks of it. Those may write at the same time.
type recordCache struct {
	filled  atomic.Int32
	mu      sync.Mutex
	stale   int32 // entries that the last tick left
	entries [32]struct {
		known  uint64 // the ticks that either code reads; 0 for the entity whole
		record *record
	}
}

func (c *recordCache) clear() { c.stale = c.filled.Swap(0) }

func (c *recordCache) find(known uint64) *record {
	for _, entry := range c.entries[:c.filled.Load()] {
		if entry.known == known {
			return entry.record
		}
	}
	return nil
}

// record returns an entity's record of the newest tick. It is valid until the next.
func (w *writer) record(s *Sender, e *entity, history uint64) *record {
	known := delta.Used(history >> 1)
	if s.model != nil {
		known |= entropy.Used(history >> 1)
	}
	return w.cached(s, e, known)
}

func (w *writer) cached(s *Sender, e *entity, known uint64) *record {
	c := &e.records
	if r := c.find(known); r != nil {
		return r
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.filled.Load() == 0 {
		w.anticipate(s, e)
	}
	r := c.find(known)
	if r == nil {
		r = w.code(s, e, known)
		if filled := c.filled.Load(); int(filled) < len(c.entries) {
			c.entries[filled].known, c.entries[filled].record = known, r
			c.filled.Add(1)
		}
	}
	return r
}

// anticipate codes an entity against each history with no gap that the last tick needed.
// A crowd needs them again, and they are quicker to make and to read together.
func (w *writer) anticipate(s *Sender, e *entity) {
	const (
		fewest      = 4  // histories; so a sender with a few peers wastes nothing
		forgetEvery = 16 // ticks; then only what is asked for is made
	)
	c := &e.records
	if c.stale < fewest || (e.tick+uint32(e.id))%forgetEvery == 0 {
		return
	}
	lived, filled := (s.line.known&(e.starts^(e.starts-1)))>>1, 0
	for _, entry := range c.entries[:c.stale] {
		if known := entry.known; (known+known&-known)&known == 0 && known&^lived == 0 {
			c.entries[filled].known, c.entries[filled].record = known, w.code(s, e, known)
			filled++
		}
	}
	c.filled.Store(int32(filled))
}

func (w *writer) code(s *Sender, e *entity, known uint64) *record {
	a := &w.arena
	if a.tick != e.tick {
		*a = arena{e.tick, a.records[:0], a.symbols[:0], a.deltas[:0]}
	}
	a.records = append(a.records, record{})
	r, class := &a.records[len(a.records)-1], int(e.classes[e.tick%window])
	layout, values := s.schema.layouts[class], e.row(e.tick, s.schema.stride)
	w.history = field.History{Ring: e.ring, Stride: s.schema.stride, Tick: e.tick, Known: known}
	if w.bits = bitio.NewWriter(a.deltas); known == 0 {
		delta.WriteWhole(&w.bits, layout, values)
	} else {
		delta.Write(&w.bits, layout, &w.history, values)
	}
	deltaAt, symbolsAt := len(a.deltas), len(a.symbols)
	r.class, r.deltaBits = uint8(class), int32(w.bits.Len()-8*deltaAt)
	if a.deltas = w.bits.Finish(); s.model != nil && known != 0 {
		symbols, cost := w.coder.Symbols(a.symbols, s.model, class, layout, &w.history, values)
		a.symbols, r.cost = symbols, int32(cost)
	}
	r.delta, r.symbols = a.deltas[deltaAt:], a.symbols[symbolsAt:]
	return r
}
