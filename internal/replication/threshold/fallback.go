package threshold

import (
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
)

// A fallback lets dead reckoning stand in for a trained model while that does
// worse, as it may in another game or unit. Whichever of the two is not sending
// keeps shadow mirrors of a few avatars, and their updates are counted side by side.
type fallback struct {
	active bool // dead reckoning is sending
	// excess is how many more updates the one that is sending has made of late, past its allowance.
	excess float64

	shadows []shadow
	next    int // the shadow that is offered to another avatar next
	skip    int // updates until then
}

type shadow struct {
	mirror
	avatar int32
	since  time.Duration
}

const (
	maxShadows = 32
	// shadowLife is how long an avatar keeps a shadow that others wait for.
	shadowLife = 10 * time.Second

	// A model may make this many updates for each of dead reckoning's, and must
	// then make as many fewer to return, so that a tie changes nothing.
	allowance = 1.05
	// The two change places at this excess, and more for each shadow, as the
	// counts of one avatar are out of step by up to an update.
	excessLimit, excessPerShadow = 8.0, 0.3
)

// deadReckoning returns dead reckoning's update in the model's format, to replace mirror m.
//
// That format's velocity may be coarse. So the line starts off to one side of
// the avatar, and crosses its course halfway through a life as long as the last.
func (s *Sender) deadReckoning(a *features.Avatar, m *mirror, t time.Duration) update.Update {
	const furthest = 0.65 // thresholds
	now := a.Now()
	line := update.Trajectory{Time: t, Pos: now.Pos, Facing: now.Facing}
	if a.Still() {
		return s.format.Quantise(&line)
	}
	vel := motion.Velocity(a)
	line.Motion = motion.Motion{Vel: vel, Shape: update.Shape{Paces: update.Straight}}
	u := s.format.Quantise(&line)
	if s.format.VelStep <= float32(motion.FineSteps().Vel*s.set.Threshold) || len(a.Past()) == 1 {
		return u
	}
	aside := vel.Sub(s.format.Velocity(&u)).Scale((t - m.path.Time).Seconds() / 2)
	line.Pos = now.Pos.Add(aside.Scale(furthest / max(aside.Norm()/s.set.Threshold, furthest)))
	return s.format.Quantise(&line)
}

// compare follows an avatar's shadow, after its mirror m has got an update of this urgency.
func (s *Sender) compare(a *features.Avatar, m *mirror, t time.Duration, level interest.Urgency) {
	f := s.fallback
	if m.shadow == 0 {
		if level != interest.Settled {
			s.offerShadow(a, m, t)
		}
		return
	}
	if level != interest.Settled {
		f.excess++
	}
	other, now := &f.shadows[m.shadow-1], a.Now()
	if level == interest.Urgent || other.timer(t) || s.drift(&other.mirror, &now, t) != interest.Settled {
		s.updateShadow(other, a, t)
		f.excess = max(f.excess-allowance, 0)
	}
	if f.excess > excessLimit+excessPerShadow*float64(len(f.shadows)) {
		f.active, f.excess = !f.active, 0
	}
}

// offerShadow offers one at every so many updates, so that in a large world the
// shadows go to all its parts, in proportion to their traffic.
func (s *Sender) offerShadow(a *features.Avatar, m *mirror, t time.Duration) {
	f := s.fallback
	if f.skip--; f.skip >= 0 {
		return
	}
	f.skip = len(s.mirrors) / maxShadows
	if len(f.shadows) < maxShadows {
		f.next, f.shadows = len(f.shadows), append(f.shadows, shadow{})
	} else if f.next = (f.next + 1) % maxShadows; t-f.shadows[f.next].since >= shadowLife {
		s.mirrors[f.shadows[f.next].avatar].shadow = 0
	} else {
		return
	}
	other := &f.shadows[f.next]
	*other, m.shadow = shadow{*m, a.Index, t}, uint8(f.next+1)
	s.updateShadow(other, a, t)
}

func (s *Sender) updateShadow(other *shadow, a *features.Avatar, t time.Duration) {
	u := s.predict(a, &other.mirror, t, !s.fallback.active)
	other.path, other.due = s.format.Trajectory(&u), t+s.period
}

// Fallback returns the number of updates so far, and how many of them dead
// reckoning made in place of a model.
func (s *Sender) Fallback() (updates, byDeadReckoning int64) { return s.updates, s.fallbacks }
