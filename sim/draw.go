package sim

import (
	"time"

	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

// popTime is how much travel at the usual speed a drawn step may be off by, and be no pop.
const popTime = 0.05

// A pen follows what one client draws of one avatar, from frame to frame.
type pen struct {
	frame  time.Duration // the last that drew it
	sample int           // the last at or before the time shown
	miss   trace.Vec     // from the truth to what was drawn
	known  bool
}

// draw plays one frame: it scores the samples that the view time has reached, and counts pops.
func (c *client) draw(frame time.Duration) {
	now := c.clock(frame)
	shown, view := c.receiver.SenderTime(now), wire.View{}
	if c.snapshots {
		view = c.receiver.View(now)
		shown = view.Time
		c.scoreReached(view, frame)
	}
	if c.opts.Speed == 0 || c.ended {
		return
	}
	drawn := 0
	if c.snapshots {
		for id := range c.receiver.Entities(view, &c.entity) {
			if c.observer.columns[c.entity.Class].hasPos {
				drawn += c.follow(id, c.entity.Pos, frame, shown)
			}
		}
	} else {
		for id, pose := range c.receiver.All(now) {
			drawn += c.follow(id, pose.Pos, frame, shown)
		}
	}
	if drawn > 0 {
		c.block.Frames++
		c.block.AvatarFrames += int64(drawn)
		c.block.ViewDelay += (frame - shown).Seconds()
		if c.snapshots && c.receiver.Stats(now).Stalled {
			c.block.StalledFrames++
		}
	}
}

// follow compares the step that was drawn with the true one. It returns 1 if the
// avatar is in the game at the time shown, and 0 if not.
func (c *client) follow(id uint64, pos trace.Vec, frame, shown time.Duration) int {
	track, t := &c.tr.Tracks[id], c.start+shown.Seconds()
	p := c.pens[id]
	if p == nil {
		if c.pens == nil {
			c.pens = make(map[uint64]*pen)
		}
		p = &pen{sample: max(trace.Search(track.Samples, t)-1, 0)}
		c.pens[id] = p
	}
	known := p.known && frame-p.frame < 3*time.Second/2/frameRate
	for p.sample+1 < len(track.Samples) && track.Samples[p.sample+1].T <= t {
		p.sample++
	}
	if p.frame, p.known = frame, false; p.sample+1 == len(track.Samples) {
		return 0
	}
	// Between two samples the truth is a straight line, unless a teleport or a gap is near.
	for i := max(p.sample-1, 0); i <= p.sample; i++ {
		from, to := &track.Samples[i], &track.Samples[i+1]
		if dt := to.T - from.T; dt > c.cadence.Gap || c.teleport > 0 && c.distance(from.Pos, to.Pos) > c.teleport*max(dt, c.cadence.Tick) {
			return 1
		}
	}
	from, to := &track.Samples[p.sample], &track.Samples[p.sample+1]
	miss := pos.Sub(from.Pos.Add(to.Pos.Sub(from.Pos).Scale((t - from.T) / (to.T - from.T))))
	if known && c.distance(miss, p.miss) > popTime*c.opts.Speed {
		c.block.Pops++
	}
	p.miss, p.known = miss, true
	return 1
}
