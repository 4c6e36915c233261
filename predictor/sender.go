package predictor

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/recording"
)

// A Sender takes in a game's avatars on every tick, and its peers write the
// packets. The work for an avatar is done once, however many peers see it.
//
// The methods of a Sender must not run at the same time as any other, its peers'
// included. Between ticks, different peers may be used from different goroutines.
// Apart from learning, nothing allocates once the numbers of avatars, peers and unacknowledged packets stop growing.
type Sender struct {
	replicator replicator
	declared   recording.Declaration
}

// A replicator is a sender's share of one kind of replication: snapshots, or threshold updates.
type replicator interface {
	Tick(now time.Duration, observations []Observation) error
	Remove(id uint64)
	Updated() []uint64
	Broadcast(id uint64, message []byte) error
	Fallback() (updates, byDeadReckoning int64)

	join() stream
	setModel(*Model) error
	record(*recording.Recorder)
}

// NewSender returns a sender with no avatars and no peers.
func NewSender(cfg Config) (*Sender, error) {
	cfg, err := cfg.complete()
	if err != nil {
		return nil, err
	}
	s := &Sender{declared: recording.Declaration{Planar: cfg.Planar}}
	if len(cfg.Classes) > 0 {
		s.declared.Classes, s.declared.Rate = cfg.Classes, cfg.Rate
		s.replicator, err = newSnapshotSender(cfg)
	} else {
		s.replicator, err = newUpdateSender(cfg)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Tick takes in the avatars as they are at now. now is the game's own steady
// clock, from any origin. It may pause, and must not go back. A new id spawns an avatar.
//
// Observe every avatar on every tick, moving or not. An observation that cannot be
// sent is left out and reported, and the rest of the tick goes ahead.
func (s *Sender) Tick(now time.Duration, observations []Observation) error {
	return s.replicator.Tick(now, observations)
}

// Remove ends an avatar's life, from the next tick on. Observing its id again
// starts a new one. An unknown id is ignored.
func (s *Sender) Remove(id uint64) { s.replicator.Remove(id) }

// Updated returns the ids of the avatars that got an update in the last tick.
// The slice is valid until the next.
func (s *Sender) Updated() []uint64 { return s.replicator.Updated() }

// Join adds a peer that sees every avatar, from the next tick on. It may join
// at any time. Pair it with a new [wire.Receiver].
func (s *Sender) Join() *Peer { return &Peer{s.replicator.join()} }

// JoinReliable is [Sender.Join] for a transport that delivers every packet in
// order, such as a WebSocket or a file. The peer needs no acks.
func (s *Sender) JoinReliable() *Peer {
	p := s.Join()
	p.stream.SetReliable()
	return p
}

// Broadcast is [Peer.Send] to each peer that sees an entity. That may be one which the
// next tick spawns, or which the last tick removed. If some peers' backlogs are full, the
// others are still sent the message, the error is an [ErrBacklog], and their [Stats] show which.
func (s *Sender) Broadcast(id uint64, message []byte) error {
	return s.replicator.Broadcast(id, message)
}

// SetModel replaces the model of a running sender. No client is dropped. Nil
// stands for dr, or with snapshots for no trained model. After an error the sender is as it was.
//
// An entropy model codes each class whose place and kinds of field are those that it
// was trained with. Any other class goes without. If threshold updates change their
// format, as they do to or from lead and path, each peer is sent all its avatars again.
func (s *Sender) SetModel(m *Model) error { return s.replicator.setModel(m) }

// Fallback returns how many threshold updates the sender has made, and how many
// of them by dead reckoning, which stands in while a trained model needs more.
// A growing share means that the model is for another game or unit.
func (s *Sender) Fallback() (updates, byDeadReckoning int64) { return s.replicator.Fallback() }
