package handwritten

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
)

// Traffic is what a replay cost. Its bytes are whole packets, with their UDP and IPv4 headers.
type Traffic struct {
	Ticks   int64
	Decoded int64 // snapshots that the client rebuilt
	Bytes   int64 // to the client
	Acks    int64 // bytes from the client
}

// Tune returns a coder of the configuration's Classes, Tick, Planar and MTU,
// with the orders that suit some training play over a link.
func Tune(ctx context.Context, cfg predictor.Config, training *sim.Replay, network link.Config) (*Coder, error) {
	c, err := newCoder(cfg)
	if err != nil {
		return nil, err
	}
	c.startTuning()
	if _, err := c.Run(ctx, training, network); err != nil {
		return nil, err
	}
	c.finishTuning()
	return c, nil
}

// Run sends a snapshot on every tick of a replay to one client, with such a link in each direction.
// It fails if the client rebuilds a snapshot that differs from the server's.
func (c *Coder) Run(ctx context.Context, replay *sim.Replay, network link.Config) (Traffic, error) {
	if err := network.Validate(); err != nil {
		return Traffic{}, err
	}
	s := &session{
		server: server{Coder: c, entities: map[uint64]entity{}},
		client: client{Coder: c, partial: map[int][][]byte{}},
		down:   link.New(network, 1),
		up:     link.New(network, 2),
	}
	err := replay.Feed(ctx, c.config, s)
	return s.traffic, err
}

// A session is a server, a client and the links between them.
type session struct {
	server   server
	client   client
	down, up *link.Link
	frames   int // that the client has played
	traffic  Traffic
}

// Remove implements [sim.Game].
func (s *session) Remove(id uint64) { delete(s.server.entities, id) }

// Tick implements [sim.Game].
func (s *session) Tick(now time.Duration, observations []predictor.Observation) error {
	for ; frameTime(s.frames) < now; s.frames++ {
		if err := s.playFrame(frameTime(s.frames)); err != nil {
			return err
		}
	}
	for ack := range arrivals(s.up, now) {
		s.server.ack(ack)
	}
	for i := range observations {
		if err := s.server.observe(&observations[i]); err != nil {
			return err
		}
	}
	packets, err := s.server.snapshot()
	for _, packet := range packets {
		s.down.Send(now, packet)
		s.traffic.Bytes += int64(len(packet)) + sim.PacketOverhead
	}
	s.traffic.Ticks++
	return err
}

// frameTime returns when the client plays a frame. As in package sim, that is halfway between the sixtieths of a second.
func frameTime(frame int) time.Duration { return time.Duration(2*frame+1) * time.Second / 120 }

// playFrame applies what has arrived, and acknowledges any new snapshot.
func (s *session) playFrame(now time.Duration) error {
	before := s.client.newest
	for packet := range arrivals(s.down, now) {
		if !s.client.apply(packet) {
			continue
		}
		s.traffic.Decoded++
		tick := s.client.newest
		stillHeld := s.server.tick-tick <= maxAge
		if stillHeld && !s.client.received.at(tick).equal(*s.server.sent.at(tick)) {
			return fmt.Errorf("the hand-written coder's client has the wrong world at tick %d", tick)
		}
	}
	if s.client.newest > before {
		ack := s.client.ack()
		s.up.Send(now, ack)
		s.traffic.Acks += int64(len(ack)) + sim.PacketOverhead
	}
	return nil
}

// arrivals yields the packets that have crossed a link by now.
func arrivals(l *link.Link, now time.Duration) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for {
			packet, _, ok := l.Receive(now)
			if !ok || !yield(packet) {
				return
			}
		}
	}
}
