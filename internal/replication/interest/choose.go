package interest

import (
	"cmp"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/features/spatial"
	"github.com/mlreckon/mlreckon/internal/nth"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

const (
	// lookEvery is how often a view that follows an avatar looks round.
	lookEvery = 200 * time.Millisecond
	// keepWithin is how many radii away an avatar must go to be dropped, so that
	// one on the edge does not flicker.
	keepWithin = 1.1
)

// A chooser is the scratch space in which one view at a time picks its avatars.
type chooser struct {
	marks []mark // by avatar plus one; all are outOfView between looks
	picks []spatial.Hit
}

type mark uint8

const (
	outOfView mark = iota
	inView
	kept
)

func (v *View) choose() {
	c := v.world.choosers.Get()
	defer v.world.choosers.Put(c)
	c.picks = c.picks[:0]
	for len(c.marks) <= len(v.world.avatars) {
		c.marks = append(c.marks, outOfView)
	}
	// An empty slot has a mark too, which spares the loops a branch.
	bySlot, marks := c.marks, c.marks[1:]
	for _, avatar := range v.Avatars {
		bySlot[avatar-connection.Empty] = inView
	}
	bySlot[0] = kept

	switch v.kind {
	case everyone:
		v.pickEveryone(c)
	case listed:
		v.pickNamed(c, v.ids)
	case nearby:
		v.pickNearby(c)
	}
	v.pickNamed(c, v.owned)

	for _, pick := range c.picks {
		if marks[pick.Number()] == outOfView {
			v.add(pick.Number())
		}
		marks[pick.Number()] = kept
	}
	for slot, avatar := range v.Avatars {
		if bySlot[avatar-connection.Empty] != kept {
			marks[avatar] = outOfView
			v.drop(int32(slot))
		}
	}
	for _, pick := range c.picks {
		marks[pick.Number()] = outOfView
	}
}

func (v *View) pickEveryone(c *chooser) {
	for avatar, presence := range v.world.avatars {
		if presence.born > 0 {
			c.picks = append(c.picks, spatial.NewHit(int32(avatar), 0))
		}
	}
}

func (v *View) pickNamed(c *chooser, ids []uint64) {
	for _, id := range ids {
		if avatar, ok := v.world.find(id); ok {
			c.picks = append(c.picks, spatial.NewHit(avatar, 0))
		}
	}
}

func (v *View) pickNearby(c *chooser) {
	w := v.world
	beat := w.now + time.Duration(v.phase%16)*lookEvery/16
	v.next = w.now + lookEvery - (beat%lookEvery+lookEvery)%lookEvery
	own, alive := v.followed()
	switch {
	case alive:
		v.x, v.y = w.avatars[own].x, w.avatars[own].y
		v.placed = true
	case v.placed:
		own = connection.Empty
	default:
		return
	}
	// In a crowd, a little past the last look's reach nearly always holds enough.
	radius := min(cmp.Or(1.07*v.reach, w.radius), w.radius)
	v.pickWithin(c, radius, own)
	for len(c.picks) < w.maxNear && radius < w.radius {
		radius = min(1.5*radius, w.radius)
		v.pickWithin(c, radius, own)
	}
	v.reach = 0
	if len(c.picks) >= w.maxNear {
		furthest := nth.Select(c.picks, w.maxNear-1)
		c.picks = c.picks[:w.maxNear]
		v.reach = keepWithin * radius * math.Sqrt(float64(furthest.Distance2()))
	}
}

// followed finds the view's own avatar, which is nearly always where it was.
func (v *View) followed() (avatar int32, alive bool) {
	if all := v.world.avatars; int(v.own) < len(all) && all[v.own].born > 0 && all[v.own].id == v.follow {
		return v.own, true
	}
	v.own, alive = v.world.find(v.follow)
	return v.own, alive
}

// pickWithin picks the others within radius. One that is in view counts as nearer than it is.
func (v *View) pickWithin(c *chooser, radius float64, own int32) {
	const edge = 1 / (keepWithin * keepWithin) // radius, as a hit has it
	factors := [...]float32{outOfView: 1, inView: edge}
	picks, marks, n := v.world.within(c.picks[:0], v.x, v.y, keepWithin*radius), c.marks[1:], 0
	for _, hit := range picks {
		rank := hit.Distance2() * factors[marks[hit.Number()]]
		picks[n] = spatial.NewHit(hit.Number(), rank)
		if hit.Number() == own {
			continue
		}
		if rank <= edge {
			n++
		}
	}
	c.picks = picks[:n]
}
