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
	sample   int       // the last at or before the time shown
	straight bool      // the truth goes straight from there to the next
	vel      trace.Vec // at this velocity

	frame time.Duration // the last that drew it
	miss  trace.Vec     // from the truth to what was drawn then
	known bool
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
	samples, t := c.tr.Tracks[id].Samples, c.start+shown.Seconds()
	p := c.pens[id]
	if p == nil {
		if c.pens == nil {
			c.pens = make(map[uint64]*pen)
		}
		p = &pen{}
		c.moveTo(p, samples, max(trace.Search(samples, t)-1, 0))
		c.pens[id] = p
	}
	known := p.known && frame-p.frame < 3*time.Second/2/frameRate
	for p.sample+1 < len(samples) && samples[p.sample+1].T <= t {
		c.moveTo(p, samples, p.sample+1)
	}
	if p.frame, p.known = frame, p.straight; p.sample+1 == len(samples) {
		return 0
	} else if !p.straight {
		return 1
	}
	from := &samples[p.sample]
	miss := pos.Sub(from.Pos.Add(p.vel.Scale(t - from.T)))
	if known && c.distance(miss, p.miss) > popTime*c.opts.Speed {
		c.block.Pops++
	}
	p.miss = miss
	return 1
}

// moveTo puts a pen on the step that starts at a sample. The truth along it is
// a straight line, unless it or the step before is a teleport or a gap.
func (n *run) moveTo(p *pen, samples []trace.Sample, sample int) {
	if p.sample, p.straight = sample, false; sample+1 == len(samples) {
		return
	}
	for i := max(sample-1, 0); i <= sample; i++ {
		from, to := &samples[i], &samples[i+1]
		if dt := to.T - from.T; dt > n.cadence.Gap || n.teleport > 0 && n.distance(from.Pos, to.Pos) > n.teleport*max(dt, n.cadence.Tick) {
			return
		}
	}
	from, to := &samples[sample], &samples[sample+1]
	p.vel, p.straight = to.Pos.Sub(from.Pos).Scale(1/(to.T-from.T)), true
}
