package predictor

import (
	"errors"
	"iter"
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

	placed bool    // the followed avatar has been seen
	place  Vec     // where it last was
	reach  float64 // in a crowd, how far the last look had to go; else 0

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
// second, and keeps an avatar until it is a tenth further off than that. While
// its own avatar is removed, it looks from where that last was.
func (p *Peer) Follow(id uint64) error {
	if p.sender.interest == nil {
		return errors.New("a peer can follow an avatar only if Config.InterestRadius is set")
	}
	p.view.kind, p.view.follow, p.view.stale, p.view.placed = nearby, id, true, false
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
