package predictor

import (
	"errors"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/recording"
	"github.com/mlreckon/mlreckon/internal/replication/threshold"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

var errNeedsSnapshots = errors.New("owned entities and messages need snapshots: set Config.Classes")

// An updateSender is the [replicator] of threshold updates.
type updateSender struct {
	observer
	*threshold.Sender
	interest *interest.World
	config   Config
}

func newUpdateSender(cfg Config) (*updateSender, error) {
	s := &updateSender{observer: newObserver(cfg, features.Needs{})}
	s.interest = interest.NewWorld(cfg.InterestRadius, cfg.MaxNear, s.index)
	s.Sender = threshold.NewSender(&s.host, s.interest, cfg.Settings())
	return s, s.setPredictor(cfg)
}

func (s *updateSender) index(id uint64) (int32, bool) {
	if a := s.avatar(id); a != nil {
		return a.Index, true
	}
	return 0, false
}

func (s *updateSender) Tick(now time.Duration, observations []Observation) error {
	if err := s.host.Advance(now); err != nil {
		return err
	}
	moved, removed, err := s.observe(observations)
	s.interest.Advance(s.host.Now)
	for _, a := range removed {
		s.interest.Remove(a.Index)
	}
	s.Advance()
	for _, a := range moved {
		s.Follow(a, s.timeOf(a), s.place(a))
	}
	return err
}

// place tells the interest layer where an avatar has moved, and reports whether it is new.
func (s *updateSender) place(a *Avatar) (spawned bool) {
	spawned = s.register(a)
	if spawned {
		s.interest.Spawn(a.Index, a.ID)
	}
	pos := a.Now().Pos
	s.interest.Move(a.Index, pos.X, pos.Y)
	return spawned
}

func (s *updateSender) setModel(m *Model) error {
	cfg := s.config
	cfg.Model, cfg.Predictor = m, nil
	return s.setPredictor(cfg)
}

func (s *updateSender) setPredictor(cfg Config) error {
	p, err := cfg.start()
	if err != nil {
		return err
	}
	if err := s.SetPredictor(p, cfg.mayFallBack()); err != nil {
		return err
	}
	s.config = cfg
	s.world.SetNeeds(motion.TraitsOf(p).Needs)
	for _, a := range s.avatars {
		if a != nil {
			s.Renew(a, s.timeOf(a))
		}
	}
	return nil
}

// mayFallBack reports whether the model was trained to save messages, and so can be judged by them.
func (c Config) mayFallBack() bool {
	m := c.Model
	return m != nil && m.Learned() && c.Rate == 0 && m.Training.Rate == 0 && m.Training.Latency == 0
}

func (s *updateSender) record(r *recording.Recorder)   { s.recorder = r }
func (s *updateSender) join() stream                   { return updateStream{s.Join()} }
func (s *updateSender) Broadcast(uint64, []byte) error { return errNeedsSnapshots }

// An updateStream is the [stream] of threshold updates.
type updateStream struct{ *threshold.Peer }

func (updateStream) Own([]uint64) error                          { return errNeedsSnapshots }
func (updateStream) Send([]byte) error                           { return errNeedsSnapshots }
func (updateStream) Rewind(wire.View, uint64, *wire.Entity) bool { return false }
func (updateStream) SetClientModel(uint32)                       {}
func (updateStream) Leave()                                      {}
