package units

import (
	"errors"
	"fmt"
	"math"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/ingest/internal/tracks"
	"github.com/mlreckon/mlreckon/trace"
)

// setUp swaps y and z if y points up. That also turns a left-handed frame, such as
// Unity's, into a right-handed one; a right-handed one is mirrored, which no figure shows.
func (c *converter) setUp() (err error) {
	if c.found.Up, err = c.findUp(); c.found.Up == "y" {
		for s := range c.samples() {
			s.Pos.Y, s.Pos.Z = s.Pos.Z, s.Pos.Y
		}
	}
	return err
}

func (c *converter) findUp() (string, error) {
	hasY, hasZ := c.facts.Filled[1] > 0, c.facts.Filled[2] > 0
	for axis, line := range c.facts.Empty {
		if line > 0 && (c.facts.Filled[axis] > 0 || !hasY && !hasZ) { // a zero in its place would be a jump
			return "", table.Errorf(line, "column %q is empty", c.Name(schema.X+schema.Role(axis)))
		}
	}
	switch up, plain := c.given.Up, c.IsPlain(schema.Z, schema.Facing); {
	case up == "y" && !hasZ || up == "z" && !hasY:
		return "", fmt.Errorf("--up is %s, but that leaves only one level axis", up)
	case up != "":
		return up, nil
	case !hasY && plain:
		return "", table.Errorf(c.facts.Empty[1], "column %q is empty: if it is the height, give --up y", c.Name(schema.Y))
	case !hasY || hasZ && c.Has("uuid", "room", "positiony"): // as Mozilla Hubs logs
		return "y", nil
	case !hasZ || plain || c.isCounterStrike():
		return "z", nil
	}

	// Avatars travel far less up and down than along the ground. Each step has
	// one vote, so that a teleport does not decide.
	var x, y, z float64
	for step := range c.tr.SomeSteps(evidence) {
		if d := step[1].Pos.Sub(step[0].Pos); d.Norm2() > 0 {
			d = d.Scale(1 / d.Norm())
			x, y, z = x+math.Abs(d.X), y+math.Abs(d.Y), z+math.Abs(d.Z)
		}
	}
	switch {
	case z <= y/2:
		return "z", nil
	case y <= z/2 && y <= x/2:
		if c.IsPlain(schema.Z) && !c.Uses(schema.Facing) && !c.Uses(schema.ForwardX) {
			return "", errors.New("the header is the plain layout's, which has z up, but the movement suggests y: give --up y or --up z")
		}
		return "y", nil
	case y > z/2 && c.IsPlain(schema.Z):
		return "z", nil
	}
	return "", errors.New("the movement does not show whether y or z points up: give --up y or --up z")
}

// axes returns, of the three roles from x on, those that become y and z.
func (c *converter) axes(x schema.Role) (level, up schema.Role) {
	if c.found.Up == "y" {
		return x + 2, x + 1
	}
	return x + 1, x + 2
}

// vector returns the roles from x on, with z up. An axis with no value is taken from spare.
func (c *converter) vector(track *tracks.Track, i int, x schema.Role, spare trace.Vec) (v trace.Vec, stated bool) {
	or := func(r schema.Role, spare float64) float64 {
		if value := track.Value(i, r); !math.IsNaN(value) {
			stated = true
			return value
		}
		return spare
	}
	level, up := c.axes(x)
	if v = (trace.Vec{X: or(x, spare.X), Y: or(level, spare.Y)}); c.tr.HasZ {
		v.Z = or(up, spare.Z)
	}
	return v, stated
}
