package snapshot

import (
	"sync"
	"sync/atomic"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/snapshot/field"
)

// A record is one entity's tick against one history, in both codes.
type record struct {
	history   uint64 // the ticks that either code reads
	delta     []byte
	deltaBits int
	symbols   []entropy.Symbol // if the sender has a model
	cost      int
}

// A recordCache shares an entity's records among the peers that have
// acknowledged the same ticks of it. Those may write at the same time.
type recordCache struct {
	filled  atomic.Int32
	mu      sync.Mutex
	records [8]record
}

func (c *recordCache) clear() { c.filled.Store(0) }

func (c *recordCache) find(history uint64) *record {
	for i := range c.filled.Load() {
		if c.records[i].history == history {
			return &c.records[i]
		}
	}
	return nil
}

// record returns an entity's record of the newest tick. It is valid until the writer's next packet.
func (w *writer) record(s *Sender, e *entity, history uint64) *record {
	known := delta.Used(history >> 1)
	if s.model != nil {
		known |= entropy.Used(history >> 1)
	}
	c := &e.records
	if r := c.find(known); r != nil {
		return r
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	r, filled := c.find(known), c.filled.Load()
	switch {
	case r != nil:
	case int(filled) < len(c.records):
		r = &c.records[filled]
		w.code(r, s, e, known)
		c.filled.Add(1)
	default:
		if w.unshared == len(w.own) {
			w.own = append(w.own, new(record))
		}
		r, w.unshared = w.own[w.unshared], w.unshared+1
		w.code(r, s, e, known)
	}
	return r
}

func (w *writer) code(r *record, s *Sender, e *entity, known uint64) {
	class := int(e.classes[e.tick%window])
	layout, values := s.schema.layouts[class], e.row(e.tick, s.schema.stride)
	w.history = field.History{Ring: e.ring, Stride: s.schema.stride, Tick: e.tick, Known: known}
	w.bits = bitio.NewWriter(r.delta[:0])
	delta.Write(&w.bits, layout, &w.history, values)
	r.history, r.deltaBits = known, w.bits.Len()
	if r.delta = w.bits.Finish(); s.model != nil {
		r.symbols, r.cost = w.coder.Symbols(r.symbols[:0], s.model, class, layout, &w.history, values)
	}
}
