package threshold

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/trace"
)

// Follow sends an update of an avatar that has a new sample at time t, if one is due.
func (s *Sender) Follow(a *features.Avatar, t time.Duration, spawned bool) {
	if spawned {
		s.spawn(a)
	}
	now := a.Now()
	m := &s.mirrors[a.Index]
	s.present = max(s.present, t)
	asked := s.watcher != nil && s.watcher.Watch(a)
	timer := m.timer(t)

	var level interest.Urgency
	switch {
	case spawned:
		*m = mirror{due: t, still: a.Still(), shadow: m.shadow}
		level = interest.Urgent
		timer = true
	case a.Teleported():
		level = interest.Urgent
	case s.set.Rate > 0:
		level = s.onTimer(a, m, t, timer, asked)
	default:
		level = s.drift(m, &now, t)
		if level == interest.Settled && asked {
			level = interest.PastThreshold
		} else if level == interest.Settled && timer {
			level = interest.Heartbeat
		}
	}
	if level != interest.Settled {
		s.update(a, t, level)
		s.changed = append(s.changed, a.Index)
		s.updated = append(s.updated, a.ID)
	}
	if s.fallback != nil {
		s.compare(a, m, t, level)
	}

	// At a fixed rate the timer counts from when it was due, so that the rate is met on average whatever the tick.
	switch {
	case s.set.Rate > 0 && timer && m.due+s.period > t:
		m.due += s.period
	case timer, s.set.Rate == 0 && level != interest.Settled:
		m.due = t + s.period
	}
}

// timer reports whether the time for the next update has come.
func (m *mirror) timer(t time.Duration) bool {
	const slack = 2 * time.Microsecond // of rounding
	return t >= m.due-slack
}

// onTimer is the policy at a fixed rate. An update sent ahead of the timer is
// made up for later, by leaving out one that would say nothing new.
func (s *Sender) onTimer(a *features.Avatar, m *mirror, t time.Duration, timer, asked bool) interest.Urgency {
	const mostOwed = 16
	still := a.Still()
	now := a.Now()
	switch {
	case !timer && (asked || s.eager && still != m.still && m.owed < mostOwed && s.miss2(m, &now, t) > s.limit2/16):
		m.owed = min(m.owed+1, mostOwed)
	case !timer:
		return interest.Settled
	case m.owed > 0 && still && m.still && t-m.path.Time < s.set.Heartbeat && s.drift(m, &now, t) == interest.Settled:
		m.owed--
		return interest.Settled
	}
	m.still = still
	return interest.PastThreshold
}

// drift says how badly the mirror needs an update.
func (s *Sender) drift(m *mirror, truth *trace.Sample, t time.Duration) interest.Urgency {
	switch miss2 := s.miss2(m, truth, t); {
	case !(miss2 <= 4*s.limit2):
		return interest.FarOff
	case miss2 > s.limit2, s.set.AngleThreshold > 0 && s.turned(m.path.Facing, truth.Facing):
		return interest.PastThreshold
	}
	return interest.Settled
}

// turned reports whether a facing is past the threshold, or has become known or unknown.
func (s *Sender) turned(shown, truth float64) bool {
	return math.Abs(trace.Wrap(truth-shown)) > s.set.AngleThreshold || math.IsNaN(truth) != math.IsNaN(shown)
}

// miss2 returns the mirror's error, squared.
func (s *Sender) miss2(m *mirror, truth *trace.Sample, t time.Duration) float64 {
	miss := truth.Pos.Sub(m.path.At(t))
	if s.set.Planar {
		miss.Z = 0
	}
	return miss.Norm2()
}
