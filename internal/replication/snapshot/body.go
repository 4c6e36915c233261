package snapshot

import (
	"cmp"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// body is the part of a writer that makes a packet's body.
type body struct {
	contents
	sorted  []item // by slot, if that differs from the order of sending
	outline packet.Outline
	symbols [][]entropy.Symbol

	out       bitio.Writer
	bytes     []byte
	headerEnd int // in bits
	deltaSize int // the bytes that the body would take in delta's codes alone
}

// startBody writes the header.
func (w *writer) startBody(s *packet.Schema) *bitio.Writer {
	w.out = bitio.NewWriter(w.bytes[:0])
	w.out.Bits(0, w.envelope.Lead())
	w.header.Write(&w.out, s, w.reference)
	w.headerEnd = w.out.Len()
	return &w.out
}

// writeBody puts in the envelope a body with as many of the peer's next slots as fit in room bytes.
func (w *writer) writeBody(p *Peer, room int) {
	w.gather(p, 8*room-w.headerEnd)
	if len(w.items) < p.order.left() && p.order.next == 0 && p.putOwnedFirst() {
		w.gather(p, 8*room-w.headerEnd)
	}
	for {
		items := w.bySlot(p)
		w.writeFraming(p, items)
		over := w.out.Len() + w.records.bits() - 8*room
		if over <= 0 || len(items) == 0 {
			w.deltaSize = (w.out.Len() + w.records.deltaBits + 7) / 8
			w.writeRecords(items)
			w.envelope.Body = w.bytes
			return
		}
		// The outline was left out of the estimate. Each item takes at least about a bit of it.
		goal := w.contents.bits() + len(w.items) - over
		for len(w.items) > 0 && w.contents.bits()+len(w.items) > goal {
			w.dropLast()
		}
	}
}

func (w *writer) bySlot(p *Peer) []item {
	if !p.order.shuffled {
		return w.items
	}
	w.sorted = append(w.sorted[:0], w.items...)
	slices.SortFunc(w.sorted, func(a, b item) int { return cmp.Compare(a.slot, b.slot) })
	return w.sorted
}

// writeFraming writes all of the body that comes before the records.
func (w *writer) writeFraming(p *Peer, items []item) {
	schema, o := p.sender.schema, &w.outline
	all := p.phase == opened && len(items) == len(p.order.slots) && !p.order.partial
	*o = packet.Outline{All: all, Runs: o.Runs[:0], HasChanges: len(w.changes) > 0}
	if !o.All {
		w.listRuns(p, items)
	}
	hasModel := w.header.Model != 0
	o.Modelled = hasModel && w.records.modelBits() <= w.records.deltaBits
	if w.header.HasDigest {
		w.header.Digest = w.digest(p, items)
	}
	o.Write(w.startBody(schema), hasModel)
	w.header.LastID = w.reference.LastID
	if o.HasChanges {
		w.writeChanges(schema, items)
	}
}

// listRuns describes the items' slots. A run may pass over sleeping slots, which are empty.
func (w *writer) listRuns(p *Peer, items []item) {
	if len(items) == 0 {
		return
	}
	run := packet.SlotRun{From: items[0].slot, To: items[0].slot}
	for i := range items {
		index := items[i].slot
		if index != run.To && index != p.slots.nextAwake(run.To) {
			w.outline.Runs = append(w.outline.Runs, run)
			run.From = index
		}
		run.To = index + 1
	}
	w.outline.Runs = append(w.outline.Runs, run)
}

func (w *writer) digest(p *Peer, items []item) uint8 {
	var d packet.Digest
	for i := range items {
		if s := &p.slots.all[items[i].slot]; s.inView {
			width := p.sender.schema.Layouts[s.entity.newestClass()].SentWidth(s.isOwned())
			d.Add(s.entity.id, s.entity.row(p.tick)[:width])
		}
	}
	return d.Byte(w.header.Stamp)
}

// writeChanges follows each change with a bit that says whether there is another.
func (w *writer) writeChanges(s *packet.Schema, items []item) {
	at := packet.Cursor{LastID: w.reference.LastID}
	for i := range items {
		it := &items[i]
		if it.change == 0 {
			continue
		}
		if at.Slot > 0 {
			w.out.Bool(true)
		}
		c := &w.changes[it.change-1].Change
		c.Write(&w.out, s, at)
		at.Pass(c)
		if it.whole {
			w.copyDelta(it.shared)
		}
		if it.whole && it.owner != nil {
			w.copyDelta(it.owner)
		}
	}
	w.out.Bool(false)
	w.header.LastID = at.LastID
}

func (w *writer) copyDelta(r *record) {
	if r.deltaBits <= shortBits {
		w.out.Bits(uint64(r.short), uint(r.deltaBits))
		return
	}
	w.out.Copy(r.delta, int(r.deltaBits))
}

// writeRecords ends the body: with the records in delta's codes, and then those that the model codes.
func (w *writer) writeRecords(items []item) {
	w.symbols = w.symbols[:0]
	for i := range items {
		it := &items[i]
		switch {
		case it.whole || it.shared == nil:
			continue
		case w.outline.Modelled && it.shared.modelled:
			w.symbols = append(w.symbols, it.shared.symbols)
		default:
			w.copyDelta(it.shared)
		}
		if it.owner != nil {
			w.copyDelta(it.owner)
		}
	}
	used := uint(w.out.Len() % 8)
	w.bytes = w.out.Finish()
	if len(w.symbols) > 0 {
		w.bytes = entropy.AppendAfter(w.bytes, used, w.symbols)
	}
}
