package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replay"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// run is the state of one replay.
type run struct {
	*Replay
	opts      Options
	lookahead time.Duration
	sender    *predictor.Sender
	clients   []*client
	tracks    []trackState
	joins     uint64

	batch   []predictor.Observation
	leaving []departure
	now     time.Duration

	summary  Summary
	block    Counts
	blockEnd time.Duration
}

type trackState struct {
	client *client // with an interest radius, the avatar's own
	frame  int     // one more than the last frame that had a sample of it
	index  int32   // that sample
	sent   bool
}

type departure struct {
	track int32
	at    time.Duration // its last sample
}

// absence is the longest gap in a track that the avatar stays for. A game knows
// when a player leaves, and a trace shows it only by a gap.
const absence = 5 * time.Second

// Observe implements [replay.Player]. It runs one tick of the game.
func (n *run) Observe(f replay.Frame) error {
	now := trace.Duration(f.T)
	n.depart(now)
	n.batch = n.batch[:0]
	for _, ref := range f.Refs {
		n.batch = append(n.batch, features.Observed(n.tr, ref))
		if state := &n.tracks[ref.Track]; n.opts.Config.InterestRadius > 0 && state.client == nil {
			state.client = n.join(uint64(ref.Track))
		}
		samples := n.tr.Tracks[ref.Track].Samples[ref.Index:]
		if len(samples) == 1 || samples[1].T-samples[0].T > max(absence.Seconds(), 4*n.cadence.Tick) {
			n.leaving = append(n.leaving, departure{ref.Track, now})
		}
	}
	return n.exchange(now, n.batch)
}

// Present implements [replay.Player]. It scores a frame a look-ahead after its
// time, with a tick of its own if no sample falls there.
func (n *run) Present(f replay.Frame) error {
	if due := trace.Duration(f.T) + n.lookahead; due > n.now+time.Microsecond {
		if err := n.exchange(due, nil); err != nil {
			return err
		}
	}
	n.score(f)
	return nil
}

// depart removes the avatars whose last sample is past.
func (n *run) depart(now time.Duration) {
	gone := 0
	for ; gone < len(n.leaving) && n.leaving[gone].at < now; gone++ {
		track := n.leaving[gone].track
		n.sender.Remove(uint64(track))
		if state := &n.tracks[track]; state.client != nil {
			state.client.peer.Leave()
			n.clients = slices.DeleteFunc(n.clients, func(c *client) bool { return c == state.client })
			state.client = nil
		}
	}
	n.leaving = slices.Delete(n.leaving, 0, gone)
}

func (n *run) join(follow uint64) *client {
	n.joins++
	c := newClient(n.sender, &n.opts.Network, n.opts.Seed*0x9e3779b97f4a7c15+n.fingerprint+n.joins)
	if n.opts.Config.InterestRadius > 0 {
		_ = c.peer.Follow(follow) // fails only without a radius
	}
	n.clients = append(n.clients, c)
	return c
}

// exchange runs the sender's tick, and the network up to now.
func (n *run) exchange(now time.Duration, batch []predictor.Observation) error {
	n.block.Seconds += min(now-n.now, absence).Seconds() * float64(len(n.clients))
	n.now = now
	if err := n.sender.Tick(now, batch); err != nil {
		return fmt.Errorf("at %g s: %w", n.start+now.Seconds(), err)
	}
	if n.opts.Visit != nil {
		for _, id := range n.sender.Updated() {
			n.tracks[id].sent = true
		}
	}
	for _, c := range n.clients {
		if err := c.deliver(now, &n.block); err != nil {
			return err
		}
		c.send(now, &n.block)
		if err := c.deliver(now, &n.block); err != nil {
			return err
		}
	}
	return nil
}
