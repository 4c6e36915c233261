package snapshot

import (
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// A record is one entity's newest row, coded against some of its past.
type record struct {
	deltaBits int32
	// cost is its size in a packet that uses the model, in units of entropy.CostPerBit.
	cost     int32
	modelled bool   // it has symbols; if not, such a packet has it in delta's codes too
	short    uint32 // the first bits of delta, which are mostly all of it
	symbols  []entropy.Symbol
	delta    []byte
}

const shortBits = 32

func (r *record) bits() float64 { return float64(r.cost) / entropy.CostPerBit }

// An arena holds the records that one writer has made of a tick. When it grows, those stay where they were.
type arena struct {
	tick    uint32
	records []record
	symbols []entropy.Symbol
	deltas  []byte
}

// A recordCache shares an entity's records among the peers that build on
// the same ticks of it, as all on a chain do. They may write at the same time.
type recordCache struct {
	filled  atomic.Int32
	mu      sync.Mutex
	entries [24]struct {
		key    uint64
		record *record
	}
}

func (c *recordCache) clear() { c.filled.Store(0) }

func (c *recordCache) find(key uint64) *record {
	for _, entry := range c.entries[:c.filled.Load()] {
		if entry.key == key {
			return entry.record
		}
	}
	return nil
}

// A recordKey names a record in a cache. Most of a packet's records have the same.
type recordKey struct {
	book  *codebook
	known uint64
	used  uint64 // the known ticks that the codes read, which alone tell one record from another
	value uint64
}

func newRecordKey(book *codebook, known uint64) recordKey {
	k := recordKey{book: book, known: known, used: delta.Used(known)}
	if book.model != nil {
		k.used |= entropy.Used(known)
	}
	if known != 0 { // a whole entity is the same in every codebook
		k.value = k.used | uint64(book.number)<<packet.MaxAge
	}
	return k
}

// sharedRecord returns an entity's record against the known ticks of a [field.History], or whole if there are none.
// It is valid until the next snapshot.
func (w *writer) sharedRecord(s *Sender, book *codebook, e *entity, known uint64) *record {
	if known != w.key.known || book != w.key.book {
		w.key = newRecordKey(book, known)
	}
	key, used := w.key.value, w.key.used
	c := &e.records
	if r := c.find(key); r != nil {
		return r
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if r := c.find(key); r != nil {
		return r
	}
	r := w.code(s, book, e, used)
	if filled := c.filled.Load(); int(filled) < len(c.entries) {
		c.entries[filled].key, c.entries[filled].record = key, r
		c.filled.Add(1)
	}
	return r
}

// code is sharedRecord with no sharing.
func (w *writer) code(s *Sender, book *codebook, e *entity, known uint64) *record {
	w.history = e.history(known)
	return w.codeShared(s, book, e)
}

func (e *entity) history(known uint64) field.History {
	return field.History{Ring: e.ring, Stride: len(e.latest), Tick: e.tick, Known: known}
}

func (e *entity) newestClass() uint8 { return e.classes[e.tick%window] }

// codeShared codes the fields that every peer is sent, against the writer's history.
func (w *writer) codeShared(s *Sender, book *codebook, e *entity) *record {
	class := e.newestClass()
	layout := s.schema.Layouts[class]
	r := w.codeDelta(layout, e)
	if program := book.programs[class]; program >= 0 && w.history.Known != 0 {
		a := &w.arena
		first := len(a.symbols)
		symbols, cost := w.coder.Symbols(a.symbols, book.model, program, layout, &w.history, e.row(e.tick))
		a.symbols = symbols
		r.symbols, r.cost, r.modelled = symbols[first:], int32(cost), true
	}
	return r
}

// codeDelta codes the fields of a layout in delta's codes, against the writer's history.
func (w *writer) codeDelta(layout *field.Layout, e *entity) *record {
	out := w.startRecord(e.tick)
	if w.history.Known == 0 {
		delta.WriteWhole(out, layout, e.row(e.tick))
	} else {
		delta.Write(out, layout, &w.history, e.row(e.tick))
	}
	return w.endRecord()
}

// startRecord returns where to write a record of a tick, in delta's codes.
func (w *writer) startRecord(tick uint32) *bitio.Writer {
	a := &w.arena
	if a.tick != tick {
		*a = arena{tick, a.records[:0], a.symbols[:0], a.deltas[:0]}
	}
	w.bits = bitio.NewWriter(a.deltas)
	return &w.bits
}

func (w *writer) endRecord() *record {
	a := &w.arena
	first := len(a.deltas)
	bits := int32(w.bits.Len() - 8*first)
	a.deltas = w.bits.Finish()
	var short [shortBits / 8]byte
	copy(short[:], a.deltas[first:])
	a.records = append(a.records, record{
		deltaBits: bits, cost: bits * entropy.CostPerBit, short: binary.LittleEndian.Uint32(short[:]), delta: a.deltas[first:],
	})
	return &a.records[len(a.records)-1]
}
