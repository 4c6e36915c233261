package snapshot

import (
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// contents is the part of a writer that holds what a packet will say, in the order of sending.
type contents struct {
	items   []item
	changes []change
	cursor  packet.Cursor // past the changes

	changeBits int  // about how many the changes take, with their whole entities
	records    size // of the other entities
}

// An item is what a packet has to say of one slot.
type item struct {
	slot   int32
	change int32   // one more than its place among the changes; 0 for none
	shared *record // nil if the slot is empty
	owner  *record // nil unless the peer is sent the fields for the owner only
	whole  bool    // the records follow the change
}

// A change is a [packet.Change] and an estimate of its size.
type change struct {
	packet.Change
	bits int
}

// A size is the bits of some records in delta's codes, and their cost with the model.
type size struct{ deltaBits, cost int }

func (s size) plus(r *record) size {
	if r == nil {
		return s
	}
	return size{s.deltaBits + int(r.deltaBits), s.cost + int(r.cost)}
}

func (s size) modelBits() int { return (s.cost + entropy.CostPerBit - 1) / entropy.CostPerBit }

// bits returns the size in whichever code is smaller.
func (s size) bits() int { return min(s.deltaBits, s.modelBits()) }

// bits returns about the size of the items, without an outline.
func (c *contents) bits() int { return c.changeBits + c.records.bits() }

// weigh adds an item to the sums, or takes it from them if sign is -1.
func (c *contents) weigh(it *item, sign int) {
	records := size{}.plus(it.shared).plus(it.owner)
	if it.change > 0 {
		c.changeBits += sign * c.changes[it.change-1].bits
	}
	if it.whole {
		c.changeBits += sign * records.deltaBits
		return
	}
	c.records.deltaBits += sign * records.deltaBits
	c.records.cost += sign * records.cost
}

// dropLast takes the last item out.
func (c *contents) dropLast() {
	last := &c.items[len(c.items)-1]
	c.weigh(last, -1)
	if last.change > 0 {
		c.changes = c.changes[:last.change-1]
	}
	c.items = c.items[:len(c.items)-1]
}

// gather lists the items of the peer's next slots, for as long as they seem to fit in some bits.
func (w *writer) gather(p *Peer, bits int) {
	// In a crowd most records are in no cache. Reading their sizes in a short loop of its own lets those waits overlap.
	const batch = 32
	w.contents = contents{items: w.items[:0], changes: w.changes[:0], cursor: packet.Cursor{LastID: w.reference.LastID}}
	assumed := p.chain.assumedTicks(p.tick)
	for slots := range slices.Chunk(p.order.slots[p.order.next:], batch) {
		first := len(w.items)
		w.items = slices.Grow(w.items, batch)[:first+len(slots)]
		items := w.items[first:]
		for i, index := range slots {
			items[i] = item{slot: index}
			w.fill(p, &items[i], assumed)
		}
		for i := range items {
			w.weigh(&items[i], 1)
		}
		if w.contents.bits() > bits {
			break
		}
	}
	for w.contents.bits() > bits && len(w.items) > 0 {
		w.dropLast()
	}
}

// knownTicks returns the listed ticks of a slot that are applied or assumed.
func (w *writer) knownTicks(p *Peer, s *slot, assumed uint64) uint64 {
	return (p.appliedTicks(s) | s.sent&assumed) & w.listed
}

// fill codes an item's slot against its known ticks.
func (w *writer) fill(p *Peer, it *item, assumed uint64) {
	s := &p.slots.all[it.slot]
	known := w.knownTicks(p, s, assumed)
	history := s.sinceStart(known)
	switch {
	case !s.inView:
		if replica.Has(s.present, replica.NewestAge(known)) {
			w.addChange(p, it, packet.Change{Slot: it.slot, Kind: packet.Removal})
		}
		return
	case history != 0:
		it.shared = w.sharedRecord(p.sender, p.models.inUse, s.entity, history>>1)
	case p.order.rationed && w.buildOnOldBase(p, it):
		return
	default:
		w.sendWhole(p, it, assumed)
	}
	if s.isOwned() {
		w.history = s.entity.history(history >> 1)
		it.owner = w.codeOwner(p.sender, s.entity)
	}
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
