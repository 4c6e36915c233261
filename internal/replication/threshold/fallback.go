package threshold

import (
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
)

// A fallback lets dead reckoning stand in for a trained model while that does
// worse, as it may in another game or unit. The predictor that is not sending runs
// on a few avatars in shadow mode: its updates are counted, and never sent.
type fallback struct {
	active bool // dead reckoning is sending
	// excess is how many more updates the one that is sending has made of late, past its allowance.
	excess float64

	shadows []shadow
	next    int // the shadow that is offered to another avatar next
	skip    int // updates until then
}

// A shadow is what a receiver would show of an avatar if the other predictor were sending.
type shadow struct {
	mirror
	avatar int32
	since  time.Duration
}

const (
	maxShadows = 32
	// shadowLife is how long an avatar keeps a shadow that others wait for.
	shadowLife = 10 * time.Second

	// The predictor that is sending may make this many updates for each of the
	// other's, so that the two do not keep changing places on a tie.
	allowance = 1.05
	// The two change places at this excess. The limit rises with each shadow,
	// as the two counts for one avatar can be out of step by an update.
	excessLimit, excessPerShadow = 8.0, 0.3
)

// deadReckoning returns dead reckoning's update in the model's format, to replace mirror m.
//
// That format's velocity may be coarse. So the line starts to one side of the avatar,
// by enough to cross its course halfway through, if this update lasts as long as the last.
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
	other := &f.shadows[m.shadow-1]
	now := a.Now()
	if level == interest.Urgent || other.timer(t) || s.drift(&other.mirror, &now, t) != interest.Settled {
		s.updateShadow(other, a, t)
		f.excess = max(f.excess-allowance, 0)
	}
	if f.excess > excessLimit+excessPerShadow*float64(len(f.shadows)) {
		f.active = !f.active
		f.excess = 0
	}
}

// offerShadow gives an avatar a shadow, if one is free or old enough. It skips most
// updates, so that the shadows spread over a large world in proportion to its traffic.
func (s *Sender) offerShadow(a *features.Avatar, m *mirror, t time.Duration) {
	f := s.fallback
	f.skip--
	if f.skip >= 0 {
		return
	}
	f.skip = len(s.mirrors) / maxShadows
	if len(f.shadows) < maxShadows {
		f.next = len(f.shadows)
		f.shadows = append(f.shadows, shadow{})
	} else {
		f.next = (f.next + 1) % maxShadows
		oldest := &f.shadows[f.next]
		if t-oldest.since < shadowLife {
			return
		}
		s.mirrors[oldest.avatar].shadow = 0
	}
	other := &f.shadows[f.next]
	*other = shadow{*m, a.Index, t}
	m.shadow = uint8(f.next + 1)
	s.updateShadow(other, a, t)
}

func (s *Sender) updateShadow(other *shadow, a *features.Avatar, t time.Duration) {
	u := s.predict(a, &other.mirror, t, !s.fallback.active)
	other.path = s.format.Trajectory(&u)
	other.due = t + s.period
}

// Fallback returns the number of updates so far, and how many of them dead
// reckoning made in place of a model.
func (s *Sender) Fallback() (updates, byDeadReckoning int64) { return s.updates, s.fallbacks }
