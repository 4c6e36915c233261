package units

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/ingest/internal/tracks"
	"github.com/mlreckon/mlreckon/trace"
)

// setUp swaps y and z if y points up. That also turns a left-handed frame, such as
// Unity's, into a right-handed one; a right-handed one is mirrored, which changes no result.
func (c *converter) setUp() (err error) {
	c.found.Up, err = c.findUp()
	if c.found.Up == "y" {
		for s := range c.samples() {
			s.Pos.Y, s.Pos.Z = s.Pos.Z, s.Pos.Y
		}
		c.swapExtras()
	}
	return err
}

// swapExtras swaps y and z in each further column that is part of a vector or a
// rotation. The swap is a reflection, so it also reverses a rotation.
func (c *converter) swapExtras() {
	columns := c.tr.Columns
	for y, name := range columns {
		stem, isY := strings.CutSuffix(name, "y")
		x, z, w := slices.Index(columns, stem+"x"), slices.Index(columns, stem+"z"), slices.Index(columns, stem+"w")
		if !isY || x < 0 || z < 0 {
			continue
		}
		for _, track := range c.tr.Tracks {
			for row := range slices.Chunk(track.Values, len(columns)) {
				row[y], row[z] = row[z], row[y]
				if w >= 0 {
					row[x], row[y], row[z] = 0-row[x], 0-row[y], 0-row[z] // a minus sign would make -0
				}
			}
		}
	}
}

// findUp weighs the user's flag, the empty cells, the header and the movement, in that order.
func (c *converter) findUp() (string, error) {
	only, err := c.onlyUp()
	switch given := c.Given.Up; {
	case err != nil:
		return "", err
	case given != "" && only != "" && given != only:
		return "", fmt.Errorf("--up is %s, but that leaves only one level axis", given)
	case given != "":
		return given, nil
	case only == "y" && c.IsPlain(schema.Z, schema.Facing) && c.Remembered.Up != "y":
		return "", table.Errorf(c.facts.Empty[1], "column %q is empty: if it is the height, give --up y", c.Name(schema.Y))
	case only != "":
		return only, nil
	case c.PlainUnits:
		return "z", nil
	}

	moved, surely := c.upByMovement()
	header := ""
	switch {
	case c.Has("uuid", "room", "positiony"): // as Mozilla Hubs logs
		header = "y"
	case c.IsPlain(schema.Z, schema.Facing) || c.isCounterStrike():
		header = "z"
	case c.IsPlain(schema.Z) && !c.Uses(schema.Facing) && !c.Uses(schema.ForwardX):
		header = "z"
		surely = true
	}
	switch remembered := c.Remembered.Up; {
	case moved != "" && (header == "" || moved == header || moved == remembered):
		return moved, nil
	case moved != "" && surely:
		return "", fmt.Errorf("the header is of a layout that has %s up, but the movement suggests %s: give --up y or --up z", header, moved)
	case header != "" && (remembered == "" || remembered == header):
		return header, nil
	case header == "" && remembered != "":
		return remembered, nil
	case header == "" && (c.IsPlain(schema.Z) || c.tr.Speed() == 0):
		return "z", nil
	}
	return "", errors.New("the movement does not show whether y or z points up: give --up y or --up z")
}

// onlyUp returns the axis that some avatars lack, and that so can only be the
// height, or "". It puts zeros in their empty cells.
func (c *converter) onlyUp() (string, error) {
	lacks := func(axis int) bool { return c.facts.Empty[axis] > 0 || c.facts.Filled[axis] == 0 }
	switch {
	case lacks(1) && lacks(2):
		axis := 1
		if c.facts.Empty[axis] == 0 {
			axis = 2
		}
		return "", table.Errorf(c.facts.Empty[axis], "column %q is empty", c.Name(schema.X+schema.Role(axis)))
	case lacks(1):
		return "y", c.zeroAbsent(schema.Y, func(s *trace.Sample) *float64 { return &s.Pos.Y })
	case lacks(2):
		return "z", c.zeroAbsent(schema.Z, func(s *trace.Sample) *float64 { return &s.Pos.Z })
	}
	return "", nil
}

// zeroAbsent refuses a height that only part of a track has, since a zero in its place would be a jump.
func (c *converter) zeroAbsent(role schema.Role, height func(*trace.Sample) *float64) error {
	for _, track := range c.rows {
		absent := 0
		line := int32(0)
		for i := range track.Samples {
			if h := height(&track.Samples[i]); *h == schema.Absent {
				*h = 0
				absent++
				line = cmp.Or(line, track.Lines[i])
			}
		}
		if absent > 0 && absent < len(track.Samples) {
			return table.Errorf(line, "column %q is empty, though avatar %q has it on other lines", c.Name(role), track.ID)
		}
	}
	return nil
}

// upByMovement returns the axis along which avatars travel far less than along the
// ground, or "", and whether there is enough movement to doubt a header.
func (c *converter) upByMovement() (up string, surely bool) {
	var x, y, z, steps float64
	for step := range c.tr.SomeSteps(evidence) {
		if d := step[1].Pos.Sub(step[0].Pos); d.Norm2() > 0 {
			d = d.Scale(1 / d.Norm()) // each step has one vote, so that teleports do not dominate
			x += math.Abs(d.X)
			y += math.Abs(d.Y)
			z += math.Abs(d.Z)
			steps++
		}
	}
	surely = steps >= enoughSteps && max(y, z) >= x/8
	switch {
	case steps > 0 && z <= y/2:
		return "z", surely
	case steps > 0 && y <= z/2 && y <= x/2:
		return "y", surely
	}
	return "", false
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
	v = (trace.Vec{X: or(x, spare.X), Y: or(level, spare.Y)})
	if c.tr.HasZ {
		v.Z = or(up, spare.Z)
	}
	return v, stated
}
