package predictor

import (
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

// follow sends an update of an avatar with a new sample, if one is due.
func (s *Sender) follow(a *Avatar) {
	spawned := s.enrol(a)
	if spawned {
		s.spawn(a)
	}
	now, m := a.Now(), &s.mirrors[a.Index]
	t := s.micros(now.T)
	s.present = max(s.present, t)
	if s.interest != nil {
		s.interest.Put(a.Index, now.Pos.X, now.Pos.Y)
	}
	asked := s.watcher != nil && s.watcher.Watch(a)
	const slack = 2 // microseconds of rounding
	timer := t >= m.due-slack

	var level urgency
	switch {
	case spawned:
		*m, level, timer = mirror{due: t, still: a.Still()}, urgent, true
	case a.Teleported():
		level = urgent
	case s.cfg.Rate > 0:
		level = s.onTimer(a, m, t, timer, asked)
	default:
		if level = s.drift(m, &now, t); level == settled && asked {
			level = pastThreshold
		} else if level == settled && timer {
			level = heartbeat
		}
	}
	if level != settled {
		s.update(a, t, level)
	}

	// A fixed rate keeps its beat, so that it is met on average whatever the tick.
	switch {
	case s.cfg.Rate > 0 && timer && m.due+s.period > t:
		m.due += s.period
	case timer, s.cfg.Rate == 0 && level != settled:
		m.due = t + s.period
	}
}

// onTimer is the policy at a fixed rate. An update sent ahead of the timer is
// made up for later, by leaving out one that would say nothing new.
func (s *Sender) onTimer(a *Avatar, m *mirror, t int64, timer, asked bool) urgency {
	const mostOwed = 16
	still, now := a.Still(), a.Now()
	switch {
	case !timer && (asked || s.traits.Eager && still != m.still && m.owed < mostOwed && s.miss2(m, &now, t) > s.limit2/16):
		m.owed = min(m.owed+1, mostOwed)
	case !timer:
		return settled
	case m.owed > 0 && still && m.still && t-m.path.Time < s.cfg.Heartbeat.Microseconds() && s.drift(m, &now, t) == settled:
		m.owed--
		return settled
	}
	m.still = still
	return pastThreshold
}

// drift says how badly the mirror needs an update.
func (s *Sender) drift(m *mirror, truth *trace.Sample, t int64) urgency {
	switch miss2 := s.miss2(m, truth, t); {
	case !(miss2 <= 4*s.limit2):
		return farOff
	case miss2 > s.limit2,
		s.cfg.AngleThreshold > 0 && math.Abs(trace.Wrap(truth.Facing-m.path.Facing)) > s.cfg.AngleThreshold:
		return pastThreshold
	}
	return settled
}

// miss2 returns the mirror's error, squared.
func (s *Sender) miss2(m *mirror, truth *trace.Sample, t int64) float64 {
	miss := truth.Pos.Sub(m.path.At(t))
	if s.cfg.Planar {
		miss.Z = 0
	}
	return miss.Norm2()
}
