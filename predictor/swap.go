package predictor

import "github.com/mlreckon/mlreckon/predictor/motion"

// SetModel replaces the model of a running sender. No client is dropped. Nil
// stands for dr, or with snapshots for delta. After an error the sender is as it was.
//
// If threshold updates change their format, as they do to or from lead and
// path, each peer is sent all its avatars again.
func (s *Sender) SetModel(m *Model) error {
	if s.snapshots != nil {
		return s.setSnapshotModel(m)
	}
	cfg := s.config
	cfg.Model, cfg.Predictor = m, nil
	return s.setPredictor(cfg)
}

func (s *Sender) setPredictor(cfg Config) error {
	p, err := cfg.start()
	if err != nil {
		return err
	}
	if err := s.updates.SetPredictor(p, cfg.mayFallBack()); err != nil {
		return err
	}
	s.config = cfg
	s.world.SetNeeds(motion.TraitsOf(p).Needs)
	for _, a := range s.avatars {
		if a != nil {
			s.updates.Renew(a, s.timeOf(a))
		}
	}
	return nil
}

// mayFallBack reports whether the model was trained to save messages, and so can be judged by them.
func (c Config) mayFallBack() bool {
	m := c.Model
	return m != nil && m.Learned() && c.Rate == 0 && m.Training.Rate == 0 && m.Training.Latency == 0
}

// Fallback returns how many threshold updates the sender has made, and how many
// of them by dead reckoning, which stands in while a trained model needs more.
// A growing share means that the model is for another game or unit.
func (s *Sender) Fallback() (updates, byDeadReckoning int64) {
	if s.updates == nil {
		return 0, 0
	}
	return s.updates.Fallback()
}
