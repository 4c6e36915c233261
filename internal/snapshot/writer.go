package snapshot

import (
	"math/bits"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/snapshot/field"
)

// A writer is the scratch space in which one peer at a time makes a packet.
type writer struct {
	header   header
	coverage coverage
	buf      []byte

	// The packet so far. Its changes are the entities that are sent whole, or removed.
	changes         bitio.Writer
	changeBuf       []byte
	lastChange      int32
	records         []*record
	wholes          int
	deltaBits, cost int

	own      []*record // those that no cache had room for
	unshared int       // how many of them are in use
	coder    entropy.Coder
	history  field.History
	bits     bitio.Writer
}

// sizes returns the bytes of the payload so far in each code. Entropy's may come out a little smaller.
func (w *writer) sizes() (byDelta, byEntropy int) {
	changes := w.changes.Len()
	if changes > 0 {
		changes++ // the bit that ends them
	}
	const costPerByte = 8 * entropy.CostPerBit
	return (changes + w.deltaBits + 7) / 8, (changes+7)/8 + (w.cost+costPerByte-1)/costPerByte
}

// fill takes in a peer's slots from the header's first up to its last, and moves
// that back to the first slot that does not fit in room bytes.
func (w *writer) fill(p *Peer, room int, useModel bool) {
	h := &w.header
	w.changes, w.lastChange, w.records = bitio.NewWriter(w.changeBuf[:0]), h.from, w.records[:0]
	w.wholes, w.deltaBits, w.cost, w.unshared = 0, 0, 0, 0
	for slot := h.from; slot < h.to; slot++ {
		l := &p.links[slot]
		history := l.history(w.coverage.at(slot))
		here, changes := l.present&1 == 1, w.changes
		var r *record
		switch {
		case here && history != 0 && l.starts&(history&-history-1) == 0:
			r = w.record(p.sender, l.entity, history)
			w.deltaBits, w.cost = w.deltaBits+r.deltaBits, w.cost+r.cost
		case here || history != 0:
			w.change(p.sender.schema, slot, l)
		default:
			continue
		}
		switch byDelta, byEntropy := w.sizes(); {
		case byDelta > room && (!useModel || byEntropy > room):
			if w.changes, h.to = changes, slot; r != nil {
				w.deltaBits, w.cost = w.deltaBits-r.deltaBits, w.cost-r.cost
			}
		case r != nil:
			w.records = append(w.records, r)
		case here:
			w.wholes++
		}
	}
}

func (w *writer) change(s *schema, slot int32, l *link) {
	c := &w.changes
	c.Bool(true)
	c.Number(uint64(slot-w.lastChange), gapOrder)
	w.lastChange = slot + 1
	if c.Bool(l.present&1 == 1); l.present&1 == 0 {
		return
	}
	e := l.entity
	class := e.classes[e.tick%window]
	c.Number(e.id, idOrder)
	c.Bits(uint64(class), s.classBits)
	c.Number(uint64(bits.TrailingZeros64(l.starts)), ageOrder)
	delta.WriteWhole(c, s.layouts[class], e.row(e.tick, s.stride))
}

// appendPayload appends the changes, and then the records in the header's code.
func (w *writer) appendPayload(buf []byte) []byte {
	out, changes := bitio.NewWriter(buf), w.changes.Len()
	if w.changeBuf = w.changes.Finish(); changes > 0 {
		out.Copy(w.changeBuf, changes)
		out.Bool(false)
	}
	if w.header.kind == deltaPacket {
		for _, r := range w.records {
			out.Copy(r.delta, r.deltaBits)
		}
		return out.Finish()
	}
	encoder := entropy.NewEncoder(out.Finish())
	for _, r := range w.records {
		encoder.Put(r.symbols)
	}
	return encoder.Finish()
}
