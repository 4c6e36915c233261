package predictor

import (
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/recording"
	"github.com/mlreckon/mlreckon/internal/replication/threshold"
)

// A Sender takes in a game's avatars on every tick, and its peers write the
// packets. The work for an avatar is done once, however many peers see it.
//
// The methods of a Sender must not run at the same time as any other, its peers'
// included. Between ticks, different peers may be used from different goroutines.
// Nothing allocates once the numbers of avatars, peers and unacknowledged packets stop growing.
type Sender struct {
	observer
	interest *interest.World
	updates  *threshold.Sender // nil for snapshots
	config   Config            // of threshold updates
	declared recording.Declaration
}

// NewSender returns a sender with no avatars and no peers.
func NewSender(cfg Config) (*Sender, error) {
	cfg, err := cfg.complete()
	if err != nil {
		return nil, err
	}
	s := &Sender{declared: recording.Declaration{Planar: cfg.Planar}}
	s.interest = interest.NewWorld(cfg.InterestRadius, cfg.MaxNear, s.index)
	if len(cfg.Classes) > 0 {
		err = s.startSnapshots(cfg)
	} else {
		err = s.startUpdates(cfg)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Sender) startUpdates(cfg Config) error {
	s.observer = newObserver(cfg, features.Needs{})
	s.updates = threshold.NewSender(&s.host, s.interest, cfg.Settings())
	return s.setPredictor(cfg)
}

func (s *Sender) index(id uint64) (int32, bool) {
	if a := s.avatar(id); a != nil {
		return a.Index, true
	}
	return 0, false
}

// Tick takes in the avatars as they are at now. now is the game's own steady
// clock, from any origin. It may pause, and must not go back. A new id spawns an avatar.
//
// Observe every avatar on every tick, moving or not. An observation that is not
// a number is left out and reported, and the rest of the tick goes ahead.
func (s *Sender) Tick(now time.Duration, observations []Observation) error {
	if err := s.host.Advance(now); err != nil {
		return err
	}
	moved, removed, err := s.observe(observations)
	s.interest.Advance(s.host.Now)
	for _, a := range removed {
		s.interest.Remove(a.Index)
	}
	if s.snapshots != nil {
		s.takeSnapshot(moved, removed)
		return err
	}
	s.updates.Advance()
	for _, a := range moved {
		s.updates.Follow(a, s.timeOf(a), s.place(a))
	}
	return err
}

// place tells the interest layer where an avatar has moved, and reports whether it is new.
func (s *Sender) place(a *Avatar) (spawned bool) {
	if spawned = s.register(a); spawned {
		s.interest.Spawn(a.Index, a.ID)
	}
	pos := a.Now().Pos
	s.interest.Move(a.Index, pos.X, pos.Y)
	return spawned
}

// Updated returns the ids of the avatars that got an update in the last tick.
// The slice is valid until the next.
func (s *Sender) Updated() []uint64 {
	if s.snapshots != nil {
		return s.snapshots.Updated()
	}
	return s.updates.Updated()
}

// Join adds a peer that sees every avatar, from the next tick on. It may join
// at any time. Pair it with a new [wire.Receiver].
func (s *Sender) Join() *Peer {
	if s.snapshots != nil {
		return &Peer{stream: s.snapshots.Join()}
	}
	return &Peer{stream: s.updates.Join()}
}

// JoinReliable is [Sender.Join] for a transport that delivers every packet in
// order, such as a WebSocket or a file. The peer needs no acks.
func (s *Sender) JoinReliable() *Peer {
	p := s.Join()
	p.stream.SetReliable()
	return p
}
