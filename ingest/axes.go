package ingest

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

// someSteps yields pairs of successive samples, spread over tr. Some thousands
// are evidence enough of how a file is laid out.
func someSteps(tr *trace.Trace) iter.Seq2[trace.Sample, trace.Sample] {
	stride := tr.Samples()/8192 + 1
	return func(yield func(a, b trace.Sample) bool) {
		i := 0
		for _, track := range tr.Tracks {
			for ; i < len(track.Samples)-1; i += stride {
				if !yield(track.Samples[i], track.Samples[i+1]) {
					return
				}
			}
			i -= len(track.Samples) - 1
		}
	}
}

// checkAxes refuses a coordinate that only some rows have, since a zero in its
// place would be a jump.
func checkAxes(l *layout, f facts) error {
	for axis, line := range f.empty {
		if line > 0 && (f.filled[axis] > 0 || f.filled[1]+f.filled[2] == 0) {
			return errorAt(line, "column %q is empty", l.name(roleX+role(axis)))
		}
	}
	return nil
}

// findUp settles which of the file's axes points up.
func findUp(tr *trace.Trace, l *layout, f facts, opts Options) (string, error) {
	hasY, hasZ := f.filled[1] > 0, f.filled[2] > 0
	switch {
	case opts.Up == "y" && !hasZ || opts.Up == "z" && !hasY:
		return "", fmt.Errorf("--up is %s, but that leaves only one level axis", opts.Up)
	case opts.Up != "":
		return opts.Up, nil
	case !hasY && l.uses(roleY) && l.isPlain(roleFacing):
		return "", errorAt(f.empty[1], "column %q is empty: if it is the height, give --up y", l.name(roleY))
	case !hasY || hasZ && l.isHubs():
		return "y", nil
	case !hasZ || l.isPlain(roleFacing) || l.isCounterStrike():
		return "z", nil
	}

	// Avatars travel far less up and down than along the ground. Each step has
	// one vote, so that a teleport does not decide.
	var x, y, z float64
	for a, b := range someSteps(tr) {
		if d := b.Pos.Sub(a.Pos); d.Norm2() > 0 {
			d = d.Scale(1 / d.Norm())
			x, y, z = x+math.Abs(d.X), y+math.Abs(d.Y), z+math.Abs(d.Z)
		}
	}
	switch {
	case z <= y/2:
		return "z", nil
	case y <= z/2 && y <= x/2 && !l.isPlain(roleZ):
		return "y", nil
	case y > z/2 && l.isPlain(roleZ):
		return "z", nil
	}
	return "", errors.New("the movement does not show whether y or z points up: give --up y or --up z")
}

// upright swaps y and z. That also turns a left-handed frame, such as Unity's,
// into a right-handed one; a right-handed one is mirrored, which no figure shows.
func upright(v trace.Vec) trace.Vec { return trace.Vec{X: v.X, Y: v.Z, Z: v.Y} }

func (r *rows) turnUpright() {
	for i := range r.samples {
		r.samples[i].Pos = upright(r.samples[i].Pos)
	}
	for i := range r.extras {
		e := &r.extras[i]
		e.forward, e.vel = upright(e.forward), upright(e.vel)
	}
}

// setVelocities gives the tracks of tr the engine's velocities, if any row has
// one. A row without takes the velocity of the step that led to it.
func (r *rows) setVelocities(tr *trace.Trace, lives []span) error {
	var stated, moved []float64
	vels := make([]trace.Vec, len(r.samples))
	found := false
	for _, s := range lives {
		for i := s.from; i < s.to; i++ {
			var step trace.Vec
			if i > s.from {
				step = r.samples[i].Pos.Sub(r.samples[i-1].Pos).Scale(1 / max(r.samples[i].T-r.samples[i-1].T, MinTick))
			}
			if vels[i] = r.extras[i].vel; math.IsNaN(vels[i].X) {
				vels[i] = step
				continue
			}
			if found = true; step.Norm2() > 0 && len(moved) < 8192 {
				stated, moved = append(stated, vels[i].Norm()), append(moved, step.Norm())
			}
		}
	}
	const enough = 8
	if ratio := trace.Median(stated) / trace.Median(moved); len(moved) >= enough && (ratio < 0.5 || ratio > 2) {
		return fmt.Errorf("the velocities are %.2g times the distance moved in a second: "+
			"check --time-unit or --tick-rate, or leave them out with --columns vx=-", ratio)
	}
	for k, s := range lives {
		if found {
			tr.Tracks[k].Vel = vels[s.from:s.to:s.to]
		}
	}
	return nil
}
