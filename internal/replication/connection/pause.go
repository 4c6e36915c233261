package connection

import "time"

// A pause counts the ticks that one connection has seen at the same time. A game
// that observes its avatars in batches, and writes only after the last, shows none.
type pause struct {
	now     time.Duration
	repeats int // the host's, when last seen
	ticks   int
	due     bool
}

// During a pause a packet goes on each of the first ticks, in case some are lost, and then now and again.
const pausePackets, pauseEvery = 4, 10

func (p *pause) observe(h *Host) {
	switch {
	case p.now != h.Now:
		*p = pause{now: h.Now, repeats: h.repeats}
	case p.repeats != h.repeats:
		p.repeats = h.repeats
		p.ticks++
		p.due = p.ticks <= pausePackets || p.ticks%pauseEvery == 0
	}
}
