package sim

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

// A Network is everything between a sender and what its receivers show.
// The zero Network is perfect.
type Network struct {
	Link        link.Config   // in each direction
	ClockOffset time.Duration // how far the receivers' clocks are ahead of the sender's
	ClockDrift  float64       // how much faster they run: 1e-4 is 100 parts in a million
	Budget      int           // bytes a tick for each receiver; 0 for no limit
	Smoothing   time.Duration // if set, errors are those of the smoothed display
	Reliable    bool          // the transport delivers every packet in order, and there are no acks
	StreamModel bool          // an entropy model is sent to each receiver, which otherwise has it from the start
	Seed        uint64        // mixed with each trace's fingerprint
}

// Validate reports the first setting that is out of range.
func (n Network) Validate() error {
	const century = 100 * 365 * 24 * time.Hour
	switch {
	case !(math.Abs(n.ClockDrift) <= 0.01):
		return fmt.Errorf("the clock drift must be within ±0.01, not %g", n.ClockDrift)
	case n.ClockOffset.Abs() > century:
		return fmt.Errorf("the clock offset must be within a century, not %v", n.ClockOffset)
	case n.Budget != 0 && n.Budget < wire.MinPacket:
		return fmt.Errorf("the budget must be 0 or at least %d bytes, not %d", wire.MinPacket, n.Budget)
	case n.Link.Burst > 1 && n.Link.Loss == 0:
		return errors.New("a burst length means nothing without a loss")
	case n.Smoothing < 0:
		return fmt.Errorf("the smoothing must not be negative, and is %v", n.Smoothing)
	}
	return n.Link.Validate()
}

// Options sets up one replay.
type Options struct {
	// Config is the sender's. A zero Tick stands for the trace's own. With an
	// interest radius each avatar is a receiver; else one receiver sees all.
	Config predictor.Config
	Network
	// Speed is the avatars' usual one. If it is set, the clients draw every frame,
	// and pops, stalls and the view delay are measured.
	Speed float64
	// Packet, if set, is called with each packet that the sender makes.
	Packet func(now time.Duration, packet []byte)
	// Received, if set, is called with each packet that reaches a receiver, and when it did on the sender's clock.
	Received func(now time.Duration, packet []byte)
	// Visit, if set, is called for each sample and receiver, in order of time.
	Visit func(Shown)
	// SenderOnly runs no receiver or link, and tells the sender at once that each packet was
	// delivered. It is a quicker way to count messages on a perfect link, and measures no error.
	SenderOnly bool

	trafficOnly bool // samples are counted, and not compared with what is shown
}

// Shown is one sample as one receiver shows it.
type Shown struct {
	Ref    trace.Ref
	Seen   bool // false until the avatar's first update arrives
	Pose   wire.Pose
	Entity *wire.Entity // with snapshots, if seen; valid during the call
	Error  float64
	Sent   bool // the sender made an update at this sample

	at time.Duration
}
