package sim

import (
	"cmp"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// blockLength is how much play makes one cluster, when whole files are too few.
const blockLength = 30 * time.Second

// score compares every receiver with the truth of one frame.
func (n *run) score(f replay.Frame) {
	refs, at := f.Refs, trace.Duration(f.T)
	if n.opts.Config.InterestRadius == 0 {
		for _, ref := range refs {
			n.clients[0].expect(ref, at)
		}
	} else {
		n.scoreNearby(f.Index, refs, at)
	}
	for _, ref := range refs {
		n.tracks[ref.Track].sent = false
	}
	if n.blockOpen = true; at >= n.blockEnd+blockLength {
		n.blockEnd = at
		n.closeBlock()
	}
}

func (n *run) scoreNearby(frame int, refs []trace.Ref, at time.Duration) {
	for _, ref := range refs {
		state := &n.tracks[ref.Track]
		state.frame, state.index = frame+1, ref.Index
	}
	for _, c := range n.clients {
		for id := range c.peer.Relevant() {
			if state := &n.tracks[id]; state.frame == frame+1 {
				c.expect(trace.Ref{Track: int32(id), Index: state.index}, at)
			}
		}
	}
}

// expect scores a sample that a client should show: at once with threshold
// updates, and with snapshots when the view time gets there.
func (c *client) expect(ref trace.Ref, at time.Duration) {
	if c.opts.trafficOnly {
		c.block.Samples++
		return
	}
	shown := Shown{Ref: ref, Sent: c.tracks[ref.Track].sent, at: at}
	if c.snapshots {
		c.awaited.Push(shown)
		return
	}
	shown.Pose, shown.Seen = c.receiver.At(uint64(ref.Track), c.clock(at+c.lookahead))
	c.compare(shown)
}

// scoreReached scores the samples up to a view's time, and gives up on those that no packet brings it to.
func (c *client) scoreReached(view wire.View, frame time.Duration) {
	for reached := view.Time; c.awaited.Len() > 0; c.awaited.Pop(1) {
		shown := c.awaited.All()[0]
		if view.Time = shown.at; shown.at <= reached {
			shown.Seen = c.receiver.Draw(view, uint64(shown.Ref.Track), &c.entity)
		} else if frame < shown.at+c.linger+field.Window*c.tick {
			return
		}
		if shown.Seen {
			shown.Pose, shown.Entity = wire.Pose{Pos: c.entity.Pos, Facing: c.entity.Facing}, &c.entity
		}
		c.compare(shown)
	}
}

func (n *run) compare(shown Shown) {
	cfg, samples := &n.opts.Config, n.tr.Tracks[shown.Ref.Track].Samples[shown.Ref.Index:]
	n.block.Samples++
	if len(samples) > 1 && samples[1].T-samples[0].T <= n.longestGap() {
		n.block.AvatarSeconds += samples[1].T - samples[0].T
	} else {
		n.block.AvatarSeconds += n.cadence.Tick
	}
	if shown.Seen {
		if n.scoresPos(shown) {
			shown.Error = n.distance(samples[0].Pos, shown.Pose.Pos)
		}
		n.block.Error += shown.Error
		n.summary.MaxError = max(n.summary.MaxError, shown.Error)
		n.summary.Errors.add(shown.Error / cmp.Or(cfg.Threshold, 1))
		if shown.Error > cfg.Threshold {
			n.block.Over++
		}
		if cfg.Lookahead > 0 {
			present := samples[0].T + cfg.Lookahead.Seconds() + n.cadence.Tick/10
			for len(samples) > 1 && samples[1].T <= present {
				samples = samples[1:]
			}
			n.block.PresentError += n.distance(samples[0].Pos, shown.Pose.Pos)
		}
	} else {
		n.block.Unseen++
	}
	if n.opts.Visit != nil {
		n.opts.Visit(shown)
	}
}

// scoresPos reports whether a sample's position is replicated.
func (n *run) scoresPos(shown Shown) bool {
	return !n.snapshots || n.observer.columns[shown.Entity.Class].hasPos
}

func (n *run) distance(truth, shown trace.Vec) float64 {
	miss := truth.Sub(shown)
	if n.opts.Config.Planar {
		miss.Z = 0
	}
	return miss.Norm()
}

// closeBlock depends on the trace alone, so that the blocks of two replays pair up.
func (n *run) closeBlock() {
	n.summary.Add(&n.block)
	n.summary.Blocks, n.block, n.blockOpen = append(n.summary.Blocks, n.block), Counts{}, false
}

func (n *run) finish() *Summary {
	if blocks := n.summary.Blocks; n.blockOpen {
		n.closeBlock()
	} else if len(blocks) > 0 { // what was counted after the last frame
		n.summary.Add(&n.block)
		blocks[len(blocks)-1].Add(&n.block)
	}
	summary := n.summary // a copy, so that the run's memory is not kept
	if summary.Updates, summary.Fallbacks = n.sender.Fallback(); summary.Fallbacks > 0 {
		summary.FallbackSpeed = float64(summary.Fallbacks) * n.tr.Speed()
	}
	if summary.Samples > 0 {
		summary.Files = []Counts{summary.Counts}
	}
	return &summary
}
