package connection

import "time"

// Stats describes a sender's end of a connection.
type Stats struct {
	// Totals since the peer joined.
	Packets int64
	Updates int64 // repairs included, removals not
	Payload int64 // bytes of updates, removals, parity and messages
	Bytes   int64 // Payload, the packets' headers, and any schema or model
	// ModelBytes is the part of Bytes that models have taken.
	ModelBytes int64
	// MissedMessages counts the broadcasts that found the backlog full.
	MissedMessages int64

	RoundTrip time.Duration
	Loss      float64 // share of recent packets that were not acknowledged in time
	Backlog   int     // avatars that wait to be sent
	OverDelta float64 // recent size of snapshots over that in delta's codes; 0 for threshold updates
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

// Loss is averaged over about this long, or over this many packets if they take longer.
const (
	lossMemory        = 2500 * time.Millisecond
	lossMemoryPackets = 8
)

// A lossRate is the share of recent packets that did not arrive.
type lossRate struct {
	expected, arrived float64
	updated           time.Duration
}

// expect counts some more packets at now.
func (l *lossRate) expect(packets int, now time.Duration) {
	elapsed := max(now-l.updated, 0)
	l.updated = now
	keep := max(float64(lossMemory)/float64(lossMemory+elapsed), 1-float64(packets)/lossMemoryPackets)
	l.expected = l.expected*keep + float64(min(packets, Window))
	l.arrived *= keep
}

func (l *lossRate) share() float64 { return max(l.expected-l.arrived, 0) / max(l.expected, 1) }
