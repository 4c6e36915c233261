package snapshot

import (
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// listBases lists in the header the packets that the next one builds on, in at most so many runs.
// It lists all that can be built on of a tick, or none. It sets the writer's reference and the ticks that are listed.
func (w *writer) listBases(p *Peer, maxRuns int) {
	// Past this many runs, a longer history saves less than it takes to list.
	const manyRuns = 24
	l, h := &p.sent, &w.header
	depth := float32(modelDepth)
	if p.sender.models.engineDeltas {
		depth = deltaDepth
	}
	h.Bases, w.listed = h.Bases[:0], 0
	w.reference = packet.Stamp{}
	skipped := int(l.last() + 1 - l.tickFirst)
	var ticks float32 // how many times the listed packets cover the slots
	oldest := max(l.floor, l.dropped+1, l.last()-packet.MaxReach+1)
	for end := l.tickFirst - 1; end >= oldest; {
		tick := l.find(end).Tick
		age := p.tick - tick
		if age > packet.MaxAge || ticks > depth-0.01 || ticks >= deltaDepth && len(h.Bases) > manyRuns {
			return
		}
		before, lastBefore := len(h.Bases), packet.BaseRun{}
		if before > 0 {
			lastBefore = h.Bases[before-1]
		}
		used := false
		for ; end > l.dropped && l.find(end).Tick == tick; end-- {
			base := l.find(end)
			if !base.applied && end < p.chain.first {
				skipped++
				continue
			}
			if len(h.Bases) == 0 {
				w.reference = base.Stamp
			}
			if len(h.Bases) == 0 || skipped > 0 {
				h.Bases = append(h.Bases, packet.BaseRun{Skipped: skipped})
			}
			h.Bases[len(h.Bases)-1].Used++
			skipped, used = 0, true
			ticks += base.share
		}
		if len(h.Bases) > maxRuns || end+1 < oldest {
			h.Bases = h.Bases[:before]
			if before > 0 {
				h.Bases[before-1] = lastBefore
			} else {
				w.reference = packet.Stamp{}
			}
			return
		}
		if used {
			w.listed |= 1 << age
		}
	}
}
