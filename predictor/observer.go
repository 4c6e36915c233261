package predictor

import (
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/recording"
	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// observer checks a game's observations and feeds them to a world. It is the
// part that threshold updates and an [Advisor] share.
type observer struct {
	host     connection.Host
	world    *features.World
	recorder *recording.Recorder // or nil
	limit    float64             // of a coordinate
	timeout  float64             // seconds without an observation until an avatar is removed

	avatars  []*Avatar // by Index; nil where there is none
	removals []uint64  // for the next tick
	sweep    int       // the next avatar to check for neglect
}

func newObserver(cfg Config, needs features.Needs) observer {
	set := cfg.Settings()
	return observer{
		host:  connection.Host{Tick: cfg.Tick, MTU: cfg.MTU},
		world: features.NewWorld(set.World(needs)),
		limit: set.PosStep() * update.MaxSteps, timeout: set.Timeout().Seconds(),
	}
}

// timeOf returns when an avatar's present sample was taken, on the game's clock.
// The world's starts at zero, so that it is precise however large the game's is.
func (o *observer) timeOf(a *Avatar) time.Duration {
	return o.host.Epoch + connection.Microseconds(int64(a.Now().T*1e6+0.5))
}

// observe leaves out each observation that cannot be sent, and reports the first.
func (o *observer) observe(observations []Observation) (moved, removed []*Avatar, err error) {
	t, limit := float64((o.host.Now-o.host.Epoch).Microseconds())/1e6, o.limit
	for _, id := range o.removals {
		o.world.Remove(t, id)
	}
	o.removals = o.removals[:0]
	for i := range observations {
		obs := &observations[i]
		switch {
		case !features.InBounds(obs, limit):
			if err == nil {
				err = fmt.Errorf("avatar %d: position %v, velocity %v or facing %v is not a number within ±%.3g, the limit of this sender",
					obs.ID, obs.Pos, obs.Vel, obs.Facing, limit)
			}
		case o.world.Len() >= MaxAvatars && o.world.Avatar(obs.ID) == nil:
			if err == nil {
				err = fmt.Errorf("avatar %d: there are already %d avatars, which is the limit", obs.ID, MaxAvatars)
			}
		default:
			o.take(t, obs)
		}
	}
	o.dropNeglected(t)

	if o.recorder != nil {
		o.recorder.Flush()
	}

	moved, removed = o.world.Advance(t)
	for _, a := range removed {
		if o.recorder != nil {
			o.recorder.Remove(a.Index)
		}
		if int(a.Index) < len(o.avatars) {
			o.avatars[a.Index] = nil
		}
	}
	return moved, removed, err
}

func (o *observer) take(t float64, obs *Observation) {
	a := o.world.Observe(t, obs)
	if o.recorder != nil {
		o.recorder.Add(o.host.Now, a.Index, obs)
	}
}

// register notes an avatar that has moved, and reports whether it is new.
func (o *observer) register(a *Avatar) bool {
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
	oldest := t - o.timeout
	for range min(len(o.avatars), 1+len(o.avatars)/64) {
		o.sweep++
		if o.sweep >= len(o.avatars) {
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
