package snapshot

import (
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// Under a tight budget, a slot's last row may be older than any base that a header can list.
// Its record then names that one row, which is an old base.

func (w *writer) buildOnOldBase(p *Peer, it *item) bool {
	row, age, ok := p.oldBase(it.slot)
	if !ok {
		return false
	}
	s := &p.slots.all[it.slot]
	w.addChange(p, it, packet.Change{Slot: it.slot, Kind: packet.OldBase, Age: age})
	w.history = packet.OldHistory(row)
	it.shared = w.codeShared(p.sender, p.models.inUse, s.entity)
	if s.isOwned() {
		it.owner = w.codeOwner(p.sender, s.entity)
	}
	return true
}

// oldBase returns the newest row of a slot that the receiver is known to have, if a record can build on it.
func (p *Peer) oldBase(index int32) (row []int32, age uint32, ok bool) {
	s := &p.slots.all[index]
	// The places that the receiver has stored rows in since. A row keeps its place until one a whole number of windows later takes it.
	var taken uint64
	if newest := replica.NewestAge(p.appliedTicks(s)); newest < window {
		age = uint32(newest)
		row = s.entity.row(p.tick - age)
		ok = replica.Has(s.present, newest) && replica.NewestAge(s.starts) >= newest
	} else if s.is(archived) && s.starts == 0 {
		row, age, taken, ok = p.slots.archives[index].newestApplied(p.tick, p.sender.schema.Stride)
		taken |= s.sent
	}
	return row, age, ok && !replica.Has(taken, int(age%window)) && age <= p.tick-p.sent.floorTick && age <= packet.MaxBaseAge
}

func (a *archive) newestApplied(now uint32, stride int) (numbers []int32, age uint32, taken uint64, ok bool) {
	if a.cut || a.partial {
		return nil, 0, 0, false
	}
	for i, row := range slices.Backward(a.rows) {
		age = now - row.tick
		if row.applied {
			return a.row(i, stride), age, taken, row.present
		}
		if row.started {
			break
		}
		taken |= 1 << (age % window)
	}
	return nil, 0, 0, false
}

// A hold keeps a slot out of the one snapshot that would take the place of its old base.
// That snapshot could otherwise overtake the packet that needs the row.
type hold struct {
	slot int32
	tick uint32
	seq  connection.Seq // of that packet
}

// holdOldBase notes that the packet just sent has a change with an old base.
func (p *Peer) holdOldBase(c *packet.Change) {
	p.holds = append(p.holds, hold{c.Slot, p.tick + window - c.Age%window, p.sent.last()})
}

// applyHolds takes the slots that are held out of the newest snapshot. They must be in rising order.
func (p *Peer) applyHolds() {
	p.holds = slices.DeleteFunc(p.holds, func(h hold) bool { return p.sent.isApplied(h.seq) || int32(p.tick-h.tick) > 0 })
	o := &p.order
	for _, h := range p.holds {
		if h.tick != p.tick {
			continue
		}
		if at, found := slices.BinarySearch(o.slots, h.slot); found {
			o.slots = slices.Delete(o.slots, at, at+1)
			o.partial = true
		}
	}
}
