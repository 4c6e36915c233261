package snapshot

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A decoder reads a packet's entities into scratch space, so that a packet is
// checked whole before any of it is applied.
type decoder struct {
	coverage coverage
	entries  []entry
	numbers  []int32 // a row for each entry
	changed  []int32 // the slots with a change, rising

	bits    bitio.Reader
	ranges  entropy.Decoder
	coder   entropy.Coder
	history field.History

	fitted struct {
		model  *entropy.Model
		schema *schema
	}
}

type entry struct {
	slot  int32
	class uint8
	whole bool
	id    uint64 // if whole
	age   int    // likewise: ticks since the entity came into view or teleported
}

// check reports whether a model can decode a schema's classes.
func (d *decoder) check(m *entropy.Model, s *schema) error {
	if d.fitted.model != m || d.fitted.schema != s {
		if err := m.Fits(s.layouts); err != nil {
			return fmt.Errorf("wire: %w", err)
		}
		d.fitted.model, d.fitted.schema = m, s
	}
	return nil
}

// decode reads what follows the header of a packet that is some ticks ahead of the receiver's newest.
func (d *decoder) decode(r *Receiver, body []byte, model *entropy.Model, ahead int32) error {
	h, s := &r.header, r.schema
	d.entries, d.numbers, d.changed = d.entries[:0], d.numbers[:0], d.changed[:0]
	if d.bits = bitio.NewReader(body); h.hasChanges {
		d.readChanges(h, s)
	}
	if d.bits.Broken() {
		return connection.ErrMalformed
	}
	if d.ranges = (entropy.Decoder{}); model != nil {
		d.ranges = entropy.NewDecoder(body[len(body)-d.bits.Left()/8:])
	}
	changed := d.changed
	for index := h.from; index < min(h.to, int32(len(r.slots))); index++ {
		if len(changed) > 0 && changed[0] == index {
			changed = changed[1:]
			continue
		}
		slot := &r.slots[index]
		history := slot.moved(ahead).history(d.coverage.at(index))
		if history == 0 {
			continue
		}
		class := slot.rows.classes[(h.tick-uint32(bits.TrailingZeros64(history)))%window]
		d.history = field.History{Ring: slot.rows.ring, Stride: s.stride, Tick: h.tick, Known: history >> 1}
		if row := d.add(entry{slot: index, class: class}, s); model != nil {
			d.coder.Read(&d.ranges, model, int(class), s.layouts[class], &d.history, row)
		} else {
			delta.Read(&d.bits, s.layouts[class], &d.history, row)
		}
	}
	if d.bits.Broken() || d.ranges.Broken() {
		return connection.ErrMalformed
	}
	return nil
}

func (d *decoder) readChanges(h *header, s *schema) {
	r := &d.bits
	for next := h.from; r.Bool() && !r.Broken(); {
		if next >= h.to {
			r.Break()
			return
		}
		e := entry{slot: next + int32(r.Bounded(gapOrder, int64(h.to-next-1)))}
		d.changed, next = append(d.changed, e.slot), e.slot+1
		if e.whole = r.Bool(); !e.whole {
			continue
		}
		e.id, e.class, e.age = r.Number(idOrder), uint8(r.Bits(s.classBits)), int(r.Bounded(ageOrder, window))
		if int(e.class) >= len(s.layouts) {
			r.Break()
			return
		}
		delta.ReadWhole(r, s.layouts[e.class], d.add(e, s))
	}
}

// add appends an entry, and returns its row.
func (d *decoder) add(e entry, s *schema) []int32 {
	at := len(d.numbers)
	d.entries, d.numbers = append(d.entries, e), slices.Grow(d.numbers, s.stride)[:at+s.stride]
	return d.numbers[at:]
}
