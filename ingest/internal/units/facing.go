package units

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	radians = "radians"
	degrees = "degrees"
)

// A convention is where an angle starts and which way it turns.
type convention struct {
	quarters int // from +x towards +y, to where the angle is 0
	sign     int // +1 if the angle grows that way too
}

// conventions starts with mlreckon's own.
var conventions = [...]convention{{0, 1}, {1, -1}, {1, 1}, {3, -1}, {0, -1}, {2, 1}, {2, -1}, {3, 1}}

// axes names c as --angle-axes does, in the axes of a file with the given one up.
func (c convention) axes(up string) string {
	names := [...]string{"+x", "+y", "-x", "-y"}
	text := names[c.quarters] + names[(c.quarters+c.sign+4)%4]
	if up == "y" {
		return strings.ReplaceAll(text, "y", "z")
	}
	return text
}

func (c convention) start() float64 { return float64(c.quarters) * math.Pi / 2 }

var radiansIn = map[string]float64{radians: 1, degrees: math.Pi / 180}

// An angleFit compares a file's angles, read in one unit, with the way that avatars then went.
type angleFit struct {
	steps         int
	with, against complex128 // sums of the turn from heading to angle, and to the angle reversed
	turns         bool       // the angle changes during some step
}

func (c *converter) fitAngles(unit string) (fit angleFit) {
	for step := range c.tr.SomeSteps(evidence) {
		if d, angle := step[1].Pos.Sub(step[0].Pos).Flat(), step[0].Facing; d.Norm2() > 0 && !math.IsNaN(angle) {
			back := complex(d.X/d.Norm(), -d.Y/d.Norm())
			facing := cmplx.Rect(1, angle*radiansIn[unit])
			fit = angleFit{fit.steps + 1, fit.with + back*facing, fit.against + back*cmplx.Conj(facing), fit.turns || math.Abs(step[1].Facing-angle) > 0}
		}
	}
	return fit
}

// agreement is 1 if, read by c, avatars always go the way they face, and about
// 0 if the two are unrelated.
func (f angleFit) agreement(c convention) float64 {
	sum := f.with
	if c.sign < 0 {
		sum = f.against
	}
	return real(sum*cmplx.Rect(1, c.start())) / float64(max(f.steps, 1))
}

// best returns the convention that agrees most, and its lead over the next.
func (f angleFit) best() (best convention, agreement, lead float64) {
	ranked := conventions
	slices.SortStableFunc(ranked[:], func(a, b convention) int { return cmp.Compare(f.agreement(b), f.agreement(a)) })
	return ranked[0], f.agreement(ranked[0]), f.agreement(ranked[0]) - f.agreement(ranked[1])
}

// strongAgreement is the least [angleFit.agreement], or difference between two, that counts as evidence.
const strongAgreement = 0.3

// headerStatesAxes reports whether the columns' names imply mlreckon's own convention.
func (c *converter) headerStatesAxes() bool {
	return c.Uses(schema.ForwardX) || c.found.Up == "z" && (c.IsPlain(schema.Facing) || c.isCounterStrike())
}

// findConvention weighs the user's flag, the movement, a model's flag and the header, in that order.
func (c *converter) findConvention(unit string) (convention, error) {
	up := c.found.Up
	own := conventions[0]
	named := func(axes string) int {
		return slices.IndexFunc(conventions[:], func(v convention) bool { return v.axes(up) == axes })
	}
	switch i := named(c.Given.AngleAxes); {
	case i >= 0:
		return conventions[i], nil
	case c.Given.AngleAxes != "":
		return own, fmt.Errorf("--angle-axes is %s, but %s points up", c.Given.AngleAxes, up)
	case c.PlainUnits && up == "z":
		return own, nil
	}

	// Engines with y up each have a convention of their own, and some others
	// use a compass bearing. The way that avatars go tells them apart.
	fit := c.fitAngles(unit)
	best, agreement, lead := fit.best()
	ours := fit.agreement(own)
	enough := fit.steps >= enoughSteps
	if i := named(c.Remembered.AngleAxes); i >= 0 && (agreement <= strongAgreement || fit.agreement(conventions[i]) > agreement-0.1) {
		return conventions[i], nil
	}
	name := cmp.Or(c.Name(schema.Facing), c.Name(schema.ForwardX))
	switch stated := c.headerStatesAxes(); {
	// An angle that never changes fits two conventions alike, and is no evidence against a header.
	case stated && enough && agreement > 0.6 && agreement > ours+strongAgreement && (lead > strongAgreement/2 || agreement > 0.9 && fit.turns):
		return own, fmt.Errorf("the header says that column %q has the axes %s, but the movement follows %s: give --angle-axes %[3]s or %[2]s",
			name, own.axes(up), best.axes(up))
	case stated, ours > strongAgreement && ours > agreement-0.1:
	case enough && agreement > strongAgreement && lead > strongAgreement/2:
		return best, nil
	case up == "y" || enough && agreement > ours+2*strongAgreement:
		return own, fmt.Errorf("the movement does not show where the angle in column %q starts: give --angle-axes, "+
			"such as %s (from the first axis towards the second), or leave it out with --columns facing=-", name, conventions[1].axes(up))
	}
	return own, nil
}

