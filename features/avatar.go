package features

import (
	"iter"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

// An Avatar is one avatar of a [World], seen from the world's present.
// Its history reaches back to its last teleport or long pause, at most.
type Avatar struct {
	ID    uint64
	Index int32 // small, unique among living avatars, and reused

	listed                           bool // the world finds it by its ID
	teleported, gone, hasVel, moving bool

	next     *Avatar // the one observed after it, last time
	world    *World
	samples  []trace.Sample // samples[first:now] is the past, samples[now+1:] the look-ahead
	first    int
	now      int
	cuts     []cut // breaks in the history that the present has not reached
	advanced uint64

	vel       trace.Vec // at the present
	pace      trace.Pace
	lastMove  trace.Vec    // of the last step that moved in the plane
	velBefore trace.Vec    // at the sample before
	changed   trace.Sample // where it last started or stopped
}

type cut struct {
	t        float64
	teleport bool
}

// Now returns the present sample.
func (a *Avatar) Now() trace.Sample { return a.samples[a.now] }

// LastObserved returns the time of the newest sample, the look-ahead included.
func (a *Avatar) LastObserved() float64 { return a.samples[len(a.samples)-1].T }

// Past returns the samples up to and including the present one, oldest first.
// The caller must neither change nor keep them.
func (a *Avatar) Past() []trace.Sample { return a.samples[a.first : a.now+1] }

// Ahead returns the samples after the present one that a look-ahead has seen.
// The caller must neither change nor keep them.
func (a *Avatar) Ahead() []trace.Sample { return a.known()[a.now+1-a.first:] }

// Velocity returns the engine's velocity if it gave one, else the last step
// over its time. It is zero after a spawn or a teleport.
func (a *Avatar) Velocity() trace.Vec { return a.vel }

// Acceleration returns the last change of [Avatar.Velocity] over its time, or
// zero until there are two velocities to compare.
func (a *Avatar) Acceleration() trace.Vec {
	steps := a.now - a.first
	if steps == 0 || steps == 1 && !a.hasVel {
		return trace.Vec{}
	}
	return a.vel.Sub(a.velBefore).Scale(1 / (a.samples[a.now].T - a.samples[a.now-1].T))
}

// HasVelocity reports whether [Avatar.Velocity] is the engine's own.
func (a *Avatar) HasVelocity() bool { return a.hasVel }

// Teleported reports whether the avatar teleported in the last advance.
func (a *Avatar) Teleported() bool { return a.teleported }

// Still reports whether the avatar is at rest, and stays so through the look-ahead.
func (a *Avatar) Still() bool {
	w, now := a.world, &a.samples[a.now]
	if w.counted(a.vel).Norm() > w.opts.StillSpeed {
		return false
	}
	for _, s := range a.Ahead() {
		if w.counted(s.Pos.Sub(now.Pos)).Norm() > w.opts.StillSpeed*(s.T-now.T) {
			return false
		}
	}
	return true
}

// At returns the avatar the given number of seconds after the present, so
// negative offsets read the past. It interpolates between samples. Outside
// what is known it returns the nearest sample, whose T shows that.
func (a *Avatar) At(offset float64) trace.Sample {
	known := a.known()
	return a.refine(known, a.guess(known, offset), offset)
}

// guess returns the sample at an offset if the tick is steady.
func (a *Avatar) guess(known []trace.Sample, offset float64) trace.Sample {
	i := a.now - a.first + int(offset*a.world.perTick+math.Copysign(0.5, offset))
	return known[min(max(i, 0), len(known)-1)]
}

// refine returns the sample at an offset, given a guess.
func (a *Avatar) refine(known []trace.Sample, guess trace.Sample, offset float64) trace.Sample {
	t := a.samples[a.now].T + offset
	if math.Abs(guess.T-t) < 0.05*a.world.opts.Tick {
		return guess
	}
	if t <= known[0].T {
		return known[0]
	}
	if last := known[len(known)-1]; t >= last.T {
		return last
	}
	i := trace.Search(known, t)
	return trace.Interpolate(known[i-1], known[i], t)
}

// MeanVelocity returns the velocity between two offsets from the present, over
// the part of that span which is known. It reports false if none is.
func (a *Avatar) MeanVelocity(from, to float64) (trace.Vec, bool) {
	return velocity(a.At(from), a.At(to))
}

// A Neighbour is another avatar, as one avatar sees it in the plane.
type Neighbour struct {
	Index       int32
	Offset, Vel trace.Vec
	Distance2   float64
}

// Neighbours yields the other avatars within the world's radius.
func (a *Avatar) Neighbours() iter.Seq[Neighbour] {
	return func(yield func(Neighbour) bool) {
		w := a.world
		if w.grid == nil {
			return
		}
		pos, stale := a.samples[a.now].Pos, w.staleBefore()
		for i, at := range w.grid.Within(pos.X, pos.Y, w.opts.Radius) {
			b := &w.bodies[i]
			if i != a.Index && b.t >= stale &&
				!yield(Neighbour{i, trace.Vec{X: at.X, Y: at.Y}, trace.Vec{X: b.vx, Y: b.vy}, at.Distance2}) {
				return
			}
		}
	}
}

// facing returns the present facing, or else the last heading, or else NaN.
func (a *Avatar) facing() float64 {
	if f := a.samples[a.now].Facing; !math.IsNaN(f) {
		return f
	}
	return a.lastMove.Heading()
}

// known returns the unbroken run of samples around the present.
func (a *Avatar) known() []trace.Sample {
	known := a.samples[a.first:]
	if len(a.cuts) > 0 {
		return known[:max(trace.Search(known, a.cuts[0].t), a.now+1-a.first)]
	}
	return known
}

func velocity(from, to trace.Sample) (trace.Vec, bool) {
	if to.T <= from.T {
		return trace.Vec{}, false
	}
	return to.Pos.Sub(from.Pos).Scale(1 / (to.T - from.T)), true
}

// record appends an observed sample, and notes whether it breaks the history.
func (a *Avatar) record(s trace.Sample, teleported bool) {
	w := a.world
	if n := len(a.samples); n > 0 && a.samples[n-1].T == s.T {
		a.samples = a.samples[:n-1]
	} else if n == cap(a.samples) {
		a.dropOld()
	}
	paused := false
	if n := len(a.samples); n > 0 {
		last := &a.samples[n-1]
		// A step shorter than a tick is measured over a tick: clocks jitter.
		vel := w.counted(s.Pos.Sub(last.Pos)).Scale(1 / max(s.T-last.T, w.opts.Tick))
		if teleported {
			a.pace.Newest = vel
		} else {
			teleported = a.pace.Teleports(vel, w.teleport.Observe(vel))
		}
		paused = s.T-last.T > w.pause
	}
	if teleported || paused {
		a.cuts = append(a.cuts, cut{s.T, teleported})
	}
	a.samples = append(a.samples, s)
}

// dropOld makes room by dropping the samples that no feature can reach.
func (a *Avatar) dropOld() {
	if a.now < 1 {
		return
	}
	oldest := a.samples[a.now].T - a.world.opts.Memory
	drop := max(trace.Search(a.samples[:a.now], oldest)-1, 0)
	a.samples = slices.Grow(slices.Delete(a.samples, 0, drop), len(a.samples)/4)
	a.first, a.now = max(a.first-drop, 0), a.now-drop
}

// advance makes the event's sample the present.
func (a *Avatar) advance(e *event) {
	if a.now+1 < len(a.samples) && a.samples[a.now+1].T <= e.t {
		a.now++
		a.velBefore = a.vel
	}
	for len(a.cuts) > 0 && a.cuts[0].t <= e.t {
		a.first, a.lastMove = a.now, trace.Vec{}
		a.teleported = a.teleported || a.cuts[0].teleport
		a.cuts = slices.Delete(a.cuts, 0, 1)
	}
	before := &a.samples[max(a.now-1, a.first)]
	a.vel, _ = velocity(*before, a.samples[a.now])
	moving := a.vel.X != 0 || a.vel.Y != 0
	if moving {
		a.lastMove = a.vel
	}
	if moving != a.moving || a.now == a.first {
		a.moving, a.changed = moving, *before
	}
	a.hasVel = e.hasVel
	if e.hasVel {
		a.vel = e.vel
	}
}
