package predictor

import (
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor/motion"
)

// An Advisor runs a predictor for a game that keeps its own netcode. With a
// lead model, [Advisor.Velocity] is the velocity to send to an unchanged
// dead-reckoning client, in place of the avatar's true one.
type Advisor struct {
	observer
	predictor Predictor
	watcher   Watcher // nil if the predictor is not one
}

// NewAdvisor returns an advisor. Of cfg it uses the threshold, the tick, the
// model or predictor, and the settings that shape an avatar's history.
func NewAdvisor(cfg Config) (*Advisor, error) {
	cfg, err := cfg.complete()
	if err != nil {
		return nil, err
	}
	p, err := cfg.start()
	if err != nil {
		return nil, err
	}
	watcher, _ := p.(Watcher)
	return &Advisor{newObserver(cfg, motion.TraitsOf(p).Needs), p, watcher}, nil
}

// Tick takes in the avatars as they are at now, as [Sender.Tick] does.
func (v *Advisor) Tick(now time.Duration, observations []Observation) error {
	if err := v.host.Advance(now); err != nil {
		return err
	}
	moved, _, err := v.observe(observations)
	for _, a := range moved {
		v.register(a)
		if v.watcher != nil {
			v.watcher.Watch(a)
		}
	}
	return err
}

// Motion returns how an avatar is expected to move on from its latest position,
// less any look-ahead. It reports false for an avatar that it does not know.
func (v *Advisor) Motion(id uint64) (Motion, bool) {
	a := v.avatar(id)
	if a == nil {
		return Motion{}, false
	}
	return motion.Ask(v.predictor, a), true
}

// Velocity returns the velocity of [Advisor.Motion], or for a path model the
// mean over the start of its shape; lead is trained for this use, and does
// better. Should the predictor's be no number, it returns the avatar's own.
func (v *Advisor) Velocity(id uint64) (Vec, bool) {
	m, ok := v.Motion(id)
	if span := 3 * float64(m.Shape.Beat); span > 0 {
		m.Vel = Vec(m.Offset(span)).Scale(1 / span)
	}
	if ok && !features.Bounded(m.Vel, 1e300) {
		return v.world.Avatar(id).Velocity(), true
	}
	return m.Vel, ok
}
