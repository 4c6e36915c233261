package connection

import "time"

// roundTrip measures how long acks take, and how much of that is the network's.
type roundTrip struct {
	rtt delayFilter

	given       bool // the game has said what the round trip is
	network     time.Duration
	reported    time.Duration // the delay last put in a packet
	hasReported bool
}

// SetRoundTrip takes the game's word for the network's round trip.
func (r *roundTrip) SetRoundTrip(rtt time.Duration) { r.given, r.network = true, max(rtt, 0) }

// measure takes in a round trip, of which as much as wait may be no travel.
func (r *roundTrip) measure(rtt, wait time.Duration) {
	r.rtt.observe(max(rtt, 0).Truncate(time.Microsecond), 1.0/8)
	if !r.given {
		r.network = max(r.rtt.value-wait, 0)
	}
}

// timeout returns how long a packet may go unacknowledged before it counts as lost.
func (r *roundTrip) timeout(tick time.Duration) time.Duration {
	if r.rtt.samples == 0 {
		return time.Second
	}
	margin := max(4*r.rtt.deviation, r.rtt.value/time.Duration(min(r.rtt.samples, 8)))
	// A client may hold an ack until its next frame.
	return r.rtt.value + margin + min(tick, 50*time.Millisecond) + 20*time.Millisecond
}

// delayToReport returns the one-way delay if the receiver needs telling, else -1.
// A delay under a millisecond is left out, as acks count their wait in whole ones.
func (r *roundTrip) delayToReport(again bool) time.Duration {
	delay := r.network / 2
	if (delay-r.reported).Abs() > time.Millisecond+delay/16 || again && r.hasReported {
		return delay
	}
	return -1
}
