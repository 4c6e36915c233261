// Package link simulates one direction of a network link on a virtual clock:
// latency, jitter, loss in bursts, duplication and stalls.
//
// The caller owns the clock and passes the time to every call. The same
// Config, seed and calls give the same deliveries.
package link

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"
)

// A Link carries packets one way. It allocates only when more packets, or
// larger ones, are in flight than before. It is not safe for concurrent use.
type Link struct {
	cfg Config
	rng rand.PCG

	lossChance               float64 // of the next packet
	afterDelivery, afterLoss float64

	// ring holds count packets in order of arrival, starting at head. Its
	// length is a power of two, and its idle slots keep their buffers.
	ring        []flight
	head, count int
}

type flight struct {
	arrival time.Duration
	packet  []byte
}

// New returns an empty link. cfg must have passed Validate.
func New(cfg Config, seed uint64) *Link {
	cfg.Stalls = slices.Clone(cfg.Stalls)
	slices.SortFunc(cfg.Stalls, func(a, b Stall) int { return cmp.Compare(a.Start, b.Start) })
	if cfg.Reliable {
		cfg.Ordered = true
		cfg.Duplicate = 0
	}
	l := &Link{cfg: cfg, lossChance: cfg.Loss}
	l.rng.Seed(seed, seed)
	l.afterDelivery, l.afterLoss = cfg.lossChances()
	return l
}

// Send puts a copy of packet on the link at time now, which must not be
// earlier than that of the previous Send.
func (l *Link) Send(now time.Duration, packet []byte) {
	const mostTries, leastWait = 16, 20 * time.Millisecond
	for try := 0; try < mostTries && l.happens(l.lossChance); try++ {
		l.lossChance = l.afterLoss
		if !l.cfg.Reliable {
			return
		}
		now += max(2*l.cfg.Latency, leastWait)
	}
	l.lossChance = l.afterDelivery
	l.enqueue(l.arrival(now), packet)
	if l.happens(l.cfg.Duplicate) {
		l.enqueue(l.arrival(now), packet)
	}
}

// Receive removes and returns the earliest packet that has arrived by now,
// which at zero latency includes one just sent. Packets that arrive together
// come in the order sent. The bytes are valid until the next call on l.
func (l *Link) Receive(now time.Duration) (packet []byte, arrived time.Duration, ok bool) {
	if l.count == 0 || l.ring[l.head].arrival > now {
		return nil, 0, false
	}
	f := &l.ring[l.head]
	l.head = (l.head + 1) & (len(l.ring) - 1)
	l.count--
	return f.packet, f.arrival, true
}

// Next returns the time of the next arrival, or false if nothing is in flight.
func (l *Link) Next() (time.Duration, bool) {
	if l.count == 0 {
		return 0, false
	}
	return l.ring[l.head].arrival, true
}

// arrival draws the time at which a packet sent now arrives.
func (l *Link) arrival(now time.Duration) time.Duration {
	at := now + l.cfg.Latency
	if l.cfg.Jitter > 0 {
		at = max(now, at+time.Duration((2*l.uniform()-1)*float64(l.cfg.Jitter)))
	}
	if l.cfg.Ordered && l.count > 0 {
		at = max(at, l.slot(l.count-1).arrival)
	}
	for len(l.cfg.Stalls) > 0 && l.cfg.Stalls[0].End <= now {
		l.cfg.Stalls = l.cfg.Stalls[1:]
	}
	for _, s := range l.cfg.Stalls {
		if s.Start > at {
			break
		}
		at = max(at, s.End)
	}
	return at
}

// enqueue inserts from the back, since a packet overtakes few others.
func (l *Link) enqueue(arrival time.Duration, packet []byte) {
	if l.count == len(l.ring) {
		grown := make([]flight, max(1, 2*len(l.ring)))
		for i := range l.count {
			grown[i] = *l.slot(i)
		}
		l.ring = grown
		l.head = 0
	}
	i := l.count
	buffer := l.slot(i).packet
	for ; i > 0 && l.slot(i-1).arrival > arrival; i-- {
		*l.slot(i) = *l.slot(i - 1)
	}
	*l.slot(i) = flight{arrival, append(buffer[:0], packet...)}
	l.count++
}

func (l *Link) slot(i int) *flight { return &l.ring[(l.head+i)&(len(l.ring)-1)] }

// happens draws nothing at a chance of zero, so a perfect link costs no random numbers.
func (l *Link) happens(chance float64) bool { return chance > 0 && l.uniform() < chance }

// uniform returns a number in [0, 1).
func (l *Link) uniform() float64 { return float64(l.rng.Uint64()>>11) / (1 << 53) }
