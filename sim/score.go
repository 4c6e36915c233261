package sim

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/replay"
	"github.com/mlreckon/mlreckon/trace"
)

// blockLength is how much play makes one cluster, when whole files are too few.
const blockLength = 30 * time.Second

// score compares every receiver with the truth of one frame.
func (n *run) score(f replay.Frame) {
	refs, at := f.Refs, trace.Duration(f.T)
	now := at + n.lookahead
	if n.opts.Config.InterestRadius == 0 {
		for _, ref := range refs {
			n.compare(n.clients[0], ref, now)
		}
	} else {
		n.scoreNearby(f.Index, refs, now)
	}
	for _, ref := range refs {
		n.tracks[ref.Track].sent = false
	}
	if at >= n.blockEnd+blockLength {
		n.blockEnd = at
		n.closeBlock()
	}
}

func (n *run) scoreNearby(frame int, refs []trace.Ref, now time.Duration) {
	for _, ref := range refs {
		state := &n.tracks[ref.Track]
		state.frame, state.index = frame+1, ref.Index
	}
	for _, c := range n.clients {
		for id := range c.peer.Relevant() {
			if state := &n.tracks[id]; state.frame == frame+1 {
				n.compare(c, trace.Ref{Track: int32(id), Index: state.index}, now)
			}
		}
	}
}

func (n *run) compare(c *client, ref trace.Ref, now time.Duration) {
	shown := Shown{Ref: ref, Sent: n.tracks[ref.Track].sent}
	shown.Pose, shown.Seen = c.receiver.At(uint64(ref.Track), c.clock(now))
	n.block.Samples++
	if shown.Seen {
		cfg, samples := &n.opts.Config, n.tr.Tracks[ref.Track].Samples[ref.Index:]
		shown.Error = n.distance(samples[0].Pos, shown.Pose.Pos)
		n.block.Error += shown.Error
		n.summary.MaxError = max(n.summary.MaxError, shown.Error)
		n.summary.Errors.add(shown.Error / cfg.Threshold)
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

func (n *run) distance(truth, shown trace.Vec) float64 {
	miss := truth.Sub(shown)
	if n.opts.Config.Planar {
		miss.Z = 0
	}
	return miss.Norm()
}

func (n *run) closeBlock() {
	if n.block != (Counts{}) {
		n.summary.Add(&n.block)
		n.summary.Blocks, n.block = append(n.summary.Blocks, n.block), Counts{}
	}
}

func (n *run) finish() *Summary {
	n.closeBlock()
	summary := n.summary // a copy, so that the run's memory is not kept
	if summary.Samples > 0 {
		summary.Files = []Counts{summary.Counts}
	}
	return &summary
}
