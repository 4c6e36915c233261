package units

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/trace"
)

const leaveOut = "leave them out with --columns vx=-"

// setVelocities gives the tracks the engine's velocities, if any row has one.
// Wrong ones would handicap dead reckoning, and any predictor would beat it.
func (c *converter) setVelocities() error {
	level, up := c.axes(schema.VX)
	if c.Uses(schema.VX) != c.Uses(level) {
		return fmt.Errorf("%s points up, so the velocities need both vx and %s: name the missing one with --columns, or %s",
			c.found.Up, schema.RoleNames[level], leaveOut)
	}
	c.found.Velocity = "none"
	if !c.Uses(level) && !c.Uses(up) {
		return nil
	}
	some, found := c.fillVelocities(1)
	if !found {
		c.dropVelocities()
		return nil
	}
	c.found.Velocity = "units a second"
	if len(some) < 8 || c.PlainUnits && c.KeepVel { // a game's declared field may be any vector
		return nil
	}
	tick := c.tr.Cadence().Tick
	if ratio := some.ratio(); ratio < 0.5 || ratio > 2 || math.Abs(ratio/tick-1) < 0.05 && math.Abs(tick-1) > 0.25 {
		period := findPeriod(ratio, tick)
		if period == 0 {
			return fmt.Errorf("the velocities are %.2g times the distance moved in a second: check --time-unit or --tick-rate, or %s", ratio, leaveOut)
		}
		some, _ = c.fillVelocities(1 / period)
		c.found.Velocity = fmt.Sprintf("units a tick of %.4g s", period)
	}
	if !some.followMovement() {
		return errors.New("the velocities do not point the way that the avatars move: " +
			"check their signs, put them on the right axes with --columns vx=NAME,vy=NAME, or " + leaveOut)
	}
	if !c.KeepVel && areStale(c.tr, tick) {
		c.dropVelocities()
		c.tr.StaleVel = true
		c.found.Velocity = "left out, since dead reckoning sends less with those from the positions"
	}
	return nil
}

// fillVelocities scales the stated velocities, and returns some as evidence. What
// a row lacks, it takes from the step that led to it.
func (c *converter) fillVelocities(scale float64) (some motions, found bool) {
	for k, track := range c.rows {
		vels := slices.Grow(c.tr.Tracks[k].Vel[:0], len(track.Samples))
		for i := range track.Samples {
			step := stepTo(track.Samples, i)
			vel, stated := c.vector(&track, i, schema.VX, step.Scale(1/scale))
			vels = append(vels, vel.Scale(scale))
			found = found || stated
			if stated && step.Norm2() > 0 && len(some) < 16*evidence {
				some = append(some, motion{vels[i-1], vels[i], step})
			}
		}
		c.tr.Tracks[k].Vel = slices.Clip(vels)
	}
	return some, found
}

func (c *converter) dropVelocities() {
	for k := range c.tr.Tracks {
		c.tr.Tracks[k].Vel = nil
	}
}

// stepTo returns the velocity of the step that led to sample i.
func stepTo(samples []trace.Sample, i int) trace.Vec {
	before := samples[max(i-1, 0)]
	return samples[i].Pos.Sub(before.Pos).Scale(1 / max(samples[i].T-before.T, minTick))
}

// findPeriod returns the seconds of the tick in which velocities with the given ratio
// to the movement are stated, or 0. It is the log's own, or a usual one of an engine.
func findPeriod(ratio, tick float64) float64 {
	for _, rate := range []float64{20, 25, 30, 50, 60, 64, 120, 128} {
		if math.Abs(tick*rate-1) < 0.001 { // the tick is rounded
			tick = 1 / rate
		} else if math.Abs(ratio*rate-1) < 0.025 && math.Abs(ratio/tick-1) > 0.1 {
			return 1 / rate
		}
	}
	if math.Abs(ratio/tick-1) < 0.25 {
		return tick
	}
	return 0
}

// areStale reports whether dead reckoning, at the default threshold, sends clearly
// fewer updates with velocities from the positions than with the stated ones.
func areStale(tr *trace.Trace, tick float64) bool {
	const budget = 100_000 // samples
	threshold := trace.ScaleOf(tr.Speed(), tick, false).OnGrid(tr.Grid()).Threshold
	updates := func(velocity func(*trace.Track, int) trace.Vec) (n int) {
		for _, track := range tr.Tracks {
			sent := track.Samples[0]
			vel := velocity(&track, 0)
			for i, s := range track.Samples[:min(len(track.Samples), 64+budget/len(tr.Tracks))] {
				if sent.Pos.Add(vel.Scale(s.T-sent.T)).Sub(s.Pos).Norm2() > threshold*threshold {
					sent = s
					vel = velocity(&track, i)
					n++
				}
			}
		}
		return n
	}
	stated := updates(func(t *trace.Track, i int) trace.Vec { return t.Vel[i] })
	derived := updates(func(t *trace.Track, i int) trace.Vec { return stepTo(t.Samples, i) })
	return stated > derived+derived/50+1
}

// A motion is the velocities stated at the two ends of a step, and the one that the step shows.
type motion struct{ before, after, moved trace.Vec }

type motions []motion

// ratio returns the usual stated speed over the usual speed of the movement.
func (all motions) ratio() float64 {
	var stated, moved []float64
	for _, m := range all {
		stated = append(stated, m.after.Norm())
		moved = append(moved, m.moved.Norm())
	}
	return trace.Median(stated) / trace.Median(moved)
}

// followMovement reports whether the velocities follow the movement, and would
// follow it no better with an axis reversed or two exchanged.
func (all motions) followMovement() bool {
	// along[a][b] is how much the stated axis a goes with the moved axis b. A step
	// counts by the lesser speed, so that neither teleports nor jitter dominate.
	var along [3][3]float64
	total := 0.0
	for _, m := range all {
		stated := m.before.Add(m.after).Scale(0.5)
		total += min(stated.Norm(), m.moved.Norm())
		stated = stated.Scale(1 / max(stated.Norm(), m.moved.Norm()))
		for a, s := range [...]float64{stated.X, stated.Y, stated.Z} {
			for b, d := range [...]float64{m.moved.X, m.moved.Y, m.moved.Z} {
				along[a][b] += s * d
			}
		}
	}
	chance := total * (0.002 + 2/float64(len(all)))
	for a := range along {
		b := (a + 1) % len(along)
		reversed := -2 * along[a][a]
		exchanged := math.Abs(along[a][b]) + math.Abs(along[b][a]) - along[a][a] - along[b][b]
		// Avatars that keep to a diagonal fit either way round, so an exchange must gain more.
		if reversed > chance || exchanged > chance+0.05*total {
			return false
		}
	}
	return along[0][0]+along[1][1]+along[2][2] >= total/2
}
