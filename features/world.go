package features

import (
	"math"

	"github.com/mlreckon/mlreckon/features/spatial"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// An Observation is what a game knows of one avatar on one tick.
type Observation struct {
	ID         uint64
	Pos        trace.Vec
	Facing     float64   // radians from +x towards +y; NaN if unknown, as 0 is +x
	Vel        trace.Vec // the engine's velocity, if HasVel
	HasVel     bool
	Teleported bool // the avatar did not travel here

	// The rest is for snapshots.
	Class    int // its place among the declared classes
	Rotation struct{ X, Y, Z, W float64 }
	Values   []float64 // the fields other than pos, vel, facing and rotation, in declared order
}

// Needs says what a [World] must keep so that some features can be read.
type Needs struct {
	Memory float64 // seconds of history
	Radius float64 // how far to look for other avatars; 0 if not at all
}

// WorldOptions configures a [World]. Times are seconds.
type WorldOptions struct {
	Needs
	Tick       float64 // the usual time between observations of one avatar
	Lookahead  float64 // how far the present runs behind the observations
	Planar     bool    // heights count for neither rest nor teleports
	StillSpeed float64 // an avatar no faster than this is at rest

	// TeleportSpeed is the speed past which a step is a teleport. Zero means
	// ten times a running estimate of the median moving speed.
	TeleportSpeed float64
}

// A World holds the recent past of every avatar. It is not safe for concurrent use.
type World struct {
	opts     WorldOptions
	now      float64
	perTick  float64
	pause    float64 // an avatar unseen for longer starts its history afresh
	teleport trace.TeleportRule

	byID    map[uint64]*Avatar
	last    *Avatar   // observed
	avatars []*Avatar // by Index
	free    []*Avatar
	grid    *spatial.Grid
	bodies  []body // by Index: what others see, packed so that looking round is quick

	queue          []event // observed, but not yet the present
	advances       uint64
	moved, removed []*Avatar
}

type body struct{ t, vx, vy float64 }

type event struct {
	avatar         *Avatar
	t              float64
	vel            trace.Vec
	hasVel, remove bool
}

// NewWorld returns a world with no avatars. The tick must be positive.
func NewWorld(opts WorldOptions) *World {
	w := &World{
		opts:     opts,
		perTick:  1 / opts.Tick,
		pause:    max(1, 4*opts.Tick),
		teleport: trace.NewTeleportRule(opts.TeleportSpeed),
		last:     &Avatar{},
		byID:     make(map[uint64]*Avatar),
	}
	w.SetNeeds(opts.Needs)
	return w
}

// SetNeeds changes what the world keeps. A longer history fills as time passes.
func (w *World) SetNeeds(needs Needs) {
	w.opts.Needs = needs
	w.grid = nil
	if needs.Radius == 0 {
		return
	}
	w.grid = spatial.NewGrid(needs.Radius)
	for _, a := range w.avatars {
		if a.now >= 0 && !a.gone {
			w.place(a, a.Now().T)
		}
	}
}

// Len returns the number of avatars observed and not removed.
func (w *World) Len() int { return len(w.byID) }

// Avatar returns the avatar with the given id, or nil.
func (w *World) Avatar(id uint64) *Avatar { return w.byID[id] }

// Observe records o at time t, and returns its avatar, which may be new. Times must not
// decrease; a second observation of an avatar at one time replaces the first.
func (w *World) Observe(t float64, o *Observation) *Avatar {
	// Games list their avatars in much the same order each tick, and following
	// that order is far quicker than a large map.
	a := w.last.next
	if a == nil || a.ID != o.ID || !a.listed {
		a = w.byID[o.ID]
		if a == nil {
			a = w.spawn(o.ID)
		}
		w.last.next = a
	}
	w.last = a
	a.record(trace.Sample{T: t, Pos: o.Pos, Facing: o.Facing}, o.Teleported)
	w.queue = append(w.queue, event{avatar: a, t: t, vel: o.Vel, hasVel: o.HasVel})
	return a
}

// Remove ends an avatar's life at time t. Its id is free for a new one at once.
func (w *World) Remove(t float64, id uint64) {
	if a := w.byID[id]; a != nil {
		delete(w.byID, id)
		a.listed = false
		w.queue = append(w.queue, event{avatar: a, t: t, remove: true})
	}
}

// Advance makes time t, less the look-ahead, the present. It returns the
// avatars that have a new present sample and those that are gone. Both lists,
// and the avatars that are gone, are valid until the next Advance.
func (w *World) Advance(t float64) (moved, removed []*Avatar) {
	w.now = t - w.opts.Lookahead
	w.advances++
	w.free = append(w.free, w.removed...)
	w.moved, w.removed = w.moved[:0], w.removed[:0]

	done := 0
	for ; done < len(w.queue) && w.queue[done].t <= w.now+min(w.opts.Lookahead, replay.Slack); done++ {
		w.apply(&w.queue[done])
	}
	w.queue = w.queue[:copy(w.queue, w.queue[done:])]

	if len(w.removed) > 0 {
		alive := w.moved[:0]
		for _, a := range w.moved {
			if !a.gone {
				alive = append(alive, a)
			}
		}
		w.moved = alive
	}
	return w.moved, w.removed
}

func (w *World) apply(e *event) {
	a := e.avatar
	if e.remove {
		a.gone = true
		w.removed = append(w.removed, a)
		if w.grid != nil {
			w.grid.Delete(a.Index)
		}
		return
	}
	if a.advanced != w.advances {
		a.advanced, a.teleported = w.advances, false
		w.moved = append(w.moved, a)
	}
	a.advance(e)
	if w.grid != nil {
		w.place(a, e.t)
	}
}

// place shows the others an avatar as it is at time t.
func (w *World) place(a *Avatar, t float64) {
	pos := a.samples[a.now].Pos
	w.grid.Put(a.Index, pos.X, pos.Y)
	w.bodies[a.Index] = body{t, a.vel.X, a.vel.Y}
}

func (w *World) spawn(id uint64) *Avatar {
	var a *Avatar
	if n := len(w.free); n > 0 {
		a, w.free = w.free[n-1], w.free[:n-1]
	} else {
		// Room for half as much again, so that old samples are dropped in batches.
		room := min(math.Ceil(1.5*(w.opts.Memory+w.opts.Lookahead)/w.opts.Tick), 4096) + 6
		a = &Avatar{Index: int32(len(w.avatars)), samples: make([]trace.Sample, 0, int(room))}
		w.avatars, w.bodies = append(w.avatars, a), append(w.bodies, body{})
	}
	*a = Avatar{ID: id, Index: a.Index, world: w, samples: a.samples[:0], cuts: a.cuts[:0], now: -1, listed: true}
	w.byID[id] = a
	return a
}

// counted returns the part of v that rest and teleports are judged on.
func (w *World) counted(v trace.Vec) trace.Vec {
	if w.opts.Planar {
		v.Z = 0
	}
	return v
}

// staleBefore returns the time before which a sample is too old for others to see.
func (w *World) staleBefore() float64 { return w.now - max(0.5, 1.5*w.opts.Tick) }
