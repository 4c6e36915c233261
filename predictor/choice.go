package predictor

import (
	"cmp"
	"math"
	"slices"
)

// choice is the scratch space in which one peer at a time picks its avatars.
type choice struct {
	marks []uint64 // by Index: what this round has found out about the avatar
	round uint64   // marks below it are from earlier rounds
	picks []pick
}

type pick struct {
	avatar int32
	rank   float64 // the lowest are kept
}

// What a mark adds to the round.
const (
	linked = iota + 1
	kept
)

func (p *Peer) choose() {
	s := p.sender
	c := &s.choice
	c.round += kept
	c.marks = append(c.marks, make([]uint64, len(s.logs)-len(c.marks))...)
	for _, avatar := range p.avatars {
		if avatar >= 0 {
			c.marks[avatar] = c.round + linked
		}
	}

	c.picks = c.picks[:0]
	switch p.view.kind {
	case everyone:
		for index, a := range s.avatars {
			if a != nil {
				c.picks = append(c.picks, pick{avatar: int32(index)})
			}
		}
	case listed:
		p.pickListed(c)
	case nearby:
		p.pickNearby(c)
	}

	for _, pick := range c.picks {
		if c.marks[pick.avatar] <= c.round {
			p.add(pick.avatar)
		}
		c.marks[pick.avatar] = c.round + kept
	}
	for slot, avatar := range p.avatars {
		if avatar >= 0 && c.marks[avatar] != c.round+kept {
			p.drop(int32(slot))
		}
	}
}

func (p *Peer) pickListed(c *choice) {
	p.view.waiting = true // any of them may be removed and spawn again
	for _, id := range p.view.ids {
		if a := p.sender.avatar(id); a != nil {
			c.picks = append(c.picks, pick{avatar: a.Index})
		}
	}
}

func (p *Peer) pickNearby(c *choice) {
	s, v := p.sender, &p.view
	beat := s.now + int64(v.phase%16)*lookEvery/16
	v.next = s.now + lookEvery - (beat%lookEvery+lookEvery)%lookEvery
	own := int32(-1)
	if a := s.avatar(v.follow); a != nil {
		own, v.place, v.placed = a.Index, a.Now().Pos, true
	}
	if v.waiting = own < 0; !v.placed {
		return
	}
	// In a crowd, a little past the last look's reach nearly always holds enough.
	if v.reach > 0 {
		p.pickWithin(c, min(1.1*v.reach, s.cfg.InterestRadius), own)
	}
	if v.reach = 0; len(c.picks) < s.cfg.MaxNear {
		c.picks = c.picks[:0]
		p.pickWithin(c, s.cfg.InterestRadius, own)
	}
	if len(c.picks) >= s.cfg.MaxNear {
		keepLowest(c.picks, s.cfg.MaxNear)
		c.picks = c.picks[:s.cfg.MaxNear]
		v.reach = math.Sqrt(slices.MaxFunc(c.picks, func(a, b pick) int { return cmp.Compare(a.rank, b.rank) }).rank)
	}
}

func (p *Peer) pickWithin(c *choice, radius float64, own int32) {
	for avatar, at := range p.sender.interest.Within(p.view.place.X, p.view.place.Y, keepWithin*radius) {
		rank := at.Distance2
		if c.marks[avatar] == c.round+linked {
			rank *= 1 / (keepWithin * keepWithin)
		}
		if rank <= radius*radius && avatar != own {
			c.picks = append(c.picks, pick{avatar, rank})
		}
	}
}

// keepLowest moves the n picks of lowest rank to the front, by quickselect:
// sorting a crowd for every peer in it would stall the tick.
func keepLowest(picks []pick, n int) {
	for n > 0 && n < len(picks) {
		ends := [...]float64{picks[0].rank, picks[len(picks)/2].rank, picks[len(picks)-1].rank}
		slices.Sort(ends[:])
		below := partition(picks, func(rank float64) bool { return rank < ends[1] })
		if n <= below {
			picks = picks[:below]
			continue
		}
		upTo := below + partition(picks[below:], func(rank float64) bool { return rank == ends[1] })
		picks, n = picks[upTo:], n-upTo
	}
}

// partition moves the picks that pass to the front, and counts them.
func partition(picks []pick, pass func(rank float64) bool) int {
	n := 0
	for i, p := range picks {
		picks[i], picks[n] = picks[n], p
		if pass(p.rank) {
			n++
		}
	}
	return n
}
