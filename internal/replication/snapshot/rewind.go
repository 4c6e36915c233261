package snapshot

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// Rewind sets e to an entity as the receiver drew it in a view. It reports false
// if the receiver did not draw it, the view is more than a window old, or it may rest on a row that is not kept.
//
// It gives the rows that the receiver had to a track like the receiver's own, and draws that.
func (p *Peer) Rewind(v replica.View, id uint64, e *replica.Entity) bool {
	p.CatchUp()
	line := &p.sender.line
	index, ok := p.slots.byID[id]
	newestSeq := p.Unwrap(v.Newest)
	newest := p.sent.find(newestSeq)
	if !ok || newest == nil || p.tick-newest.Tick >= window || v.Time < line.Time(replica.OldestAge(line.Known)) {
		return false
	}
	w := p.sender.writers.Get()
	defer p.sender.writers.Put(w)
	r := &w.replay
	r.start(&p.sent, index, newestSeq, v)
	s := p.slots.all[index]
	s.moveTo(p.tick)
	from := window - 1
	if s.is(archived) {
		a := p.slots.archives[index]
		r.playArchive(a, p.sender.schema.Stride)
		from = int(min(p.tick-a.through, window)) - 1
	}
	for age := from; age >= 0; age-- {
		r.playRecent(&s, age, line)
	}
	r.advance(newest.Tick)
	e.ID = id
	return r.missing == 0 && r.track.Draw(p.sender.schema, &r.line, v.Time, r.line.Reached(v.Time), e)
}

// A replay rebuilds what a receiver held of one slot, oldest tick first.
type replay struct {
	log    *sentLog
	slot   int32
	newest connection.Seq // of the view
	runs   packet.Runs    // likewise
	time   time.Duration  // likewise

	track replica.Track
	line  replica.Timeline
	cut   bool // the entity has started since the last tick that was held
	// missing is the last packet whose row the view may be drawn from, and is not kept; 0 for none.
	missing connection.Seq
}

func (r *replay) start(log *sentLog, slot int32, newest connection.Seq, v replica.View) {
	r.log, r.slot, r.newest = log, slot, newest
	r.runs = packet.UnpackRuns(r.runs[:0], v.Arrived)
	r.time = v.Time
	r.missing = 0
	r.track.ForgetEntity()
	r.track.Held = 0
	r.line.Known = 0
	r.cut = false
}

// held reports whether the view had a packet. For one that is further back than the view says, it goes by the acks.
func (r *replay) held(seq connection.Seq, applied bool) bool {
	if seq > r.newest {
		return false
	}
	if in, known := r.runs.Has(int(r.newest - seq)); known && seq > 0 {
		return in
	}
	return applied
}

func (r *replay) playArchive(a *archive, stride int) {
	for seq := max(a.missingFrom, r.newest-connection.Window); seq <= a.missingTo && r.missing == 0; seq++ {
		if r.held(seq, false) {
			r.missing = a.missingTo
		}
	}
	for i, row := range a.rows {
		r.cut = r.cut || row.started
		if r.held(row.seq, row.applied) {
			r.play(row.seq, replica.Cell{Tick: row.tick, Class: row.class, Owned: row.owned}, row.time, row.present, a.row(i, stride))
		}
	}
	r.cut = r.cut || a.cut
}

func (r *replay) playRecent(s *slot, age int, line *replica.Timeline) {
	tick := s.tick - uint32(age)
	r.cut = r.cut || replica.Has(s.starts, age)
	if !replica.Has(s.sent, age) {
		return
	}
	if seq := r.log.carrier(tick, r.slot); r.held(seq, r.log.isApplied(seq)) {
		cell := replica.Cell{Tick: tick, Class: s.entity.classes[tick%window], Owned: replica.Has(s.owned, age)}
		r.play(seq, cell, line.Time(age), replica.Has(s.present, age), s.entity.row(tick))
	}
}

func (r *replay) play(seq connection.Seq, cell replica.Cell, at time.Duration, present bool, row []int32) {
	if seq > r.missing && at <= r.time {
		r.missing = 0
	}
	r.advance(cell.Tick)
	r.line.Set(0, at)
	r.track.Held |= 1
	if r.cut {
		r.track.Starts |= 1
	}
	r.cut = false
	if present {
		r.track.Store(0, cell, row)
	}
}

func (r *replay) advance(tick uint32) {
	r.track.Advance(&r.line, tick-r.line.Tick)
	r.line.Advance(tick)
}
