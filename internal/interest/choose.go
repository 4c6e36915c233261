package interest

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/connection"
	"github.com/mlreckon/mlreckon/internal/nth"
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
	marks []uint64 // by avatar: what this round has found out about it
	round uint64   // marks up to it are from earlier rounds
	picks []pick
}

// A pick is an avatar under its rank, of which the lowest are kept.
type pick = uint64

func pickOf(avatar int32, rank float64) pick {
	return pick(math.Float32bits(float32(rank)))<<32 | pick(avatar)
}

// What a mark adds to the round.
const (
	inView = iota + 1
	kept
)

func (v *View) choose() {
	c := v.world.choosers.Get()
	defer v.world.choosers.Put(c)
	c.round, c.picks = c.round+kept, c.picks[:0]
	for len(c.marks) < len(v.world.avatars) {
		c.marks = append(c.marks, 0)
	}
	for _, avatar := range v.Avatars {
		if avatar != connection.Empty {
			c.marks[avatar] = c.round + inView
		}
	}

	switch v.kind {
	case everyone:
		v.pickEveryone(c)
	case listed:
		v.pickListed(c)
	case nearby:
		v.pickNearby(c)
	}

	for _, pick := range c.picks {
		if c.marks[int32(pick)] <= c.round {
			v.add(int32(pick))
		}
		c.marks[int32(pick)] = c.round + kept
	}
	for slot, avatar := range v.Avatars {
		if avatar != connection.Empty && c.marks[avatar] != c.round+kept {
			v.drop(int32(slot))
		}
	}
}

func (v *View) pickEveryone(c *chooser) {
	for avatar, presence := range v.world.avatars {
		if presence.born > 0 {
			c.picks = append(c.picks, pick(avatar))
		}
	}
}

func (v *View) pickListed(c *chooser) {
	v.waiting = true // any of them may be removed and spawn again
	for _, id := range v.ids {
		if avatar, ok := v.world.find(id); ok {
			c.picks = append(c.picks, pick(avatar))
		}
	}
}

func (v *View) pickNearby(c *chooser) {
	w := v.world
	beat := w.now + time.Duration(v.phase%16)*lookEvery/16
	v.next = w.now + lookEvery - (beat%lookEvery+lookEvery)%lookEvery
	own, alive := w.find(v.follow)
	if v.waiting = !alive; alive {
		v.x, v.y, v.placed = w.avatars[own].x, w.avatars[own].y, true
	} else if own = connection.Empty; !v.placed {
		return
	}
	// In a crowd, a little past the last look's reach nearly always holds enough.
	if v.reach > 0 {
		v.pickWithin(c, min(1.1*v.reach, w.radius), own)
	}
	if v.reach = 0; len(c.picks) < w.maxNear {
		c.picks = c.picks[:0]
		v.pickWithin(c, w.radius, own)
	}
	if len(c.picks) >= w.maxNear {
		last := nth.Select(c.picks, w.maxNear-1)
		c.picks, v.reach = c.picks[:w.maxNear], math.Sqrt(float64(math.Float32frombits(uint32(last>>32))))
	}
}

func (v *View) pickWithin(c *chooser, radius float64, own int32) {
	for avatar, at := range v.world.grid.Within(v.x, v.y, keepWithin*radius) {
		rank := at.Distance2
		if c.marks[avatar] == c.round+inView {
			rank *= 1 / (keepWithin * keepWithin)
		}
		if rank <= radius*radius && avatar != own {
			c.picks = append(c.picks, pickOf(avatar, rank))
		}
	}
}
