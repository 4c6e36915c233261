package predictor

import (
	"math"

	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

// MAADR is movement-aware adaptive dead reckoning. It classes an avatar's speed
// and its turning, each as still, uniform or accelerated, and sends only that
// pattern's fields. At a fixed rate it also sends when the pattern changes.
//
// The fields are the least values that count, so that noise is no pattern.
type MAADR struct {
	Thrust float64 `json:"thrust"` // thresholds per second squared
	Turn   float64 `json:"turn"`   // radians per second
	Twist  float64 `json:"twist"`  // radians per second squared
}

func defaultMAADR() *MAADR { return &MAADR{Thrust: 1, Turn: 0.05, Twist: 0.1} }

func (m *MAADR) validate() error {
	return checkRanges(ranged{"thrust", m.Thrust, 0, 1e18}, ranged{"turn", m.Turn, 0, 1e18}, ranged{"twist", m.Twist, 0, 1e18})
}

type maadr struct {
	least     MAADR
	fixedRate bool
	states    []maadrState // by Index
}

type maadrState struct {
	t       float64
	samples int
	motion  Motion // as measured, before anything is classed as noise
	pattern [3]int8
}

func (m *MAADR) start(cfg Config) Predictor {
	least := *m
	least.Thrust *= cfg.Threshold
	return &maadr{least: least, fixedRate: cfg.Rate > 0}
}

func (m *maadr) Traits() Traits {
	return Traits{Steps: FineSteps(wire.Thrust, wire.Turn, wire.Twist)}
}

func (m *maadr) Watch(a *Avatar) bool {
	s, now := stateOf(&m.states, a), a.Now()
	if len(a.Past()) == 1 {
		*s = maadrState{t: now.T}
	}
	vel, old := reckonedVelocity(a), s.motion
	s.motion = Motion{Vel: vel}
	if dt, turn := now.T-s.t, trace.Wrap(vel.Heading()-Vec(old.Vel).Heading()); dt > 0 && !math.IsNaN(turn) {
		s.motion.Thrust = (vel.Flat().Norm() - Vec(old.Vel).Flat().Norm()) / dt
		s.motion.Turn = turn / dt
		if s.samples++; s.samples > 1 {
			s.motion.Twist = (s.motion.Turn - old.Turn) / dt
		}
	} else {
		s.samples = 0
	}
	classed := m.classed(s.motion)
	pattern := [3]int8{sign(classed.Thrust), sign(classed.Turn), sign(classed.Twist)}
	changed := pattern != s.pattern
	s.t, s.pattern = now.T, pattern
	return changed && m.fixedRate
}

func (m *maadr) Predict(a *Avatar) Motion { return m.classed(stateOf(&m.states, a).motion) }

func (m *maadr) classed(motion Motion) Motion {
	if math.Abs(motion.Thrust) < m.least.Thrust {
		motion.Thrust = 0
	}
	if math.Abs(motion.Turn) < m.least.Turn {
		motion.Turn = 0
	}
	if math.Abs(motion.Twist) < m.least.Twist {
		motion.Twist = 0
	}
	return motion
}

func sign(v float64) int8 {
	switch {
	case v > 0:
		return 1
	case v < 0:
		return -1
	}
	return 0
}
