package snapshot

import (
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// A baseList is the runs of a header, as they are built from the newest packet back.
type baseList struct {
	runs    []packet.BaseRun // all but the last
	last    packet.BaseRun
	skipped int     // packets since the last base
	ticks   float32 // how many times the bases cover the slots

	newest *sentPacket
	listed uint64 // the ticks of the bases
}

func (b *baseList) add(base *sentPacket, age uint32) {
	switch {
	case b.newest == nil:
		b.newest = base
		b.last = packet.BaseRun{Skipped: b.skipped}
	case b.skipped > 0:
		b.runs = append(b.runs, b.last)
		b.last = packet.BaseRun{Skipped: b.skipped}
	}
	b.last.Used++
	b.skipped = 0
	b.ticks += base.share
	b.listed |= 1 << age
}

// listBases lists in the header the packets that the next one builds on, in at most so many runs.
// It lists all that can be built on of a tick, or none. It sets the writer's reference and the ticks that are listed.
func (w *writer) listBases(p *Peer, maxRuns int) {
	// Past this many runs, a longer history saves less than it takes to list.
	const manyRuns = 24
	l := &p.sent
	depth := float32(modelDepth)
	if p.sender.models.engineDeltas {
		depth = deltaDepth
	}
	oldest := max(l.floor, l.last()-packet.MaxReach+1)
	packets := l.packets.All()[:l.tickFirst-1-l.dropped] // of earlier ticks
	bases := baseList{runs: w.header.Bases[:0], skipped: int(l.last() + 1 - l.tickFirst)}
	for end := len(packets); end > 0; {
		tick := packets[end-1].Tick
		age := p.tick - tick
		if age > packet.MaxAge || bases.ticks > depth-0.01 || bases.ticks >= deltaDepth && len(bases.runs) >= manyRuns {
			break
		}
		before := bases
		for ; end > 0 && packets[end-1].Tick == tick; end-- {
			if base := &packets[end-1]; base.applied || l.dropped+connection.Seq(end) >= p.chain.first {
				bases.add(base, age)
			} else {
				bases.skipped++
			}
		}
		if len(bases.runs) >= maxRuns || l.dropped+connection.Seq(end)+1 < oldest {
			bases = before
			break
		}
	}
	w.header.Bases, w.listed, w.reference = bases.runs, bases.listed, packet.Stamp{}
	if bases.newest != nil {
		w.header.Bases = append(w.header.Bases, bases.last)
		w.reference = bases.newest.Stamp
	}
}
