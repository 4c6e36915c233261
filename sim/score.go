package sim

import (
	"cmp"
	"time"

	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// blockLength is how much play makes one cluster, when whole files are too few.
const blockLength = 30 * time.Second

// score compares every receiver with the truth of one frame.
func (n *run) score(f replay.Frame) {
	at := trace.Duration(f.T)
	n.countPlay(f.Refs, at)
	if n.opts.Config.InterestRadius == 0 {
		for _, ref := range f.Refs {
			n.clients[0].expect(ref, at)
		}
	} else {
		n.scoreNearby(f.Index, f.Refs, at)
	}
	for _, ref := range f.Refs {
		n.tracks[ref.Track].sent = false
	}
	n.blockOpen = true
	if at >= n.blockEnd+blockLength {
		n.blockEnd = at
		n.closeBlock()
	}
}

// countPlay advances the clock that rates are measured by. It reads the trace
// alone, so that a ratio of two predictors' rates is the ratio of their bytes.
func (n *run) countPlay(refs []trace.Ref, at time.Duration) {
	since := min((at - n.scored).Seconds(), n.longestGap)
	n.scored = at
	n.played += since
	if n.opts.Config.InterestRadius == 0 {
		n.block.Seconds += since
		if at == 0 {
			n.block.Seconds += n.cadence.Tick // a world of so many samples lasts so many ticks
		}
		return
	}
	for _, ref := range refs { // each avatar is a receiver
		seconds, _ := n.timeToNext(ref)
		n.block.Seconds += seconds
	}
}

func (n *run) scoreNearby(frame int, refs []trace.Ref, at time.Duration) {
	for _, ref := range refs {
		state := &n.tracks[ref.Track]
		state.frame = frame + 1
		state.index = ref.Index
	}
	for _, c := range n.clients {
		for id := range c.peer.Relevant() {
			if state := &n.tracks[id]; state.frame == frame+1 {
				c.expect(trace.Ref{Track: int32(id), Index: state.index}, at)
			}
		}
	}
}

// expect scores a sample that a client should show.
func (c *client) expect(ref trace.Ref, at time.Duration) {
	if c.opts.trafficOnly || c.opts.SenderOnly {
		c.block.Samples++
		return
	}
	c.kind.expect(c, Shown{Ref: ref, Sent: c.tracks[ref.Track].sent, at: at})
}

// errorOf returns how far from its sample an avatar is shown.
func (n *run) errorOf(shown Shown) float64 {
	return n.distance(n.tr.Tracks[shown.Ref.Track].Samples[shown.Ref.Index].Pos, shown.Pose.Pos)
}

// count adds a sample to the summary, once its error is known.
func (n *run) count(shown Shown) {
	seconds, _ := n.timeToNext(shown.Ref)
	n.block.Samples++
	n.block.AvatarSeconds += seconds
	if shown.Seen {
		n.countError(shown)
	} else {
		n.block.Unseen++
	}
	if n.opts.Visit != nil {
		n.opts.Visit(shown)
	}
}

func (n *run) countError(shown Shown) {
	cfg := &n.opts.Config
	n.block.Error += shown.Error
	n.summary.MaxError = max(n.summary.MaxError, shown.Error)
	n.summary.Errors.add(shown.Error / cmp.Or(cfg.Threshold, 1))
	if shown.Error > cfg.Threshold {
		n.block.Over++
	}
	if cfg.Lookahead == 0 {
		return
	}
	samples := n.tr.Tracks[shown.Ref.Track].Samples[shown.Ref.Index:]
	present := samples[0].T + cfg.Lookahead.Seconds() + n.cadence.Tick/10
	for len(samples) > 1 && samples[1].T <= present {
		samples = samples[1:]
	}
	n.block.PresentError += n.distance(samples[0].Pos, shown.Pose.Pos)
}

func (n *run) distance(truth, shown trace.Vec) float64 { return n.offset(truth, shown).Norm() }

// fartherThan compares a distance with a limit. It runs for each avatar on each frame, so it takes no root.
func (n *run) fartherThan(limit float64, a, b trace.Vec) bool {
	return n.offset(a, b).Norm2() > limit*limit
}

func (n *run) offset(a, b trace.Vec) trace.Vec {
	offset := a.Sub(b)
	if n.opts.Config.Planar {
		offset.Z = 0
	}
	return offset
}

// closeBlock depends on the trace alone, so that the blocks of two replays pair up.
func (n *run) closeBlock() {
	n.summary.Add(&n.block)
	n.summary.Blocks = append(n.summary.Blocks, n.block)
	n.block = Counts{}
	n.blockOpen = false
}

func (n *run) finish() *Summary {
	if blocks := n.summary.Blocks; n.blockOpen {
		n.closeBlock()
	} else if len(blocks) > 0 { // what was counted after the last frame
		n.summary.Add(&n.block)
		blocks[len(blocks)-1].Add(&n.block)
	}
	summary := n.summary // a copy, so that the run's memory is not kept
	summary.Updates, summary.Fallbacks = n.sender.Fallback()
	if summary.Fallbacks > 0 {
		summary.FallbackSpeed = float64(summary.Fallbacks) * n.tr.Speed()
	}
	if summary.Samples > 0 {
		summary.Files = []Counts{summary.Counts}
	}
	return &summary
}
