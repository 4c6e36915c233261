package snapshot

import (
	"math/bits"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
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

	items   []item
	slots   []int32
	fetched uint64

	arena   arena
	coder   entropy.Coder
	history field.History
	bits    bitio.Writer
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
	w.wholes, w.deltaBits, w.cost = 0, 0, 0
	for from := h.from; from < h.to; from += batchSlots {
		for _, it := range w.gather(p, from, min(from+batchSlots, h.to)) {
			if !w.take(p, it, room, useModel) {
				h.to = it.slot
				break
			}
		}
	}
}

// batchSlots is how many slots are gathered at a time, which bounds the work for those that turn out not to fit.
const batchSlots = 512

// An item is what a packet has to say of one slot.
type item struct {
	record *record // nil for a removal
	slot   int32
	change bool // the entity is sent whole, or removed
}

// gather lists the items of some slots.
func (w *writer) gather(p *Peer, from, to int32) []item {
	items := w.items[:0]
	w.slots = p.appendAwake(w.slots[:0], from, to)
	for _, slot := range w.slots {
		l, acked := &p.links[slot], w.coverage.at(slot)
		switch history, here := l.history(acked), l.present&1 == 1; {
		case here && history != 0 && l.starts&(history&-history-1) == 0:
			items = append(items, item{w.record(p.sender, l.entity, history), slot, false})
		case here:
			items = append(items, item{w.cached(p.sender, l.entity, 0), slot, true})
		case history != 0:
			items = append(items, item{nil, slot, true})
		case !l.inView && l.present != 0 && l.present&(acked^(acked-1)) == 0: // a later tick without it has arrived
			p.sleep(slot)
		}
	}
	w.items = items
	w.fetchRecords()
	return items
}

// take adds an item to the packet, if it fits.
func (w *writer) take(p *Peer, it item, room int, useModel bool) bool {
	if r := it.record; !it.change {
		if w.deltaBits, w.cost = w.deltaBits+int(r.deltaBits), w.cost+int(r.cost); !w.fits(room, useModel) {
			w.deltaBits, w.cost = w.deltaBits-int(r.deltaBits), w.cost-int(r.cost)
			return false
		}
		w.records = append(w.records, r)
		return true
	}
	before := w.changes
	if w.change(p.sender.schema, it, &p.links[it.slot]); !w.fits(room, useModel) {
		w.changes = before
		return false
	}
	if it.record != nil {
		w.wholes++
	}
	return true
}

func (w *writer) fits(room int, useModel bool) bool {
	byDelta, byEntropy := w.sizes()
	return byDelta <= room || useModel && byEntropy <= room
}

func (w *writer) change(s *schema, it item, l *link) {
	c, whole := &w.changes, it.record
	c.Bool(true)
	c.Number(uint64(it.slot-w.lastChange), gapOrder)
	w.lastChange = it.slot + 1
	if c.Bool(whole != nil); whole == nil {
		return
	}
	c.Number(l.id, idOrder)
	c.Bits(uint64(whole.class), s.classBits)
	c.Number(uint64(bits.TrailingZeros64(l.starts)), ageOrder)
	c.Copy(whole.delta, int(whole.deltaBits))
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
			out.Copy(r.delta, int(r.deltaBits))
		}
		return out.Finish()
	}
	w.fetchSymbols()
	encoder := entropy.NewEncoder(out.Finish())
	for _, r := range w.records {
		encoder.Put(r.symbols)
	}
	return encoder.Finish()
}
