package sim

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// snapshots keeps the sender ticking through gaps, and scores each sample when a client's view time reaches it.
// If avatars are sampled at different times, the ticks are steady, and each sample waits for the next.
type snapshots struct {
	fields  *fieldReader
	tick    time.Duration
	lingers time.Duration // the steady ticks go on for this long after a sample
	aligned bool          // each frame is a tick
	next    time.Duration // the next steady tick
	entity  wire.Entity
	ack     []byte
}

func (r *Replay) newSnapshots(cfg predictor.Config, linger time.Duration) (*snapshots, error) {
	fields, err := newFieldReader(r.tr, cfg.Classes)
	if err != nil {
		return nil, err
	}
	period := snapshot.NewSchedule(cfg.Tick, cfg.Rate).Period
	return &snapshots{fields: fields, tick: cfg.Tick, lingers: linger + 4*period, aligned: r.SharesTicks()}, nil
}

func (s *snapshots) observe(f *feed, frame replay.Frame) error {
	if err := s.tickUntil(f, trace.Duration(frame.T)); err != nil {
		return err
	}
	added := f.add(frame)
	for i, ref := range frame.Refs {
		s.fields.complete(&added[i], ref)
	}
	if !s.aligned {
		return nil
	}
	return s.runTick(f, f.observed)
}

// tickUntil runs the steady ticks that come before a frame.
func (s *snapshots) tickUntil(f *feed, now time.Duration) error {
	if s.aligned {
		if (now - f.observed).Seconds() <= f.cadence.Gap {
			return nil
		}
		now -= s.tick / 2 // the frame has a tick of its own
	}
	for s.next < now {
		if s.next > f.observed+s.lingers {
			s.next += (now - s.next + s.tick - 1).Truncate(s.tick)
			break
		}
		if err := s.runTick(f, s.next); err != nil {
			return err
		}
	}
	return nil
}

func (s *snapshots) runTick(f *feed, now time.Duration) error {
	s.next = now + s.tick
	err := f.runTick(now)
	s.fields.reset()
	return err
}

func (s *snapshots) flush(f *feed) error {
	if len(f.batch) == 0 {
		return nil
	}
	return s.runTick(f, s.next)
}

func (s *snapshots) linger() time.Duration { return s.lingers }

func (*snapshots) catchUp(*run, time.Duration) error { return nil }

func (*snapshots) expect(c *client, shown Shown) { c.awaited.Push(shown) }

// acknowledge writes a receiver's ack. A game's own would not put off the sender's refresh, and so would cost bytes.
func (s *snapshots) acknowledge(c *client, number uint16) error {
	seq := c.arrived.Newest() + 1
	if seq == 1 { // a peer's first packet may have any number
		seq = connection.Seq(number) + 1<<16
	}
	c.arrived.Add(seq)
	s.ack = new(packet.Ack).Append(s.ack[:0], connection.Receipt{Arrived: &c.arrived, Oldest: seq})
	return c.peer.Ack(c.now, s.ack)
}

func (*snapshots) linear(*Options) bool { return false }

func (s *snapshots) draw(c *client, frame time.Duration, frames int) {
	now := c.clock(frame)
	view := c.receiver.View(now)
	s.scoreReached(c, view, frame)
	if !c.countsFrames() {
		return
	}
	drawn := c.newFrame(frame, frames, view.Time)
	drawn.stalled = c.receiver.Stats(now).Stalled
	for id := range c.receiver.Entities(view, &s.entity) {
		if s.fields.hasPos(s.entity.Class) {
			c.countAvatar(&drawn, id, s.entity.Pos)
		}
	}
	c.countFrame(drawn)
}

// scoreReached scores the samples up to a view's time, and gives up on those that no packet brings it to.
func (s *snapshots) scoreReached(c *client, view wire.View, frame time.Duration) {
	reached := view.Time
	for c.awaited.Len() > 0 {
		shown := c.awaited.All()[0]
		if shown.at <= reached {
			view.Time = shown.at
			shown.Seen = c.receiver.Draw(view, uint64(shown.Ref.Track), &s.entity)
		} else if frame < shown.at+s.lingers+field.Window*s.tick {
			return
		}
		if shown.Seen {
			shown.Pose = wire.Pose{Pos: s.entity.Pos, Facing: s.entity.Facing}
			shown.Entity = &s.entity
			if s.fields.hasPos(s.entity.Class) {
				shown.Error = c.errorOf(shown)
			}
		}
		c.count(shown)
		c.awaited.Pop(1)
	}
}
