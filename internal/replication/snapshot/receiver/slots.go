package receiver

import (
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// A world is the recent ticks of every slot. The zero value is empty.
type world struct {
	line  replica.Timeline
	slots []slot
	byID  map[uint64]int32
	// coveredAll is the ticks at which a packet covered every slot, and so also those that are not yet in the list.
	coveredAll uint64
}

type slot struct {
	replica.Track
	id uint64
	announcement
}

// store takes in the body that a decoder holds.
func (w *world) store(d *decoder, seq connection.Seq, stride int, events *events) {
	h := &d.header
	if d.ahead > 0 {
		w.advance(h.Tick, uint32(d.ahead))
	}
	age := int(w.line.Tick - h.Tick)
	w.line.Set(age, h.Time)
	for _, run := range d.covered {
		for int(run.To) > len(w.slots) {
			w.slots = append(w.slots, slot{Track: replica.Track{Held: w.coveredAll}})
		}
		for i := run.From; i < run.To; i++ {
			w.slots[i].Held |= 1 << age
		}
	}
	if d.outline.All {
		w.coveredAll |= 1 << age
	}
	for i := range d.entries {
		e := &d.entries[i]
		s := &w.slots[e.slot]
		if e.whole {
			w.assign(e.slot, e.id, events)
			s.Starts |= 1 << (age + int(e.startAge))
		}
		s.Store(age, replica.Cell{Tick: h.Tick, Seq: uint32(seq), Class: e.class, Owned: e.owned}, d.row(i, stride))
		s.unread |= 1 << age
	}
}

// advance makes a later tick the newest. It is some ticks ahead, or a window if further.
func (w *world) advance(tick, ticks uint32) {
	for i := range w.slots {
		s := &w.slots[i]
		s.Advance(&w.line, ticks)
		s.unread <<= ticks
	}
	w.coveredAll <<= ticks
	w.line.Advance(tick)
}

// assign gives a slot to an id. A sender lets a window pass before either changes hands.
func (w *world) assign(index int32, id uint64, events *events) {
	if other, ok := w.byID[id]; ok {
		if other == index {
			return
		}
		w.vacate(other, events)
	}
	w.vacate(index, events)
	if w.byID == nil {
		w.byID = make(map[uint64]int32)
	}
	w.slots[index].id = id
	w.byID[id] = index
}

func (w *world) vacate(index int32, events *events) {
	s := &w.slots[index]
	if owner, ok := w.byID[s.id]; ok && owner == index {
		delete(w.byID, s.id)
	}
	events.evict(s)
	s.ForgetEntity()
}

func (w *world) stopLingering() {
	for i := range w.slots {
		w.slots[i].StopLingering()
	}
}
