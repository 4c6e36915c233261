package sim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// run is the state of one replay. It stands between the feed and the sender, to run the network.
type run struct {
	feed
	ctx      context.Context // a tick of a large crowd is too long to wait out
	opts     Options
	teleport float64 // a speed; 0 if unknown
	sender   *predictor.Sender
	clients  []*client
	tracks   []trackState
	joins    uint64

	now   time.Duration
	ended bool // the trace has, and the clients are drawing the last of it

	summary   Summary
	block     Counts
	blockEnd  time.Duration
	blockOpen bool          // a frame has been scored since the last block ended
	scored    time.Duration // the time of the last frame that was scored
	played    float64       // seconds up to it, with long gaps cut short

	buf     []byte
	numbers []uint16 // if there is only a sender, of the packets that a peer has just written
}

type trackState struct {
	client *client // with an interest radius, the avatar's own
	frame  int     // one more than the last frame that had a sample of it
	index  int32   // that sample
	sent   bool
}

// Present implements [replay.Player]. It scores a frame.
func (n *run) Present(f replay.Frame) error {
	if err := n.kind.catchUp(n, trace.Duration(f.T)); err != nil {
		return err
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
	const goldenRatio = 0x9e3779b97f4a7c15 // spreads near seeds far apart
	n.joins++
	c, err := n.newClient(n.opts.Seed*goldenRatio + n.fingerprint + n.joins)
	if err != nil {
		return nil, err
	}
	n.clients = append(n.clients, c)
	return c, nil
}

// joinAvatars gives each avatar that lacks one a client that follows it.
func (n *run) joinAvatars(batch []predictor.Observation) error {
	for i := range batch {
		id := batch[i].ID
		if n.tracks[id].client != nil {
			continue
		}
		c, err := n.join()
		if err != nil {
			return err
		}
		n.tracks[id].client = c
		if err := c.peer.Follow(id); err != nil {
			return err
		}
	}
	return nil
}

// Tick implements [Game]. It runs the network and the clients up to now, and then the sender's tick.
func (n *run) Tick(now time.Duration, batch []predictor.Observation) error {
	for _, c := range n.clients {
		if err := cmp.Or(c.runUntil(now), n.ctx.Err()); err != nil {
			return err
		}
	}
	n.now = now
	if n.opts.Config.InterestRadius > 0 {
		if err := n.joinAvatars(batch); err != nil {
			return err
		}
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
		if err := c.send(); err != nil {
			return err
		}
		if err := cmp.Or(c.receive(now), n.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// drain ticks on, without counting, until the view time has reached the last samples.
func (n *run) drain() error {
	if err := n.kind.flush(&n.feed); err != nil {
		return err
	}
	n.ended = true
	for _, c := range n.clients {
		if err := c.runUntil(frameAt(n.now) + 1); err != nil {
			return err
		}
	}
	waits := func(c *client) bool { return c.awaited.Len() > 0 }
	for slices.ContainsFunc(n.clients, waits) {
		if err := n.Tick(n.now+n.opts.Config.Tick, nil); err != nil {
			return err
		}
	}
	return nil
}
