package snapshot

import (
	"cmp"
	"slices"
	"sort"

	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/parity"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// A sentLog holds a peer's recent packets, and what has become of each.
//
// An ack says only that a packet arrived, and a game's own acks can say no more. So the
// sender works out what the receiver has rebuilt and decoded, by the receiver's own rules.
type sentLog struct {
	packets fifo.Queue[sentPacket]
	dropped connection.Seq // how many came before the first
	runs    fifo.Queue[packet.SlotRun]
	runsAt  int64 // likewise

	// The first packet of the newest tick that was opened, and of the last one before it that had any.
	tickFirst, previousFirst connection.Seq
	floor                    connection.Seq // the connection's, when last seen
	floorTick                uint32

	newestArrived connection.Seq
	newestMissing connection.Seq   // the highest that had not arrived when a later one did
	undecoded     []connection.Seq // the receiver has their bodies, and not yet their bases; rising
	appliedWhole  uint64           // the ticks of the applied packets that covered every slot

	ack packet.Ack // scratch
}

type sentPacket struct {
	packet.Stamp
	// It can be decoded once the packets from one up to the other have been.
	needsFrom, needsTo connection.Seq

	firstRun int64
	runs     int32
	share    float32 // of its tick's slots
	all      bool    // it covered every slot

	code             parity.Code
	protected, hello bool

	arrived, rebuilt, applied bool
}

func (l *sentLog) last() connection.Seq { return l.dropped + connection.Seq(l.packets.Len()) }

// find returns a packet, or nil if it is forgotten or was never sent.
func (l *sentLog) find(seq connection.Seq) *sentPacket {
	if seq <= l.dropped || seq > l.last() {
		return nil
	}
	return &l.packets.All()[seq-l.dropped-1]
}

func (l *sentLog) add(p sentPacket, runs []packet.SlotRun) {
	p.firstRun, p.runs = l.runsAt+int64(l.runs.Len()), int32(len(runs))
	for _, run := range runs {
		l.runs.Push(run)
	}
	l.packets.Push(p)
}

func (l *sentLog) runsOf(p *sentPacket) []packet.SlotRun {
	return l.runs.All()[p.firstRun-l.runsAt:][:p.runs]
}

func (l *sentLog) covers(p *sentPacket, slot int32) bool {
	runs := l.runsOf(p)
	i, _ := slices.BinarySearchFunc(runs, slot+1, func(run packet.SlotRun, end int32) int { return cmp.Compare(run.To, end) })
	return p.all || i < len(runs) && runs[i].From <= slot
}

// carrier returns the packet that covered a slot at a tick, or 0 if it is forgotten.
func (l *sentLog) carrier(tick uint32, slot int32) connection.Seq {
	packets := l.packets.All()
	i := sort.Search(len(packets), func(i int) bool { return int32(packets[i].Tick-tick) >= 0 })
	for ; i < len(packets) && packets[i].Tick == tick; i++ {
		if l.covers(&packets[i], slot) {
			return l.dropped + 1 + connection.Seq(i)
		}
	}
	return 0
}

// open starts a tick, and forgets the packets that no ack, base or view can name any more.
func (l *sentLog) open(p *Peer) {
	if next := l.last() + 1; next != l.tickFirst {
		l.previousFirst, l.tickFirst = l.tickFirst, next
	}
	if floor := p.Floor(); floor != l.floor {
		l.floor, l.floorTick = floor, p.tick
	}
	longest := max(uint32(p.sender.schema.Timeout/p.sender.Period()), window)
	for l.packets.Len() > 0 {
		oldest, arrived := &l.packets.All()[0], l.find(l.newestArrived)
		passed := arrived != nil && arrived.Tick-oldest.Tick >= window
		if !passed && p.tick-oldest.Tick <= longest {
			return
		}
		l.runs.Pop(int(oldest.runs))
		l.runsAt += int64(oldest.runs)
		l.packets.Pop(1)
		l.dropped++
	}
}

// Has implements [parity.Packets].
func (l *sentLog) Has(seq connection.Seq) bool {
	p := l.find(seq)
	return p != nil && (p.arrived || p.rebuilt)
}

// Code implements [parity.Packets].
func (l *sentLog) Code(seq connection.Seq) parity.Code {
	if p := l.find(seq); p != nil && p.arrived {
		return p.code
	}
	return 0
}

func (l *sentLog) isApplied(seq connection.Seq) bool {
	p := l.find(seq)
	return p != nil && p.applied
}

// noteArrival takes in a packet's ack, and all that follows from it.
func (p *Peer) noteArrival(seq connection.Seq) {
	l := &p.sent
	arrived := l.find(seq)
	if arrived == nil {
		return
	}
	arrived.arrived = true
	if seq > l.newestArrived+1 {
		l.newestMissing = seq - 1
	}
	l.newestArrived = max(l.newestArrived, seq)
	l.await(seq)
	if arrived.code != 0 && l.newestMissing >= seq-parity.Horizon {
		p.inferRepairs(seq)
	}
	p.inferDecoding()
}

func (l *sentLog) await(seq connection.Seq) {
	if at, found := slices.BinarySearch(l.undecoded, seq); !found {
		l.undecoded = slices.Insert(l.undecoded, at, seq)
	}
}

func (p *Peer) inferRepairs(added connection.Seq) {
	l := &p.sent
	w := p.sender.writers.Get()
	defer p.sender.writers.Put(w)
	w.solver.Repair(l, added, l.dropped+1, l.newestArrived, func(seq connection.Seq, _ parity.Recipe) {
		rebuilt := l.find(seq)
		rebuilt.rebuilt = true
		if rebuilt.protected {
			l.await(seq)
		}
	})
}

func (p *Peer) inferDecoding() {
	// A receiver keeps a body for twice as many packets as this.
	const patience = connection.Window / 2
	l := &p.sent
	left := l.undecoded[:0]
	for _, seq := range l.undecoded {
		waiting := l.find(seq)
		if waiting == nil || waiting.applied || seq < l.newestArrived-patience {
			continue
		}
		for waiting.needsFrom < waiting.needsTo && l.isApplied(waiting.needsFrom) {
			waiting.needsFrom++
		}
		if waiting.needsFrom < waiting.needsTo || !p.lanes.hasSchema() {
			left = append(left, seq)
			continue
		}
		p.markApplied(waiting)
	}
	l.undecoded = left
}

func (p *Peer) markApplied(applied *sentPacket) {
	ss, age := &p.slots, p.tick-applied.Tick
	applied.applied = true
	if applied.all {
		p.sent.appliedWhole |= 1 << age
	}
	for _, run := range p.sent.runsOf(applied) {
		for index := run.From; index < run.To; index++ {
			if s := &ss.all[index]; int32(s.tick-applied.Tick) >= 0 {
				s.applied |= 1 << (s.tick - applied.Tick)
				p.markArchived(index, applied.Tick)
			}
		}
	}
	if applied.all && age >= archiveAge {
		for index := range ss.archives {
			p.markArchived(index, applied.Tick)
		}
	}
}

func (p *Peer) markArchived(index int32, tick uint32) {
	if p.slots.all[index].is(archived) {
		p.slots.archives[index].markApplied(tick)
	}
}
