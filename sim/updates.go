package sim

import (
	"time"

	"github.com/mlreckon/mlreckon/trace/replay"
)

// thresholdUpdates gives the sender a tick for each frame, and scores each sample a look-ahead after its time.
type thresholdUpdates struct {
	lookahead time.Duration
	lingers   time.Duration
}

func (*thresholdUpdates) observe(f *feed, frame replay.Frame) error {
	f.add(frame)
	return f.runTick(f.observed)
}

func (*thresholdUpdates) flush(*feed) error { return nil }

func (u *thresholdUpdates) linger() time.Duration { return u.lingers }

func (u *thresholdUpdates) catchUp(n *run, at time.Duration) error {
	if due := at + u.lookahead; due > n.now+time.Microsecond {
		return n.Tick(due, nil)
	}
	return nil
}

func (u *thresholdUpdates) expect(c *client, shown Shown) {
	shown.Pose, shown.Seen = c.receiver.At(uint64(shown.Ref.Track), c.clock(shown.at+u.lookahead))
	if shown.Seen {
		shown.Error = c.errorOf(shown)
	}
	c.count(shown)
}

func (*thresholdUpdates) acknowledge(c *client, number uint16) error {
	c.peer.Delivered(c.now, number)
	return nil
}

func (*thresholdUpdates) linear(opts *Options) bool {
	return opts.Config.Model == deadReckoning && opts.Smoothing == 0
}

func (*thresholdUpdates) draw(c *client, frame time.Duration, frames int) {
	if !c.countsFrames() {
		return
	}
	now := c.clock(frame)
	drawn := c.newFrame(frame, frames, c.receiver.SenderTime(now))
	for id, pose := range c.receiver.All(now) {
		c.countAvatar(&drawn, id, pose.Pos)
	}
	c.countFrame(drawn)
}
