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
	case y <= z/2 && y <= x/2:
		if l.isPlain(roleZ) && !l.uses(roleFacing) && !l.uses(roleForwardX) {
			return "", errors.New("the header is the plain layout's, which has z up, but the movement suggests y: give --up y or --up z")
		}
		return "y", nil
	case y > z/2 && l.isPlain(roleZ):
		return "z", nil
	}
	return "", errors.New("the movement does not show whether y or z points up: give --up y or --up z")
}

// levelAxis returns the role that lies on the ground beside x, of the three roles from x on.
func levelAxis(x role, up string) role {
	if up == "y" {
		return x + 2
	}
	return x + 1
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
