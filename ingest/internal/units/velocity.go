package units

import (
	"errors"
	"fmt"
	"math"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/trace"
)

const dropVelocities = "leave them out with --columns vx=-"

// setVelocities gives the tracks the engine's velocities, if any row has one.
// What a row lacks, it takes from the step that led to it.
func (c *converter) setVelocities() error {
	level, up := c.axes(schema.VX)
	if c.Uses(schema.VX) != c.Uses(level) {
		return fmt.Errorf("%s points up, so the velocities need both vx and %s: name the missing one with --columns, or %s",
			c.found.Up, schema.RoleNames[level], dropVelocities)
	}
	if !c.Uses(level) && !c.Uses(up) {
		return nil
	}
	var some motions
	vels, found := make([][]trace.Vec, len(c.rows)), false
	for k, track := range c.rows {
		vels[k] = make([]trace.Vec, len(track.Samples))
		for i, s := range track.Samples {
			before := track.Samples[max(i-1, 0)]
			step := s.Pos.Sub(before.Pos).Scale(1 / max(s.T-before.T, minTick))
			vel, stated := c.vector(&track, i, schema.VX, step)
			if vels[k][i], found = vel, found || stated; stated && step.Norm2() > 0 && len(some) < 4*evidence {
				some = append(some, motion{vels[k][i-1], vel, step})
			}
		}
	}
	for k := 0; found && k < len(vels); k++ {
		c.tr.Tracks[k].Vel = vels[k]
	}
	return some.check()
}

// A motion is the velocities stated at the two ends of a step, and the one that the step shows.
type motion struct{ before, after, moved trace.Vec }

type motions []motion

// check refuses velocities in the wrong unit, on the wrong axes or with the
// wrong sign. Dead reckoning would follow them, and any predictor would beat it.
func (all motions) check() error {
	const enough = 8
	if len(all) < enough {
		return nil
	}
	var stated, moved []float64
	for _, m := range all {
		stated, moved = append(stated, m.after.Norm()), append(moved, m.moved.Norm())
	}
	if ratio := trace.Median(stated) / trace.Median(moved); ratio < 0.5 || ratio > 2 {
		return fmt.Errorf("the velocities are %.2g times the distance moved in a second: check --time-unit or --tick-rate, or %s", ratio, dropVelocities)
	}
	if !all.pointTheWay() {
		return errors.New("the velocities do not point the way that the avatars move: " +
			"check their signs, put them on the right axes with --columns vx=NAME,vy=NAME, or " + dropVelocities)
	}
	return nil
}

// pointTheWay reports whether the velocities follow the movement, and would
// follow it no better with an axis reversed or two exchanged.
func (all motions) pointTheWay() bool {
	// along[a][b] is how much the stated axis a goes with the moved axis b. A step
	// counts by the lesser speed, so that neither teleports nor trembling decide.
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
		reversed, exchanged := -2*along[a][a], math.Abs(along[a][b])+math.Abs(along[b][a])-along[a][a]-along[b][b]
		// Avatars that keep to a diagonal fit either way round, so an exchange must gain more.
		if reversed > chance || exchanged > chance+0.05*total {
			return false
		}
	}
	return along[0][0]+along[1][1]+along[2][2] >= total/2
}
