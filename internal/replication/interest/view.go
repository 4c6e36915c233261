package interest

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A Stream sends a view's avatars, and gives each a slot.
type Stream interface {
	Add(avatar int32) (slot int32, ok bool)
	// Drop is told of a slot that the view has emptied.
	Drop(slot int32)
}

// A View says which avatars one peer sees. It starts with everyone.
type View struct {
	connection.Slots
	world  *World
	stream Stream
	tick   uint64 // the world's, at the last update

	kind   viewKind
	follow uint64
	own    int32 // the index that the followed avatar last had
	ids    []uint64
	owned  []uint64 // in view whatever its kind; sorted
	slotOf []int32  // by avatar, while the view holds everyone: one more than its slot

	placed bool    // the followed avatar has been seen
	x, y   float64 // where it last was
	reach  float64 // in a crowd, how far the last look had to go; else 0

	stale bool          // choose again on the next tick
	next  time.Duration // when to look round again
	phase int           // spreads the peers' looks over the ticks
}

type viewKind uint8

const (
	everyone viewKind = iota
	nearby
	listed
)

// NewView returns a view that fills from the next tick on.
func (w *World) NewView(stream Stream) View {
	w.views++
	return View{world: w, stream: stream, tick: w.tick, stale: true, phase: w.views - 1}
}

// Follow limits the view to the others near one avatar, from the next tick on.
func (v *View) Follow(id uint64) error {
	if v.world.radius == 0 {
		return errors.New("a peer can follow an avatar only if Config.InterestRadius is set")
	}
	v.limit(nearby)
	v.follow = id
	v.placed = false
	return nil
}

// SetRelevant limits the view to the avatars with these ids, from the next tick on.
func (v *View) SetRelevant(ids []uint64) {
	v.limit(listed)
	v.ids = append(v.ids[:0], ids...)
}

func (v *View) limit(kind viewKind) {
	v.kind = kind
	v.slotOf = nil
	v.stale = true
}

// SetOwned keeps the avatars with these ids in view, whatever else limits it, from the next tick on.
func (v *View) SetOwned(ids []uint64) {
	v.owned = append(v.owned[:0], ids...)
	slices.Sort(v.owned)
	v.owned = slices.Compact(v.owned)
	v.stale = true
}

// Owned returns the ids of the owned avatars, in order.
func (v *View) Owned() []uint64 { return v.owned }

// Owns reports whether an id is among the owned.
func (v *View) Owns(id uint64) bool {
	_, found := slices.BinarySearch(v.owned, id)
	return found
}

// Followed returns the id of the avatar that the view follows, if it does.
func (v *View) Followed() (id uint64, ok bool) { return v.follow, v.kind == nearby }

// IDs yields the ids of the avatars in view at the last update.
func (v *View) IDs() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, avatar := range v.Avatars {
			if avatar != connection.Empty && !yield(v.world.ID(avatar)) {
				return
			}
		}
	}
}

// SlotOf returns each avatar's slot plus one, or 0 if it has none. The list may
// end early. It is nil unless the view holds everyone.
func (v *View) SlotOf() []int32 { return v.slotOf }

// Update brings the view in line with the world, and returns how many ticks it was behind.
func (v *View) Update() (ticks uint64) {
	w, last := v.world, v.tick
	if last == w.tick {
		return 0
	}
	v.tick = w.tick
	// One tick's changes are listed, which spares a large view from looking at everyone.
	inStep := v.kind == everyone && !v.stale && last+1 == w.tick
	switch {
	case inStep:
		v.keepUp()
	case w.lastLeave > last:
		v.dropRemoved(last)
	}
	if v.stale || !inStep && v.mayHaveChanged(last) {
		v.stale = false
		v.choose()
	}
	return w.tick - last
}

// mayHaveChanged reports whether the view must choose its avatars again, having last been updated at a tick.
func (v *View) mayHaveChanged(last uint64) bool {
	w := v.world
	switch {
	case v.kind != nearby, last+1 != w.tick && w.now < v.next:
		return w.lastSpawn > last
	case w.now >= v.next:
		return true
	}
	return v.concerns(w.spawned) || v.concerns(w.respawned)
}

// concerns reports whether a view that follows an avatar may want one of some that have just spawned.
func (v *View) concerns(avatars []int32) bool {
	const few = 64 // with more, it is quicker to look round than to ask of each
	w := v.world
	if len(avatars) > few {
		return true
	}
	x, y := v.x, v.y
	if len(avatars) > 0 && v.placed && w.avatars[v.own].id == v.follow {
		x, y = w.avatars[v.own].x, w.avatars[v.own].y
	}
	reach := min(cmp.Or(v.reach, w.radius), w.radius)
	for _, avatar := range avatars {
		p := &w.avatars[avatar]
		dx, dy := p.x-x, p.y-y
		if v.placed && dx*dx+dy*dy <= reach*reach || p.id == v.follow || v.Owns(p.id) {
			return true
		}
	}
	return false
}

func (v *View) keepUp() {
	for _, avatar := range v.world.removed {
		if int(avatar) < len(v.slotOf) && v.slotOf[avatar] > 0 {
			v.drop(v.slotOf[avatar] - 1)
		}
	}
	for _, avatar := range v.world.spawned {
		v.add(avatar)
	}
}

// dropRemoved drops the avatars that went after a tick, though their index may be another's by now.
func (v *View) dropRemoved(tick uint64) {
	for slot, avatar := range v.Avatars {
		if avatar == connection.Empty {
			continue
		}
		if born := v.world.avatars[avatar].born; born == 0 || born > tick {
			v.drop(int32(slot))
		}
	}
}

func (v *View) add(avatar int32) {
	slot, ok := v.stream.Add(avatar)
	switch {
	case !ok:
		v.stale = true // try again when slots have been released
	case v.kind == everyone:
		for int(avatar) >= len(v.slotOf) {
			v.slotOf = append(v.slotOf, 0)
		}
		v.slotOf[avatar] = slot + 1
	}
}

func (v *View) drop(slot int32) {
	if v.kind == everyone {
		v.slotOf[v.Avatars[slot]] = 0
	}
	v.Avatars[slot] = connection.Empty
	v.stream.Drop(slot)
}
