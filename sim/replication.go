package sim

import (
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// A replication is all that the simulator does differently for threshold updates and for snapshots.
type replication interface {
	// observe shows a frame to the feed's game, after any ticks that are due before it.
	observe(f *feed, frame replay.Frame) error
	// flush runs the tick that the last frames still wait for, if there is one.
	flush(f *feed) error
	// linger is how long after a sample a client may still be drawing it.
	linger() time.Duration
	// catchUp runs the tick, if one is missing, that shows the samples of a time to the clients.
	catchUp(n *run, at time.Duration) error
	// expect scores a sample that a client should show, now or once it shows that time.
	expect(c *client, shown Shown)
	// draw plays one of a client's frames, which stands for so many.
	draw(c *client, frame time.Duration, frames int)
	// acknowledge tells a client's peer that a packet has arrived, when there is no receiver to do so.
	acknowledge(c *client, number uint16) error
	// linear reports whether what a client draws goes in straight lines from one packet to the next.
	linear(opts *Options) bool
}

// newReplication chooses the kind as a sender does. Delay is the longest that a packet is on its way.
func (r *Replay) newReplication(cfg predictor.Config, delay time.Duration) (replication, error) {
	linger := max(absence, 4*cfg.Tick) + delay
	if len(cfg.Classes) > 0 {
		return r.newSnapshots(cfg, linger)
	}
	return &thresholdUpdates{lookahead: cfg.Settings().Lookahead, lingers: linger}, nil
}
