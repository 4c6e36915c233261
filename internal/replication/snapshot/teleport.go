package snapshot

import (
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// teleportRules tells teleports from travel, where a rocket's usual speed is not a player's.
type teleportRules struct {
	tick   time.Duration
	planar bool
	fixed  bool // the game gave the limit
	shared trace.TeleportRule
	// byClass learns only from steady motion, so a class that moves by nothing but jumps never has a limit of its own.
	byClass []trace.TeleportRule
}

func newTeleportRules(set motion.Settings, classes int) teleportRules {
	return teleportRules{
		tick: set.Tick, planar: set.Planar, fixed: set.TeleportSpeed > 0,
		shared: trace.NewTeleportRule(set.TeleportSpeed), byClass: make([]trace.TeleportRule, classes),
	}
}

// judge reports whether a living entity teleported to where it is now observed.
func (r *teleportRules) judge(e *entity, o *features.Observation, now time.Duration) bool {
	// A step shorter than a tick is measured over a tick: clocks jitter.
	vel := o.Pos.Sub(e.pos).Scale(float64(time.Second) / float64(max(now-e.observed, r.tick)))
	if r.planar {
		vel.Z = 0
	}
	first := !e.stepped
	e.stepped = true
	if o.Teleported {
		e.pace.Newest = vel
		return true
	}
	limit := r.shared.Observe(vel)
	if len(r.byClass) == 1 {
		return e.pace.Teleports(vel, limit)
	}
	var steady trace.Vec
	if trace.Continues(vel, e.pace.Newest) {
		steady = vel
	}
	switch own := r.byClass[o.Class].Observe(steady); {
	case first && own == trace.NoLimit:
		limit = trace.NoLimit
	case first && r.fixed:
		limit = max(limit, own)
	case own != trace.NoLimit && !r.fixed:
		limit = own
	}
	return e.pace.Teleports(vel, limit)
}
