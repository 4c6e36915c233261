package predictor

import (
	"math"

	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

// MAADR is Kharitonov's motion-aware adaptive dead reckoning. It classes an
// avatar's speed and its turning, each as still, uniform or accelerated, and
// sends only that pattern's fields. At a fixed rate it also sends when the
// pattern changes.
//
// The fields are the least values that count, so that noise is no pattern.
// From [MAADRNever] up, a field's term is left off the wire.
type MAADR struct {
	Thrust float64 `json:"thrust"` // thresholds per second squared; of the climb too
	Turn   float64 `json:"turn"`   // radians per second
	Twist  float64 `json:"twist"`  // radians per second squared
}

// MAADRNever is a least value that no motion reaches.
const MAADRNever = 1e9

func defaultMAADR() *MAADR { return &MAADR{Thrust: 1, Turn: 0.05, Twist: 0.1} }

func (m *MAADR) validate() error {
	return checkRanges(ranged{"thrust", m.Thrust, 0, 1e18}, ranged{"turn", m.Turn, 0, 1e18}, ranged{"twist", m.Twist, 0, 1e18})
}

type maadr struct {
	MAADR
	cfg    Config
	states []maadrState // by Index
}

type maadrState struct {
	measured timedMotion // the last velocity and its rates of change; its time is NaN before the first
	pattern  timedMotion // what counts of that, at the last sample
	sent     timedMotion
}

type timedMotion struct {
	Motion
	t float64
}

func (m *MAADR) start(cfg Config) Predictor { return &maadr{MAADR: *m, cfg: cfg} }

func (m *maadr) Traits() Traits {
	var terms []wire.Term
	for term, least := range map[wire.Term]float64{wire.Thrust: m.Thrust, wire.AccelZ: m.Thrust, wire.Turn: m.Turn, wire.Twist: m.Twist} {
		if least < MAADRNever {
			terms = append(terms, term)
		}
	}
	return Traits{Steps: FineSteps(terms...)}
}

func (m *maadr) Predict(a *Avatar) Motion {
	s := stateOf(&m.states, a)
	s.sent = s.pattern
	return s.pattern.Motion
}

// Watch asks for an update when the pattern is unlike the one sent, and has
// lasted two samples. Without that wait, noise would send on every tick.
func (m *maadr) Watch(a *Avatar) bool {
	s, now := stateOf(&m.states, a), a.Now().T
	if len(a.Past()) == 1 {
		*s = maadrState{measured: timedMotion{t: math.NaN()}}
	}
	latest, previous := measureMotion(a, &s.measured), s.pattern
	s.pattern = timedMotion{m.classify(&latest.Motion, &s.measured.Motion, now-latest.t), now}
	s.measured = latest

	changed := m.cfg.Rate > 0 && !m.alike(&s.sent, &s.pattern) && m.alike(&previous, &s.pattern)
	if changed && a.Still() {
		s.sent = timedMotion{} // the sender will not call Predict
	}
	return changed
}

// measureMotion compares an avatar's velocity with the one before. A rate that has
// nothing to compare is NaN.
func measureMotion(a *Avatar, last *timedMotion) timedMotion {
	vel, t := reckonedVelocity(a), velocityTime(a)
	before, dt := Vec(last.Vel), t-last.t
	turn := trace.Wrap(vel.Heading()-before.Heading()) / dt
	return timedMotion{Motion{
		Vel:    vel,
		Accel:  Vec{Z: (vel.Z - before.Z) / dt},
		Thrust: (vel.Flat().Norm() - before.Flat().Norm()) / dt,
		Turn:   turn,
		Twist:  (turn - last.Turn) / dt,
	}, t}
}

// velocityTime returns the moment that [reckonedVelocity] describes: the middle
// of the step that it spans, or now if it is the engine's own.
func velocityTime(a *Avatar) float64 {
	now, ahead, past := a.Now().T, a.Ahead(), a.Past()
	switch {
	case len(ahead) > 0:
		return (now + ahead[len(ahead)-1].T) / 2
	case a.HasVelocity():
		return now
	case len(past) > 1:
		return (now + past[len(past)-2].T) / 2
	}
	return math.NaN()
}

// classify keeps the rates that make a pattern. Those that are constant also
// bring the velocity, which is lag seconds old, up to date.
func (m *maadr) classify(latest, before *Motion, lag float64) Motion {
	least, vel := m.Thrust*m.cfg.Threshold, Vec(latest.Vel)
	p := Motion{
		Vel:    vel,
		Accel:  Vec{Z: sustained(latest.Accel.Z, before.Accel.Z, least)},
		Thrust: constant(latest.Thrust, before.Thrust, least),
		Turn:   sustained(latest.Turn, before.Turn, m.Turn),
		Twist:  constant(latest.Twist, before.Twist, m.Twist),
	}
	if turn := constant(latest.Turn, before.Turn, m.Turn); (turn != 0 || p.Thrust != 0) && vel.Flat() != (Vec{}) {
		p.Vel = trace.Toward(vel.Heading() + turn*lag).Scale(max(vel.Flat().Norm()+p.Thrust*lag, 0))
		p.Vel.Z = vel.Z
	}
	if fall := constant(latest.Accel.Z, before.Accel.Z, least); fall != 0 {
		p.Vel.Z += fall * lag
	}
	return p
}

// sustained returns the smaller of two successive rates, or zero if they differ
// in sign or it is under least. So one jolt, such as a key press, is no pattern.
func sustained(latest, before, least float64) float64 {
	if smaller := min(math.Abs(latest), math.Abs(before)); latest*before > 0 && smaller >= least {
		return math.Copysign(smaller, latest)
	}
	return 0
}

// constant is sustained, for rates that also agree closely. In recorded play a
// turn or a fall goes on even while its measured rate varies, but a varying
// thrust or twist does not.
func constant(latest, before, least float64) float64 {
	const tolerance = 0.15
	if rate := sustained(latest, before, least); math.Abs(latest-before) <= tolerance*math.Abs(rate) {
		return rate
	}
	return 0
}

// alike reports whether two motions cover the same ground, to within the
// threshold, in the period between updates that starts with the fresh one.
func (m *maadr) alike(old, fresh *timedMotion) bool {
	age, period := fresh.t-old.t, 1/m.cfg.Rate
	apart := Vec(old.Offset(age + period)).Sub(old.Offset(age)).Sub(fresh.Offset(period))
	if m.cfg.Planar {
		apart.Z = 0
	}
	return apart.Norm() <= m.cfg.Threshold
}
