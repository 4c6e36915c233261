package receiver

import (
	"cmp"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// A decoder reads a body's entities into scratch space, so that it is checked whole before any of it is applied.
type decoder struct {
	bits   bitio.Reader
	header packet.Header
	ahead  int32 // ticks from the receiver's newest to the body's; at most a window
	bases  []*logged
	// The ticks of the bases, by their age from the body's, and those at which one base covered every slot.
	listed, listedWhole uint64

	outline packet.Outline
	covered []packet.SlotRun
	changes []packet.Change
	entries []entry
	numbers []int32 // a row for each entry

	coder entropy.Coder
	// The model in use, and its program for each class of the schema.
	model    *entropy.Model
	schema   *packet.Schema
	programs []int
}

// An entry is an entity of the body.
type entry struct {
	slot     int32
	class    uint8
	owned    bool
	whole    bool
	modelled bool
	startAge uint32 // if whole
	id       uint64
	history  field.History // unless whole
}

// markBases notes the ticks of the bases, and reports whether all are in range.
func (d *decoder) markBases(seq connection.Seq) bool {
	d.listed, d.listedWhole = 0, 0
	for _, base := range d.bases {
		age := d.header.Tick - base.Tick
		if age < 1 || age > packet.MaxAge {
			return false
		}
		base.listedBy = seq
		d.listed |= 1 << age
		if base.all {
			d.listedWhole |= 1 << age
		}
	}
	return true
}

// decode reads what follows the header.
func (d *decoder) decode(r *Receiver, b *body) error {
	s := r.streams.schema
	d.entries, d.numbers = d.entries[:0], d.numbers[:0]
	d.outline.Read(&d.bits, d.header.Model != 0)
	if d.outline.Modelled && !d.useModel(r.models.find(d.header.Model), s) {
		return ErrNoModel
	}
	d.readChanges(r, b.seq)
	if d.bits.Broken() {
		return connection.ErrMalformed
	}
	if err := d.readPlainRecords(r, b.seq); err != nil {
		return err
	}
	if d.bits.Broken() || d.outline.Modelled && !d.readModelledRecords(s, b.bytes) {
		return connection.ErrMalformed
	}
	if d.header.HasDigest && d.digest(s) != d.header.Digest {
		return ErrNoBase
	}
	return nil
}

func (d *decoder) useModel(m *entropy.Model, s *packet.Schema) bool {
	if m != nil && (m != d.model || s != d.schema) {
		d.model, d.schema = m, s
		d.programs = m.Match(s.Layouts)
	}
	return m != nil
}

// readChanges reads the changes, with the numbers of the entities that come whole.
func (d *decoder) readChanges(r *Receiver, seq connection.Seq) {
	d.changes = d.changes[:0]
	at := packet.Cursor{LastID: d.header.LastID}
	for more := d.outline.HasChanges; more; more = d.bits.Bool() {
		var c packet.Change
		c.Read(&d.bits, r.streams.schema, at)
		if d.bits.Broken() {
			return
		}
		d.changes = append(d.changes, c)
		at.Pass(&c)
		if c.Kind == packet.Whole {
			d.readWhole(r, &c, seq)
		}
	}
	d.header.LastID = at.LastID
}

func (d *decoder) readWhole(r *Receiver, c *packet.Change, seq connection.Seq) {
	s := r.streams.schema
	layout := s.Layouts[c.Class]
	row := d.add(entry{slot: c.Slot, class: c.Class, owned: c.Owned, whole: true, startAge: c.Age, id: c.ID}, s)
	if c.HasOrigin {
		d.readNear(r, c.Origin, layout, row, seq)
	} else {
		delta.ReadWhole(&d.bits, layout, row)
	}
	if c.Owned {
		delta.ReadWhole(&d.bits, layout.Owner, row)
	}
}

func (d *decoder) readNear(r *Receiver, origin int32, layout *field.Layout, row []int32, seq connection.Seq) {
	var known uint64
	if int(origin) < len(r.world.slots) {
		known = d.baseTicks(r, &r.world.slots[origin].Track, seq)
	}
	if known == 0 {
		d.bits.Break()
		return
	}
	history := r.world.slots[origin].History(d.header.Tick, known>>1)
	delta.ReadNear(&d.bits, layout, &history, row)
}

// readPlainRecords finds which slots have a record, and reads all of them that the model does not code.
func (d *decoder) readPlainRecords(r *Receiver, seq connection.Seq) error {
	slots, changes := r.world.slots, d.changes
	d.covered = append(d.covered[:0], d.outline.Runs...)
	if d.outline.All {
		end := int32(len(slots))
		if len(changes) > 0 {
			end = max(end, changes[len(changes)-1].Slot+1)
		}
		d.covered = append(d.covered, packet.SlotRun{To: end})
	}
	for _, run := range d.covered {
		for index := run.From; index < run.To; index++ {
			switch {
			case len(changes) > 0 && changes[0].Slot == index:
				if changes[0].Kind == packet.OldBase && !d.readOldRecord(r, &changes[0]) {
					return ErrNoBase
				}
				changes = changes[1:]
			case int(index) < len(slots):
				d.readRecord(r, index, seq)
			}
		}
	}
	if len(changes) > 0 { // of a slot that is not covered
		return connection.ErrMalformed
	}
	return nil
}

func (d *decoder) readRecord(r *Receiver, index int32, seq connection.Seq) {
	slot, tick := &r.world.slots[index], d.header.Tick
	known := d.baseTicks(r, &slot.Track, seq)
	base := replica.NewestAge(known)
	emptied := d.fromBody(slot.Held&^slot.Present) &^ 1
	if known != 0 && replica.NewestAge(emptied) >= base {
		d.readPlain(r, index, slot.Cell(tick-uint32(base)), slot.History(tick, known>>1))
	}
}

func (d *decoder) readOldRecord(r *Receiver, c *packet.Change) bool {
	if int(c.Slot) >= len(r.world.slots) {
		return false
	}
	slot, tick := &r.world.slots[c.Slot], d.header.Tick-c.Age
	row, ok := slot.Row(tick)
	if ok {
		d.readPlain(r, c.Slot, slot.Cell(tick), packet.OldHistory(row))
	}
	return ok
}

// baseTicks returns a slot's history: the ticks at which a base carried its entity, by their age from the body's, back to a start.
func (d *decoder) baseTicks(r *Receiver, t *replica.Track, seq connection.Seq) uint64 {
	present := d.fromBody(t.Present)
	known := present & d.listedWhole
	for rest := present & d.listed &^ d.listedWhole; rest != 0; rest &= rest - 1 {
		age := replica.NewestAge(rest)
		carrier := t.Cell(d.header.Tick - uint32(age)).Seq
		if p := r.log.place(carrier); uint32(p.seq) == carrier && p.listedBy == seq {
			known |= 1 << age
		}
	}
	base := replica.NewestAge(known)
	start := replica.NewestAge(d.fromBody(t.Starts) &^ replica.NewerThan(base))
	return known & replica.NewerThan(start+1)
}

// fromBody returns a mask with its ages counted from the body's tick.
func (d *decoder) fromBody(mask uint64) uint64 {
	if d.ahead < 0 {
		return mask >> -d.ahead
	}
	return mask << d.ahead
}

// readPlain adds the entry of a record, and reads the numbers that are in delta's codes.
func (d *decoder) readPlain(r *Receiver, index int32, base replica.Cell, history field.History) {
	s := r.streams.schema
	modelled := d.outline.Modelled && d.programs[base.Class] >= 0
	row := d.add(entry{slot: index, class: base.Class, owned: base.Owned, modelled: modelled, id: r.world.slots[index].id, history: history}, s)
	layout, h := s.Layouts[base.Class], &d.entries[len(d.entries)-1].history
	if !modelled {
		delta.Read(&d.bits, layout, h, row)
	}
	if base.Owned {
		delta.Read(&d.bits, layout.Owner, h, row)
	}
}

// readModelledRecords reads the range-coded end of the body.
func (d *decoder) readModelledRecords(s *packet.Schema, bytes []byte) bool {
	at := 8*len(bytes) - d.bits.Left()
	ranges := entropy.NewDecoderAfter(bytes[at/8:], uint(at%8))
	for i := range d.entries {
		if e := &d.entries[i]; e.modelled {
			d.coder.Read(&ranges, d.model, d.programs[e.class], s.Layouts[e.class], &e.history, d.row(i, s.Stride))
		}
	}
	return !ranges.Broken()
}

// add appends an entry, and returns its row.
func (d *decoder) add(e entry, s *packet.Schema) []int32 {
	at := len(d.numbers)
	d.entries = append(d.entries, e)
	d.numbers = slices.Grow(d.numbers, s.Stride)[:at+s.Stride]
	return d.numbers[at:]
}

func (d *decoder) row(i, stride int) []int32 { return d.numbers[i*stride:][:stride] }

// sent returns the numbers of an entry that the body gave.
func (d *decoder) sent(i int, s *packet.Schema) []int32 {
	e := &d.entries[i]
	return d.row(i, s.Stride)[:s.Layouts[e.class].SentWidth(e.owned)]
}

func (d *decoder) digest(s *packet.Schema) uint8 {
	var digest packet.Digest
	for i := range d.entries {
		digest.Add(d.entries[i].id, d.sent(i, s))
	}
	return digest.Byte(d.header.Stamp)
}

// A Row is the whole numbers of one entity.
type Row struct {
	ID      uint64
	Class   int
	Numbers []int32
}

func (d *decoder) rows(r *Receiver) []Row {
	rows := make([]Row, len(d.entries))
	for i, e := range d.entries {
		rows[i] = Row{e.id, int(e.class), d.sent(i, r.streams.schema)}
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(a.ID, b.ID) })
	return rows
}
