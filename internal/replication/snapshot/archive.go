package snapshot

import (
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// An archive keeps the rows of one slot that a receiver may still draw from after they have left
// the window. A tight budget or an outage makes that so. They serve rewinds, and as old bases.
type archive struct {
	rows    []archivedRow // oldest first
	numbers []int32       // a stride for each
	through uint32        // the last tick that was looked at
	cut     bool          // the entity started after the last row, and by that tick
	partial bool          // a row that was sent after the last applied one is not here
	// The packets from the first to the last whose row is missing, in the latest spell of being partial.
	missingFrom, missingTo connection.Seq
}

type archivedRow struct {
	seq              connection.Seq // of the packet that carried it
	tick             uint32
	time             time.Duration
	class            uint8
	present, started bool
	owned, applied   bool
}

const (
	// archiveAge leaves a few ticks in which a peer may not write, before a row is overwritten.
	archiveAge = window - 8
	// A row is of no more use once two later ones, each at least settledAge old, have been applied, or one that is empty.
	// No view that can be rewound is then drawn from it.
	settledAge = 40
)

// archiving is the masks with which one advance looks at each slot, before the slot is moved on.
type archiving struct {
	ticks   uint64 // that reach the archive's age
	settled uint64 // that are newer than those, and can take their place
}

func newArchiving(ticks uint32) archiving {
	newer := replica.NewerThan(archiveAge - int(min(ticks, archiveAge)))
	return archiving{replica.NewerThan(archiveAge) &^ newer, newer &^ replica.NewerThan(settledAge)}
}

func (a archiving) superseded(s *slot, applied uint64) bool {
	later := applied & a.settled
	moreThanOne := later&(later-1) != 0
	return moreThanOne || later&^s.present != 0
}

// needed reports whether a slot has anything to archive. An archive never has to start with an empty tick.
func (a archiving) needed(p *Peer, s *slot) bool {
	return s.is(archived) || s.sent&s.present&a.ticks != 0 && !a.superseded(s, p.appliedTicks(s))
}

// archive keeps a slot's rows of some ticks, unless later ones take their place.
func (p *Peer) archive(index int32, pass archiving) {
	s := &p.slots.all[index]
	if pass.superseded(s, p.appliedTicks(s)) {
		p.dropArchive(index)
		return
	}
	for rest := (s.sent | s.starts) & pass.ticks; rest != 0; {
		age := replica.OldestAge(rest)
		rest &^= 1 << age
		tick := s.tick - uint32(age)
		if s.is(archived) && int32(tick-p.slots.archives[index].through) <= 0 {
			continue
		}
		a := p.archiveOf(index)
		a.through = tick
		a.cut = a.cut || replica.Has(s.starts, age)
		if replica.Has(s.sent, age) {
			a.add(p, index, age)
		}
	}
}

func (p *Peer) archiveOf(index int32) *archive {
	ss := &p.slots
	if ss.archives == nil {
		ss.archives = make(map[int32]*archive)
	}
	if ss.archives[index] == nil {
		ss.archives[index] = new(archive)
	}
	ss.all[index].flags |= archived
	return ss.archives[index]
}

// dropArchive empties a slot's archive, and keeps its memory.
func (p *Peer) dropArchive(index int32) {
	if s := &p.slots.all[index]; s.is(archived) {
		a := p.slots.archives[index]
		*a = archive{rows: a.rows[:0], numbers: a.numbers[:0]}
		s.flags &^= archived
	}
}

func (a *archive) add(p *Peer, index int32, age int) {
	sender, s := p.sender, &p.slots.all[index]
	tick, stride := s.tick-uint32(age), sender.schema.Stride
	applied := replica.Has(p.appliedTicks(s), age)
	row := archivedRow{seq: p.sent.carrier(tick, index), tick: tick, present: replica.Has(s.present, age), started: a.cut, applied: applied}
	a.prune(sender.line.Tick, stride)
	overwritten := sender.written[tick%window] != tick || row.present && s.entity.id != p.slots.ids[index]
	if overwritten {
		a.miss(row.seq)
		return
	}
	if !applied && age >= settledAge && a.unconfirmed() >= p.maxUnconfirmed() {
		a.evict(len(a.rows)-newestUnconfirmed, stride)
	}
	row.time = sender.line.Time(int(sender.line.Tick - tick))
	row.class, row.owned = s.entity.classes[tick%window], replica.Has(s.owned, age)
	a.rows = append(a.rows, row)
	a.numbers = append(a.numbers, s.entity.row(tick)...)
	a.cut = false
	a.partial = a.partial && !applied
}

// newestUnconfirmed is how many of the newest unacknowledged rows an archive keeps. If only acks are being lost, the receiver draws from those.
const newestUnconfirmed = 8

// maxUnconfirmed returns how many unacknowledged rows an archive keeps in all. The others are the
// oldest: if packets are being lost too, the receiver draws from the last round trip before the outage.
func (p *Peer) maxUnconfirmed() int {
	const spare = 12
	return newestUnconfirmed + min(spare+int(p.Outbound.Stats().RoundTrip/p.sender.Period()), window)
}

// evict drops a row that is not the last.
func (a *archive) evict(i, stride int) {
	a.miss(a.rows[i].seq)
	a.rows[i+1].started = a.rows[i+1].started || a.rows[i].started
	a.rows = slices.Delete(a.rows, i, i+1)
	a.numbers = slices.Delete(a.numbers, i*stride, (i+1)*stride)
}

// miss notes that the row of a packet is not kept.
func (a *archive) miss(seq connection.Seq) {
	if !a.partial {
		a.partial, a.missingFrom = true, seq
	}
	a.missingTo = max(a.missingTo, seq)
}

// unconfirmed returns how many rows follow the last that is known to be applied.
func (a *archive) unconfirmed() (n int) {
	for n < len(a.rows) && !a.rows[len(a.rows)-1-n].applied {
		n++
	}
	return n
}

// prune drops the rows that two later ones have taken the place of.
func (a *archive) prune(newest uint32, stride int) {
	later := 0
	for i, row := range slices.Backward(a.rows) {
		if row.applied && newest-row.tick >= settledAge {
			later++
		}
		if later == 2 {
			a.rows = slices.Delete(a.rows, 0, i)
			a.numbers = slices.Delete(a.numbers, 0, i*stride)
			return
		}
	}
}

func (a *archive) row(i, stride int) []int32 { return a.numbers[i*stride:][:stride] }

// markApplied takes in the news that a tick of the slot was decoded.
func (a *archive) markApplied(tick uint32) {
	for i := range a.rows {
		if a.rows[i].tick == tick {
			a.rows[i].applied = true
		}
	}
}
