package sim

import (
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

// popTime is how much travel at the usual speed a drawn step may be off by, and be no pop.
const popTime = 0.05

// A drawnFrame is what one client drew at one moment.
type drawnFrame struct {
	at      time.Duration
	frames  int           // that it stands for: itself, and those skipped just before it
	shown   time.Duration // the sender's time that it shows
	time    float64       // the same, in the trace's seconds
	drawn   int           // avatars so far
	avatars int           // of those, the ones that are in the game at that time
	stalled bool
}

func (n *run) newFrame(at time.Duration, frames int, shown time.Duration) drawnFrame {
	return drawnFrame{at: at, frames: frames, shown: shown, time: n.start + shown.Seconds()}
}

// A popDetector compares what one client draws of one avatar with the truth, from frame to frame.
type popDetector struct {
	id       uint64
	sample   int       // the last at or before the time shown
	straight bool      // the truth goes straight from there to the next
	vel      trace.Vec // at this velocity

	frame     time.Duration // the last that drew it
	miss      trace.Vec     // from the truth to what was drawn then
	missKnown bool
}

// countsFrames reports whether pops, stalls and the view delay are being measured.
func (n *run) countsFrames() bool { return n.opts.Speed > 0 && !n.ended }

func (n *run) countFrame(f drawnFrame) {
	if f.avatars == 0 {
		return
	}
	n.block.Frames += int64(f.frames)
	n.block.AvatarFrames += int64(f.frames * f.avatars)
	n.block.ViewDelay += float64(f.frames) * (f.at - f.shown).Seconds()
	if f.stalled {
		n.block.StalledFrames += int64(f.frames)
	}
}

// countAvatar adds an avatar to a frame, and counts a pop if the step that was drawn is far from the true one.
func (c *client) countAvatar(f *drawnFrame, id uint64, pos trace.Vec) {
	samples := c.tr.Tracks[id].Samples
	t := f.time
	d := c.detectorOf(f, id)
	f.drawn++
	follows := d.missKnown && f.at-d.frame < time.Duration(f.frames)*framePeriod+framePeriod/2
	for d.sample+1 < len(samples) && samples[d.sample+1].T <= t {
		c.moveTo(d, samples, d.sample+1)
	}
	d.frame = f.at
	d.missKnown = d.straight
	if d.sample+1 == len(samples) {
		return
	}
	f.avatars++
	if !d.straight {
		return
	}
	from := &samples[d.sample]
	miss := pos.Sub(from.Pos.Add(d.vel.Scale(t - from.T)))
	if follows && c.fartherThan(popTime*c.opts.Speed*float64(f.frames), miss, d.miss) {
		c.block.Pops += int64(f.frames)
	}
	d.miss = miss
}

// detectorOf returns the client's detector of the avatar that a frame draws next.
func (c *client) detectorOf(f *drawnFrame, id uint64) *popDetector {
	if f.drawn < len(c.lastDrawn) && c.lastDrawn[f.drawn].id == id {
		return c.lastDrawn[f.drawn]
	}
	d := c.detectors[id]
	if d == nil {
		samples := c.tr.Tracks[id].Samples
		d = &popDetector{id: id}
		c.moveTo(d, samples, max(trace.Search(samples, f.time)-1, 0))
		c.detectors[id] = d
	}
	c.lastDrawn = append(c.lastDrawn[:f.drawn], d)
	return d
}

// moveTo puts a detector on the step that starts at a sample. The truth along it is
// a straight line, unless it or the step before is a teleport or a gap.
func (n *run) moveTo(d *popDetector, samples []trace.Sample, sample int) {
	d.sample = sample
	d.straight = false
	if sample+1 == len(samples) {
		return
	}
	from, to := &samples[sample], &samples[sample+1]
	if n.breaks(from, to) || sample > 0 && n.breaks(&samples[sample-1], from) {
		return
	}
	d.vel = to.Pos.Sub(from.Pos).Scale(1 / (to.T - from.T))
	d.straight = true
}

// breaks reports whether a step of a track is a gap or a teleport.
func (n *run) breaks(from, to *trace.Sample) bool {
	seconds := to.T - from.T
	if seconds > n.cadence.Gap {
		return true
	}
	return n.teleport > 0 && n.fartherThan(n.teleport*max(seconds, n.cadence.Tick), from.Pos, to.Pos)
}
