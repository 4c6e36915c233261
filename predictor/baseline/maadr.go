package baseline

import (
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// MAADR is Kharitonov's motion-aware adaptive dead reckoning. It classes an
// avatar's speed and its turning, each as still, uniform or accelerated, and
// sends only that pattern's fields. At a fixed rate it also sends when the
// pattern changes.
//
// Each field is the least rate that counts as a pattern, so that noise is ignored.
// From 1e9 up, a field's term is left off the wire.
type MAADR struct {
	Thrust float64 `json:"thrust"` // thresholds per second squared; of the climb too
	Turn   float64 `json:"turn"`   // radians per second
	Twist  float64 `json:"twist"`  // radians per second squared
}

// never is a least rate that no motion reaches, and so turns a term off.
const never = 1e9

// NewMAADR returns the rule untuned.
func NewMAADR() *MAADR { return &MAADR{Thrust: 1, Turn: 0.05, Twist: 0.1} }

// Dials implements [motion.Tunable].
func (m *MAADR) Dials(motion.Settings) []motion.Dial {
	return []motion.Dial{
		motion.Try(&m.Twist, 1, 0.1, 3, 30, never),
		motion.Try(&m.Thrust, 1, 1, 5, 25, 100, never),
		motion.Try(&m.Turn, 1, 0.05, 0.3, 1, 3, never),
	}
}

// Validate implements [motion.Params].
func (m *MAADR) Validate() error {
	return motion.Check(motion.Within("thrust", m.Thrust, 0, 1e18), motion.Within("turn", m.Turn, 0, 1e18), motion.Within("twist", m.Twist, 0, 1e18))
}

type maadr struct {
	MAADR
	set    motion.Settings
	states []maadrState // by Index
}

type maadrState struct {
	measured timedMotion // the last velocity and its rates of change; its time is NaN before the first
	pattern  timedMotion // the same, without the rates that make no pattern
	sent     timedMotion
}

type timedMotion struct {
	motion.Motion
	t float64
}

// Start implements [motion.Params].
func (m *MAADR) Start(set motion.Settings) motion.Predictor { return &maadr{MAADR: *m, set: set} }

func (m *maadr) Traits() motion.Traits {
	var terms []update.Term
	for term, least := range map[update.Term]float64{update.Thrust: m.Thrust, update.AccelZ: m.Thrust, update.Turn: m.Turn, update.Twist: m.Twist} {
		if least < never {
			terms = append(terms, term)
		}
	}
	return motion.Traits{Steps: motion.FineSteps(terms...)}
}

func (m *maadr) Predict(a *features.Avatar) motion.Motion {
	s := stateOf(&m.states, a)
	s.sent = s.pattern
	return s.pattern.Motion
}

// Watch asks for an update when the pattern is unlike the one sent, and has
// lasted two samples. Without that wait, noise would send on every tick.
func (m *maadr) Watch(a *features.Avatar) bool {
	s := stateOf(&m.states, a)
	now := a.Now().T
	if len(a.Past()) == 1 {
		*s = maadrState{measured: timedMotion{t: math.NaN()}}
	}
	latest := measureMotion(a, &s.measured)
	previous := s.pattern
	s.pattern = timedMotion{m.classify(&latest.Motion, &s.measured.Motion, now-latest.t), now}
	s.measured = latest

	changed := m.set.Rate > 0 && !m.alike(&s.sent, &s.pattern) && m.alike(&previous, &s.pattern)
	if changed && a.Still() {
		s.sent = timedMotion{} // the sender will not call Predict
	}
	return changed
}

// measureMotion compares an avatar's velocity with the one before. A rate that has
// nothing to compare is NaN.
func measureMotion(a *features.Avatar, last *timedMotion) timedMotion {
	vel := motion.Velocity(a)
	t := velocityTime(a)
	before := trace.Vec(last.Vel)
	dt := t - last.t
	turn := trace.Wrap(vel.Heading()-before.Heading()) / dt
	return timedMotion{motion.Motion{
		Vel:    vel,
		Accel:  trace.Vec{Z: (vel.Z - before.Z) / dt},
		Thrust: (vel.Flat().Norm() - before.Flat().Norm()) / dt,
		Turn:   turn,
		Twist:  (turn - last.Turn) / dt,
	}, t}
}

// velocityTime returns the moment that [motion.Velocity] describes: the middle
// of the step that it spans, or now if it is the engine's own.
func velocityTime(a *features.Avatar) float64 {
	now := a.Now().T
	ahead, past := a.Ahead(), a.Past()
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
func (m *maadr) classify(latest, before *motion.Motion, lag float64) motion.Motion {
	least := m.Thrust * m.set.Threshold
	vel := trace.Vec(latest.Vel)
	p := motion.Motion{
		Vel:    vel,
		Accel:  trace.Vec{Z: sustained(latest.Accel.Z, before.Accel.Z, least)},
		Thrust: constant(latest.Thrust, before.Thrust, least),
		Turn:   sustained(latest.Turn, before.Turn, m.Turn),
		Twist:  constant(latest.Twist, before.Twist, m.Twist),
	}
	if turn := constant(latest.Turn, before.Turn, m.Turn); (turn != 0 || p.Thrust != 0) && vel.Flat() != (trace.Vec{}) {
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
	age := fresh.t - old.t
	period := 1 / m.set.Rate
	apart := trace.Vec(old.Offset(age + period)).Sub(old.Offset(age)).Sub(fresh.Offset(period))
	if m.set.Planar {
		apart.Z = 0
	}
	return apart.Norm() <= m.set.Threshold
}
