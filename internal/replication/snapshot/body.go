package snapshot

import (
	"cmp"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// body is the part of a writer that makes a packet's body.
type body struct {
	items   []item // in the order of sending
	sorted  []item // by slot, if that differs
	changes []change
	cursor  packet.Cursor // past those, in the order of sending
	outline packet.Outline
	symbols [][]entropy.Symbol

	out       bitio.Writer
	bytes     []byte
	headerEnd int // in bits
	deltaSize int // the bytes that the body would take in delta's codes alone
}

// An item is what a packet has to say of one slot.
type item struct {
	slot   int32
	change int32   // one more than its place among the changes; 0 for none
	shared *record // nil if the slot is empty
	owner  *record // nil unless the peer is sent the fields for the owner only
	whole  bool    // the records follow the change
}

// A change is one with about how many bits it takes.
type change struct {
	packet.Change
	bits int
}

// A size is the bits of some items in delta's codes, and their cost with the model.
type size struct{ deltaBits, cost int }

func (s *size) addRecord(r *record) {
	if r != nil {
		s.deltaBits += int(r.deltaBits)
		s.cost += int(r.cost)
	}
}

func (s *size) addBits(n int) {
	s.deltaBits += n
	s.cost += n * entropy.CostPerBit
}

func (s size) modelBits() int { return (s.cost + entropy.CostPerBit - 1) / entropy.CostPerBit }

// bits returns the size in whichever code is smaller.
func (s size) bits() int { return min(s.deltaBits, s.modelBits()) }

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
		records := w.writeFraming(p, items)
		over := w.out.Len() + records.bits() - 8*room
		if over <= 0 || len(items) == 0 {
			w.deltaSize = (w.out.Len() + records.deltaBits + 7) / 8
			w.writeRecords(items)
			w.envelope.Body = w.bytes
			return
		}
		// The outline was left out of the estimate.
		for dropped := (size{}); dropped.bits() < over && len(w.items) > 0; {
			w.addSize(&dropped, &w.items[len(w.items)-1])
			dropped.addBits(1)
			w.items = w.items[:len(w.items)-1]
		}
	}
}

// gather lists the items of the peer's next slots, for as long as they seem to fit in some bits.
func (w *writer) gather(p *Peer, bits int) {
	// In a crowd most records are in no cache. Reading their sizes in a short loop of its own lets those waits overlap.
	const batch = 32
	w.items, w.changes = w.items[:0], w.changes[:0]
	w.cursor = packet.Cursor{LastID: w.reference.LastID}
	usable := p.chain.assumedTicks(p.tick)
	var total size
	for slots := range slices.Chunk(p.order.slots[p.order.next:], batch) {
		first := len(w.items)
		for _, index := range slots {
			w.items = append(w.items, w.itemOf(p, index, usable))
		}
		for i := first; i < len(w.items); i++ {
			w.addSize(&total, &w.items[i])
			if total.deltaBits > bits && total.modelBits() > bits {
				w.items = w.items[:i]
				return
			}
		}
	}
}

func (w *writer) addSize(total *size, it *item) {
	total.addRecord(it.shared)
	total.addRecord(it.owner)
	if it.change > 0 {
		total.addBits(w.changes[it.change-1].bits)
	}
}

// knownTicks returns the listed ticks of a slot that are applied or assumed.
func (w *writer) knownTicks(p *Peer, s *slot, assumed uint64) uint64 {
	return (p.appliedTicks(s) | s.sent&assumed) & w.listed
}

