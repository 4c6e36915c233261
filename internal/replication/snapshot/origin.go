package snapshot

import (
	"cmp"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// Most entities spawn beside another: a rocket at a player, an explosion where a rocket ends.
// That one is the spawn's origin, and the spawn's position is sent as a difference from it.

// An origin is the entity that was nearest to another when that spawned.
type origin struct {
	id       uint64
	distance int64 // in whole numbers, along the farthest axis; farthestOrigin if there was none
}

const (
	// farthestOrigin is about where naming an origin costs as much as it saves.
	farthestOrigin = 128
	// mostCompared bounds the spawns that one entity is compared with, so that a whole world can spawn at once.
	mostCompared = 16
)

// spawns is the entities that have spawned since the last snapshot.
type spawns []*entity

func (ss spawns) sortByX() {
	slices.SortStableFunc(ss, func(a, b *entity) int { return cmp.Compare(a.latest[0], b.latest[0]) })
}

// offer makes an older entity the origin of each spawn that has none nearer. The spawns must be sorted.
func (ss spawns) offer(e *entity, layouts []*field.Layout) {
	x := int64(e.latest[0])
	first, _ := slices.BinarySearchFunc(ss, x-farthestOrigin, func(s *entity, x int64) int { return cmp.Compare(int64(s.latest[0]), x) })
	for _, spawn := range ss[first:min(first+mostCompared, len(ss))] {
		if int64(spawn.latest[0]) > x+farthestOrigin {
			return
		}
		layout := layouts[spawn.class]
		if !startAlike(layout, layouts[e.class]) {
			continue
		}
		var distance int64
		for i := range layout.Spans[0].End {
			gap := int64(spawn.latest[i]) - int64(e.latest[i])
			distance = max(distance, gap, -gap)
		}
		if distance < spawn.origin.distance {
			spawn.origin = origin{e.id, distance}
		}
	}
}

// startAlike reports whether the rows of two classes start with the same vector, which is usually the position.
func startAlike(a, b *field.Layout) bool {
	return a.StartsWithVector() && b.StartsWithVector() && a.Class.Fields[0] == b.Class.Fields[0]
}

// nearOrigin returns an entity's whole record as it differs from its origin, and that one's slot.
// The record is nil if the packet's bases do not have the origin.
func (w *writer) nearOrigin(p *Peer, e *entity, assumed uint64) (*record, int32) {
	if e.origin.distance == farthestOrigin || e.starts == 0 {
		return nil, 0
	}
	index, ok := p.slots.byID[e.origin.id]
	if !ok || !p.slots.isAwake(index) {
		return nil, 0
	}
	s, layouts := &p.slots.all[index], p.sender.schema.Layouts
	history := s.sinceStart(w.knownTicks(p, s, assumed))
	base := replica.NewestAge(history)
	if !replica.Has(s.present, base) || s.entity.id != e.origin.id {
		return nil, 0
	}
	layout := layouts[e.newestClass()]
	if !startAlike(layout, layouts[s.entity.classes[(p.tick-uint32(base))%window]]) {
		return nil, 0
	}
	w.history = s.entity.history(history >> 1)
	w.history.Tick = p.tick // the origin may have gone
	delta.WriteNear(w.startRecord(e.tick), layout, &w.history, e.row(e.tick))
	return w.endRecord(), index
}

// useOrigin codes a whole entity against its origin, if that is shorter.
func (w *writer) useOrigin(p *Peer, it *item, c *packet.Change, assumed uint64) {
	near, slot := w.nearOrigin(p, p.slots.all[it.slot].entity, assumed)
	if near != nil && int(near.deltaBits)+packet.OriginLen(slot) < int(it.shared.deltaBits) {
		it.shared = near
		c.HasOrigin, c.Origin = true, slot
	}
}
