// Package interest says which avatars each peer sees, and which is most urgent.
//
// A sender keeps one [World] up to date. Each peer has a [View], which catches
// up with the world only when the peer is about to write. So a peer that nobody
// drains costs nothing, and the views of one world can be updated at the same time.
package interest

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/pool"
)

// A World knows which avatars there are, and where. It names them by the sender's index.
type World struct {
	radius  float64
	maxNear int
	find    func(id uint64) (avatar int32, ok bool)

	now     time.Duration
	tick    uint64
	avatars []presence
	finder

	spawned, removed     []int32 // in this tick
	respawned            []int32 // likewise
	lastSpawn, lastLeave uint64  // the ticks of the latest
	views                int

	choosers pool.Pool[chooser]
}

type presence struct {
	id   uint64
	born uint64 // the tick of its spawn; 0 if there is no avatar
	x, y float64
}

// NewWorld returns an empty world, in which a view that follows an avatar holds
// the maxNear nearest within radius. find must be safe to call from many goroutines.
func NewWorld(radius float64, maxNear int, find func(id uint64) (avatar int32, ok bool)) *World {
	return &World{radius: radius, maxNear: maxNear, find: find}
}

// Advance starts a tick.
func (w *World) Advance(now time.Duration) {
	w.now = now
	w.tick++
	w.spawned, w.removed, w.respawned = w.spawned[:0], w.removed[:0], w.respawned[:0]
}

// Tick returns the number of ticks so far.
func (w *World) Tick() uint64 { return w.tick }

// ID returns an avatar's id.
func (w *World) ID(avatar int32) uint64 { return w.avatars[avatar].id }

// Spawn adds an avatar.
func (w *World) Spawn(avatar int32, id uint64) {
	for int(avatar) >= len(w.avatars) {
		w.avatars = append(w.avatars, presence{})
	}
	w.avatars[avatar] = presence{id: id, born: w.tick}
	w.spawned = append(w.spawned, avatar)
	w.lastSpawn = w.tick
}

// Respawn says that an avatar has started a new life with no tick between, and so keeps its place.
func (w *World) Respawn(avatar int32) { w.respawned = append(w.respawned, avatar) }

// Move says where an avatar is.
func (w *World) Move(avatar int32, x, y float64) {
	if w.radius > 0 {
		w.avatars[avatar].x, w.avatars[avatar].y = x, y
	}
}

// Remove takes an avatar away, if it was there.
func (w *World) Remove(avatar int32) {
	if int(avatar) >= len(w.avatars) || w.avatars[avatar].born == 0 {
		return
	}
	w.avatars[avatar].born = 0
	w.removed = append(w.removed, avatar)
	w.lastLeave = w.tick
}