// itemOf codes a slot against its known ticks.
func (w *writer) itemOf(p *Peer, index int32, assumed uint64) item {
	s, it := &p.slots.all[index], item{slot: index}
	known := w.knownTicks(p, s, assumed)
	base, start := replica.NewestAge(known), replica.NewestAge(s.starts)
	switch {
	case !s.inView:
		if replica.Has(s.present, base) {
			w.addChange(p, &it, packet.Change{Slot: index, Kind: packet.Removal})
		}
		return it
	case known != 0 && base <= start:
		known &= replica.NewerThan(start + 1)
		it.shared = w.sharedRecord(p.sender, p.models.inUse, s.entity, known>>1)
	case p.order.rationed && w.buildOnOldBase(p, &it):
		return it
	default:
		known = 0
		w.sendWhole(p, &it, assumed)
	}
	if s.isOwned() {
		w.history = s.entity.history(known >> 1)
		it.owner = w.codeOwner(p.sender, s.entity)
	}
	return it
}

func (w *writer) sendWhole(p *Peer, it *item, assumed uint64) {
	s := &p.slots.all[it.slot]
	it.whole = true
	it.shared = w.sharedRecord(p.sender, p.models.inUse, s.entity, 0)
	c := packet.Change{
		Slot: it.slot, Kind: packet.Whole, Age: uint32(replica.NewestAge(s.starts)),
		ID: s.entity.id, Class: s.entity.newestClass(), Owned: s.isOwned(),
	}
	w.useOrigin(p, it, &c, assumed)
	w.addChange(p, it, c)
}

func (w *writer) codeOwner(s *Sender, e *entity) *record {
	return w.codeDelta(s.schema.Layouts[e.newestClass()].Owner, e)
}

func (w *writer) addChange(p *Peer, it *item, c packet.Change) {
	w.changes = append(w.changes, change{c, c.Len(p.sender.schema, w.cursor)})
	w.cursor.Pass(&c)
	it.change = int32(len(w.changes))
}

func (w *writer) bySlot(p *Peer) []item {
	if !p.order.shuffled {
		return w.items
	}
	w.sorted = append(w.sorted[:0], w.items...)
	slices.SortFunc(w.sorted, func(a, b item) int { return cmp.Compare(a.slot, b.slot) })
	return w.sorted
}

// writeFraming writes all of the body that comes before the records, and returns their size.
func (w *writer) writeFraming(p *Peer, items []item) (records size) {
	schema, o := p.sender.schema, &w.outline
	all := p.phase == opened && len(items) == len(p.order.slots) && !p.order.partial
	*o = packet.Outline{All: all, Runs: o.Runs[:0]}
	for i := range items {
		it := &items[i]
		o.HasChanges = o.HasChanges || it.change > 0
		if !it.whole {
			records.addRecord(it.shared)
			records.addRecord(it.owner)
		}
	}
	if !o.All {
		w.listRuns(p, items)
	}
	hasModel := w.header.Model != 0
	o.Modelled = hasModel && records.modelBits() <= records.deltaBits
	if w.header.HasDigest {
		w.header.Digest = w.digest(p, items)
	}
	o.Write(w.startBody(schema), hasModel)
	w.header.LastID = w.reference.LastID
	if o.HasChanges {
		w.writeChanges(schema, items)
	}
	return records
}

// listRuns describes the items' slots. A run may pass over sleeping slots, which are empty.
func (w *writer) listRuns(p *Peer, items []item) {
	o := &w.outline
	for i := range items {
		index := items[i].slot
		if last := len(o.Runs) - 1; last >= 0 && p.slots.nextAwake(o.Runs[last].To) == index {
			o.Runs[last].To = index + 1
		} else {
			o.Runs = append(o.Runs, packet.SlotRun{From: index, To: index + 1})
		}
	}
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
			w.copyDelta(it.owner)
		}
	}
	w.out.Bool(false)
	w.header.LastID = at.LastID
}

func (w *writer) copyDelta(r *record) {
	if r != nil {
		w.out.Copy(r.delta, int(r.deltaBits))
	}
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
		w.copyDelta(it.owner)
	}
	used := uint(w.out.Len() % 8)
	w.bytes = w.out.Finish()
	if len(w.symbols) > 0 {
		w.bytes = entropy.AppendAfter(w.bytes, used, w.symbols)
	}
}
