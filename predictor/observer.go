package predictor

import (
	"fmt"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// observer checks a game's observations, feeds them to a world and asks the
// predictor about it. It is the part that a [Sender] and an [Advisor] share.
type observer struct {
	cfg       Config
	predictor Predictor
	watcher   Watcher // nil if the predictor is not one
	traits    Traits
	world     *features.World

	started    bool
	epoch, now int64     // microseconds on the game's clock: the first tick and the last
	avatars    []*Avatar // by Index; nil where there is none
	removals   []uint64  // for the next tick
	sweep      int       // the next avatar to check for neglect
}

func newObserver(cfg Config) (observer, error) {
	cfg, p, err := cfg.start()
	if err != nil {
		return observer{}, err
	}
	o := observer{cfg: cfg, predictor: p, traits: traitsOf(p)}
	o.watcher, _ = p.(Watcher)
	o.world = features.NewWorld(cfg.World(o.traits.Needs))
	return o, nil
}

// seconds and micros convert between the game's clock and the world's, which
// starts at zero so that it is precise however large the game's is.
func (o *observer) seconds(micros int64) float64 { return float64(micros-o.epoch) / 1e6 }
func (o *observer) micros(seconds float64) int64 { return o.epoch + int64(seconds*1e6+0.5) }

func (o *observer) setClock(now time.Duration) error {
	micros := now.Microseconds()
	if !o.started {
		o.started, o.epoch, o.now = true, micros, micros
	}
	if micros < o.now {
		return fmt.Errorf("time went back from %v to %v", time.Duration(o.now)*time.Microsecond, now)
	}
	o.now = micros
	return nil
}

// observe leaves out each observation that cannot be sent, and reports the first.
func (o *observer) observe(observations []Observation) (moved, removed []*Avatar, err error) {
	t, limit := o.seconds(o.now), o.cfg.Threshold/posSteps*wire.MaxSteps
	for _, id := range o.removals {
		o.world.Remove(t, id)
	}
	o.removals = o.removals[:0]
	for i := range observations {
		obs := &observations[i]
		switch {
		case !bounded(obs.Pos, limit) || obs.HasVel && !bounded(obs.Vel, limit) || math.IsInf(obs.Facing, 0):
			if err == nil {
				err = fmt.Errorf("avatar %d: position %v, velocity %v or facing %v is not a number within ±%.3g, the limit at this threshold",
					obs.ID, obs.Pos, obs.Vel, obs.Facing, limit)
			}
		case o.world.Len() >= MaxAvatars && o.world.Avatar(obs.ID) == nil:
			if err == nil {
				err = fmt.Errorf("avatar %d: there are already %d avatars, which is the limit", obs.ID, MaxAvatars)
			}
		default:
			o.world.Observe(t, obs)
		}
	}
	o.dropNeglected(t)

	moved, removed = o.world.Advance(t)
	for _, a := range removed {
		if int(a.Index) < len(o.avatars) {
			o.avatars[a.Index] = nil
		}
	}
	return moved, removed, err
}

func bounded(v Vec, limit float64) bool {
	return math.Abs(v.X) <= limit && math.Abs(v.Y) <= limit && math.Abs(v.Z) <= limit
}

// enrol notes an avatar that has moved, and reports whether it is new.
func (o *observer) enrol(a *Avatar) bool {
	for int(a.Index) >= len(o.avatars) {
		o.avatars = append(o.avatars, nil)
	}
	if o.avatars[a.Index] != nil {
		return false
	}
	o.avatars[a.Index] = a
	return true
}

// avatar returns the avatar with an id once the present has reached it, or nil.
func (o *observer) avatar(id uint64) *Avatar {
	if a := o.world.Avatar(id); a != nil && int(a.Index) < len(o.avatars) && o.avatars[a.Index] == a {
		return a
	}
	return nil
}

// dropNeglected removes avatars that the game no longer observes, looking at a
// few on each tick.
func (o *observer) dropNeglected(t float64) {
	oldest := t - o.cfg.timeout().Seconds()
	for range min(len(o.avatars), 1+len(o.avatars)/64) {
		if o.sweep++; o.sweep >= len(o.avatars) {
			o.sweep = 0
		}
		if a := o.avatars[o.sweep]; a != nil && a.LastObserved() < oldest && o.world.Avatar(a.ID) == a {
			o.world.Remove(t, a.ID)
		}
	}
}

// Remove ends an avatar's life, from the next tick on. Observing its id again
// starts a new one. An unknown id is ignored.
func (o *observer) Remove(id uint64) { o.removals = append(o.removals, id) }

func (o *observer) predict(a *Avatar) Motion {
	if a.Still() {
		return Motion{}
	}
	return o.predictor.Predict(a)
}
