package sim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// run is the state of one replay. It stands between the feed and the sender, to run the network.
type run struct {
	feed
	ctx       context.Context // a tick of a large crowd is too long to wait out
	opts      Options
	snapshots bool
	lookahead time.Duration
	teleport  float64 // a speed; 0 if unknown
	sender    *predictor.Sender
	clients   []*client
	tracks    []trackState
	joins     uint64

	now   time.Duration
	ended bool // the trace has, and the clients are drawing the last of it

	summary   Summary
	block     Counts
	blockEnd  time.Duration
	blockOpen bool // a frame has been scored since

	buf    []byte
	entity wire.Entity
}

type trackState struct {
	client *client // with an interest radius, the avatar's own
	frame  int     // one more than the last frame that had a sample of it
	index  int32   // that sample
	sent   bool
}

// Present implements [replay.Player]. It scores a frame a look-ahead after its
// time, with a tick of its own if no sample falls there.
func (n *run) Present(f replay.Frame) error {
	if due := trace.Duration(f.T) + n.lookahead; due > n.now+time.Microsecond && !n.snapshots {
		if err := n.Tick(due, nil); err != nil {
			return err
		}
	}
	n.score(f)
	return nil
}

// Remove implements [Game].
func (n *run) Remove(id uint64) {
	n.sender.Remove(id)
	if state := &n.tracks[id]; state.client != nil {
		state.client.peer.Leave()
		n.clients = slices.DeleteFunc(n.clients, func(c *client) bool { return c == state.client })
		state.client = nil
	}
}

func (n *run) join() (*client, error) {
	n.joins++
	c, err := n.newClient(n.opts.Seed*0x9e3779b97f4a7c15 + n.fingerprint + n.joins)
	n.clients = append(n.clients, c)
	return c, err
}

// Tick implements [Game]. It runs the network and the clients up to now, and then the sender's tick.
func (n *run) Tick(now time.Duration, batch []predictor.Observation) error {
	for _, c := range n.clients {
		if err := cmp.Or(c.runUntil(now), n.ctx.Err()); err != nil {
			return err
		}
	}
	since := min(now-n.now, absence).Seconds()
	n.now = now
	for i := 0; i < len(batch) && n.opts.Config.InterestRadius > 0; i++ {
		if state := &n.tracks[batch[i].ID]; state.client == nil {
			var err error
			if state.client, err = n.join(); err != nil {
				return err
			}
			_ = state.client.peer.Follow(batch[i].ID) // fails only without a radius
		}
	}
	if !n.ended {
		n.block.Seconds += since * float64(len(n.clients))
	}
	if err := n.sender.Tick(now, batch); err != nil {
		return fmt.Errorf("at %g s: %w", n.start+now.Seconds(), err)
	}
	if n.opts.Visit != nil {
		for _, id := range n.sender.Updated() {
			n.tracks[id].sent = true
		}
	}
	for _, c := range n.clients {
		c.send()
		if err := cmp.Or(c.receive(now), n.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// drain ticks on, without counting, until the view time has reached the last samples.
func (n *run) drain() error {
	if len(n.batch) > 0 {
		if err := n.runTick(n.next); err != nil {
			return err
		}
	}
	n.ended = true
	for _, c := range n.clients {
		if err := c.runUntil(frameAt(n.now) + 1); err != nil {
			return err
		}
	}
	waits := func(c *client) bool { return c.awaited.Len() > 0 }
	for slices.ContainsFunc(n.clients, waits) {
		if err := n.Tick(n.now+n.tick, nil); err != nil {
			return err
		}
	}
	return nil
}
