package predictor

import (
	"errors"
	"iter"
	"slices"
)

const (
	// lookEvery is how often a peer that follows an avatar looks round, in microseconds.
	lookEvery = 200_000
	// keepWithin is how many interest radii away an avatar must go to be
	// dropped, so that one on the edge does not flicker.
	keepWithin = 1.1
)

// A view says which avatars a peer should see.
type view struct {
	kind   viewKind
	follow uint64
	ids    []uint64

	stale   bool  // choose again on the next tick
	waiting bool  // for a named avatar to spawn
	next    int64 // when to look round again
	phase   int   // spreads the peers' looks over the ticks
}

type viewKind uint8

const (
	everyone viewKind = iota
	nearby
	listed
)

// Follow limits the peer to the avatars within [Config.InterestRadius] of one
// avatar, its own, which it is not sent. The peer looks round five times a
// second, and keeps an avatar until it is a tenth further off than that.
func (p *Peer) Follow(id uint64) error {
	if p.sender.interest == nil {
		return errors.New("a peer can follow an avatar only if Config.InterestRadius is set")
	}
	p.view.kind, p.view.follow, p.view.stale = nearby, id, true
	return nil
}

// SetRelevant limits the peer to the avatars with these ids, from the next tick
// on. An id may name an avatar that has not spawned yet.
func (p *Peer) SetRelevant(ids []uint64) {
	p.view.kind, p.view.ids, p.view.stale = listed, append(p.view.ids[:0], ids...), true
}

// Relevant yields the ids of the avatars that the peer is being sent.
func (p *Peer) Relevant() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, avatar := range p.avatars {
			if avatar >= 0 && !yield(p.sender.latest[avatar].id) {
				return
			}
		}
	}
}

// refresh brings the peer's links in line with its view, after a tick.
func (p *Peer) refresh() {
	s, v := p.sender, &p.view
	p.hear()
	switch {
	case v.stale, v.waiting && len(s.spawned) > 0, v.kind == nearby && s.now >= v.next:
		v.stale, v.waiting = false, false
		p.choose()
	case v.kind == everyone:
		for _, avatar := range s.spawned {
			p.add(avatar)
		}
	}
}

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
	own := s.avatar(v.follow)
	if own == nil {
		v.waiting = true
		return
	}
	pos, radius := own.Now().Pos, s.cfg.InterestRadius
	for avatar, at := range s.interest.Within(pos.X, pos.Y, keepWithin*radius) {
		rank := at.Distance2
		if c.marks[avatar] == c.round+linked {
			rank /= keepWithin * keepWithin
		}
		if rank <= radius*radius && avatar != own.Index {
			c.picks = append(c.picks, pick{avatar, rank})
		}
	}
	keepLowest(c.picks, s.cfg.MaxNear)
	c.picks = c.picks[:min(len(c.picks), s.cfg.MaxNear)]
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