// findAngleUnit returns "" if angles up to largest in size could be in either unit.
func (c *converter) findAngleUnit(largest float64) string {
	const turn = 2*math.Pi + 0.05 // with room for rounding
	if c.isCounterStrike() && schema.Fold(c.Name(schema.Facing)) == "yaw" {
		return degrees
	}
	if largest <= turn || c.PlainUnits {
		return radians
	}

	// Past a full turn, they are degrees, or radians that were never wrapped.
	// Unwrapped radians never jump, and the movement follows them.
	jumps := false
	for step := range c.tr.SomeSteps(evidence) {
		jumps = jumps || math.Abs(step[1].Facing-step[0].Facing) > 2*turn
	}
	inRadians, inDegrees := c.fitAngles(radians), c.fitAngles(degrees)
	asRadians, asDegrees := inRadians.agreement(conventions[0]), inDegrees.agreement(conventions[0])
	_, radiansAtBest, _ := inRadians.best()
	_, atBest, _ := inDegrees.best()
	switch plain := c.IsPlain(schema.Facing); {
	case asRadians > 0.5 && asRadians > asDegrees+0.1 && (plain || !jumps):
		return radians
	case asDegrees > 0.5 && asDegrees > asRadians+0.1, jumps && (largest <= 360 || atBest > 0.3):
		return degrees
	case inDegrees.steps >= enoughSteps && atBest > 0.6 && atBest > radiansAtBest+0.3:
		return degrees
	case inRadians.steps >= enoughSteps && radiansAtBest > 0.6 && radiansAtBest > atBest+0.3:
		return radians
	case c.Remembered.AngleUnit != "":
		return c.Remembered.AngleUnit
	case plain && !jumps && largest < 45:
		return radians
	case !plain && largest >= 45 && largest <= 360:
		return degrees
	}
	return ""
}

// setFacing turns the facings into radians from +x towards +y.
func (c *converter) setFacing() error {
	if level, _ := c.axes(schema.ForwardX); c.Uses(schema.ForwardX) && !c.Uses(level) {
		return fmt.Errorf("%s points up, but no column is %s: check --up and --columns", c.found.Up, schema.RoleNames[level])
	}
	largest := -1.0
	for _, track := range c.rows {
		for i := range track.Samples {
			if c.Uses(schema.ForwardX) {
				forward, _ := c.vector(&track, i, schema.ForwardX, trace.Vec{X: math.NaN()})
				track.Samples[i].Facing = forward.Heading()
			}
			if size := math.Abs(track.Samples[i].Facing); size > largest {
				largest = size
			}
		}
	}
	c.tr.HasFacing = largest >= 0
	switch {
	case !c.tr.HasFacing:
		c.found.Facing = "none"
	case c.Uses(schema.ForwardX):
		err := c.convertAngles(radians)
		c.found.Facing = "a forward vector"
		return err
	default:
		return c.convertAngles(cmp.Or(c.Given.AngleUnit, c.StatedUnit(schema.Facing), c.findAngleUnit(largest)))
	}
	return nil
}

func (c *converter) convertAngles(unit string) error {
	if unit == "" {
		return fmt.Errorf("column %q could be degrees or radians: give --angle-unit", c.Name(schema.Facing))
	}
	found, err := c.findConvention(unit)
	if scale := radiansIn[unit]; scale != 1 || found != conventions[0] {
		for s := range c.samples() {
			s.Facing = trace.Wrap(found.start() + float64(found.sign)*(s.Facing*scale))
		}
	}
	axes := found.axes(c.found.Up)
	c.found.Facing = fmt.Sprintf("%s from %s towards %s", unit, axes[:2], axes[2:])
	return err
}
