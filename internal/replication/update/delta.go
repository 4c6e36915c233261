package update

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/exact"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A Delta is an update less what a receiver can work out from an earlier one,
// its base. One Delta serves every receiver that has that base.
type Delta struct {
	time      time.Duration
	pos, vel  [3]int64
	terms     [NumTerms]int32
	facing    uint16
	shape     uint8
	teleports uint8 // added to the base's
	noFacing  bool  // it is not known
	moving    bool  // if not, velocity and terms are zero and are not sent
}

// Prefetch reads the end of d, to bring it into the cache ahead of its use.
func (d *Delta) Prefetch() uint8 { return d.shape }

// Delta returns u less its base. With no base, it returns all of u.
func (f *Format) Delta(base, u *Update) Delta {
	d := Delta{
		time: u.Time, terms: u.Terms, facing: u.Facing, shape: u.Shape, noFacing: u.NoFacing,
		moving: u.Vel != [3]int32{} || u.Terms != [NumTerms]int32{},
	}
	guess := f.guessFrom(base, u.Time)
	d.teleports = (u.Teleports - guess.teleports) % TeleportModulus
	for i := range f.dimensions() {
		d.pos[i] = u.Pos[i] - guess.pos[i]
		if d.moving {
			d.vel[i] = int64(u.Vel[i]) - guess.velocity(i, d.pos[i])
		}
	}
	return d
}

// restore undoes [Format.Delta]. Values past the limits, which no sender
// writes, are clamped.
func (f *Format) restore(base *Update, d *Delta) Update {
	guess := f.guessFrom(base, d.time)
	u := Update{Time: d.time, Terms: d.terms, Facing: d.facing, NoFacing: d.noFacing, Shape: d.shape, Teleports: (guess.teleports + d.teleports) % TeleportModulus}
	for i := range f.dimensions() {
		u.Pos[i] = min(max(guess.pos[i]+d.pos[i], -MaxSteps), MaxSteps)
		if d.moving {
			u.Vel[i] = int32(min(max(guess.velocity(i, d.pos[i])+d.vel[i], -maxRate), maxRate))
		}
	}
	return u
}

// A guess is what a base says about a later update, in steps.
type guess struct {
	pos       [3]int64
	vel       [3]float64
	gain      float64 // steps of velocity that one step of position error suggests
	carry     float64
	teleports uint8
}

// driftMemory is how long ago, at most, a position error is taken to have
// begun.
const driftMemory = 250 * time.Millisecond

func (f *Format) guessFrom(base *Update, t time.Duration) guess {
	if base == nil {
		return guess{}
	}
	g := guess{teleports: base.Teleports}
	old := f.Trajectory(base)
	pos := axes(old.At(t))
	for i := range f.dimensions() {
		g.pos[i] = exact.Whole(pos[i]/f.PosStep, MaxSteps)
		g.vel[i] = float64(base.Vel[i])
	}
	if f.VelStep == 0 {
		return g
	}
	tick := connection.Microseconds(int64(f.Tick))
	age := max(t-base.Time, 0)
	if base.Terms != [NumTerms]int32{} || old.Motion.Shape.Beat > 0 {
		span := max(min(age, tick), time.Microsecond)
		before := axes(old.At(t - span))
		for i := range f.dimensions() {
			g.vel[i] = (pos[i] - before[i]) / seconds(span) / float64(f.VelStep)
		}
	}
	// Under a steady push, an error e after time t goes with a change of velocity of 2e/t.
	g.gain = 2 * f.PosStep / float64(f.VelStep) / seconds(min(age, max(driftMemory, tick))+tick)
	g.carry = float64(f.Carry) / 128
	return g
}

func (g *guess) velocity(axis int, posError int64) int64 {
	return exact.Whole(exact.Mul(g.carry, g.vel[axis]+exact.Mul(g.gain, float64(posError))), maxRate)
}
