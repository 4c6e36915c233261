package connection

import "time"

// Stats describes a sender's end of a connection.
type Stats struct {
	// Totals since the peer joined.
	Packets int64
	Updates int64 // repairs included, removals not
	Payload int64 // bytes of updates and removals
	Bytes   int64 // Payload, the packets' headers, and any schema or model

	RoundTrip time.Duration
	Loss      float64 // share of recent packets that were not acknowledged in time
	Backlog   int     // avatars that wait to be sent
	OverDelta float64 // recent payload over what delta would have taken; 0 for threshold updates
}

// ReceiverStats describes a receiver's end of a connection.
type ReceiverStats struct {
	// Totals of what was applied without an error.
	Packets, Bytes int64

	RoundTrip time.Duration // as the sender last measured it
	Loss      float64       // share of recent packets that have not arrived

	// The rest is 0 for threshold updates.
	ViewDelay time.Duration // how far what is drawn is behind the sender's present
	Backlog   int           // snapshots that have arrived and are not yet drawn
	Stalled   bool          // the view is past the newest snapshot
	Stalls    int64         // how often it has been
	OverDelta float64       // as the sender last reported it
}

// lossMemory is over about how many packets loss is averaged.
const lossMemory = 256

// A lossRate is the share of recent packets that did not arrive.
type lossRate struct{ expected, arrived float64 }

func (l *lossRate) expect(packets int) {
	for range min(packets, Window) {
		l.expected, l.arrived = l.expected*(1-1.0/lossMemory)+1, l.arrived*(1-1.0/lossMemory)
	}
}

func (l *lossRate) share() float64 { return max(l.expected-l.arrived, 0) / max(l.expected, 1) }
