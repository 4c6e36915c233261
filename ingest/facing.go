package ingest

import (
	"cmp"
	"fmt"
	"math"
	"strings"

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

// A compass is how to read a file's angles.
type compass struct {
	unit string
	convention
}

func (c compass) facing(angle float64) float64 {
	if c.unit == degrees {
		angle *= math.Pi / 180
	}
	return float64(c.quarters)*math.Pi/2 + float64(c.sign)*angle
}

// bearings are angles as a file has them, beside the way that the avatar then went.
type bearings []struct{ angle, heading float64 }

func someBearings(tr *trace.Trace) (all bearings) {
	for a, b := range someSteps(tr) {
		if heading := b.Pos.Sub(a.Pos).Heading(); !math.IsNaN(heading + a.Facing) {
			all = append(all, struct{ angle, heading float64 }{a.Facing, heading})
		}
	}
	return all
}

// agreement is 1 if, read by c, avatars always go the way they face, and about
// 0 if the two are unrelated.
func (all bearings) agreement(c compass) float64 {
	sum := 0.0
	for _, b := range all {
		sum += math.Cos(c.facing(b.angle) - b.heading)
	}
	return sum / float64(max(len(all), 1))
}

// best returns the convention that agrees most, and its lead over the next.
func (all bearings) best(unit string) (best convention, agreement, lead float64) {
	agreement, second := -1.0, -1.0
	for _, c := range conventions {
		if a := all.agreement(compass{unit, c}); a > agreement {
			best, agreement, second = c, a, agreement
		} else {
			second = max(second, a)
		}
	}
	return best, agreement, agreement - second
}

// findCompass settles how to read the angles of tr, which is upright by now.
func findCompass(tr *trace.Trace, l *layout, up string, opts Options) (compass, error) {
	name := l.name(roleFacing)
	c := compass{unit: cmp.Or(opts.AngleUnit, statedUnit(name, angleSuffixes)), convention: conventions[0]}
	if c.unit == "" {
		if c.unit = findAngleUnit(tr, l); c.unit == "" {
			return c, fmt.Errorf("column %q could be degrees or radians: give --angle-unit", name)
		}
	}
	if opts.AngleAxes != "" {
		for _, c.convention = range conventions {
			if c.axes(up) == opts.AngleAxes {
				return c, nil
			}
		}
		return c, fmt.Errorf("--angle-axes is %s, but %s points up", opts.AngleAxes, up)
	}
	if up == "z" && (l.isPlain(roleY) && fold(name) == "facing" || l.isCounterStrike()) {
		return c, nil
	}

	// Engines with y up each have a convention of their own, and some others
	// use a compass bearing. The way that avatars go tells them apart.
	const enough, strong = 30, 0.3
	all := someBearings(tr)
	best, agreement, lead := all.best(c.unit)
	switch own := all.agreement(c); {
	case own > strong && own > agreement-0.1:
	case len(all) >= enough && agreement > strong && lead > strong/2:
		c.convention = best
	case up == "y" || len(all) >= enough && agreement > own+2*strong:
		return c, fmt.Errorf("the movement does not show where the angle in column %q starts: give --angle-axes, "+
			"such as %s (from the first axis towards the second), or leave it out with --columns facing=-", name, conventions[1].axes(up))
	}
	return c, nil
}

// findAngleUnit returns "" if the angles could be in either unit.
func findAngleUnit(tr *trace.Trace, l *layout) string {
	const turn = 2*math.Pi + 0.05 // with room for rounding
	if l.isCounterStrike() && fold(l.name(roleFacing)) == "yaw" {
		return degrees
	}
	largest := 0.0
	for _, track := range tr.Tracks {
		for i := range track.Samples {
			if a := math.Abs(track.Samples[i].Facing); a > largest {
				largest = a
			}
		}
	}
	if largest <= turn {
		return radians
	}

	// Past a full turn, they are degrees, or radians that were never wrapped.
	// Those do not jump, and the movement follows them.
	jumps := false
	for a, b := range someSteps(tr) {
		jumps = jumps || math.Abs(b.Facing-a.Facing) > 2*turn
	}
	all := someBearings(tr)
	asRadians, asDegrees := all.agreement(compass{radians, conventions[0]}), all.agreement(compass{degrees, conventions[0]})
	_, atBest, _ := all.best(degrees)
	plain := l.isPlain(roleY) && fold(l.name(roleFacing)) == "facing"
	switch {
	case asRadians > 0.5 && asRadians > asDegrees+0.1 && (plain || !jumps):
		return radians
	case asDegrees > 0.5 && asDegrees > asRadians+0.1, jumps && (largest <= 360 || atBest > 0.3):
		return degrees
	case plain && !jumps && largest < 45:
		return radians
	case !plain && largest >= 45 && largest <= 360:
		return degrees
	}
	return ""
}

// setFacing turns the facings of tr into radians from +x towards +y, and says what they were.
func (r *rows) setFacing(tr *trace.Trace, l *layout, up string, opts Options) (string, error) {
	if l.uses(roleForwardX) {
		if level := levelAxis(roleForwardX, up); !l.uses(level) {
			return "", fmt.Errorf("%s points up, but no column is %s: check --up and --columns", up, roleNames[level])
		}
		for i := range r.samples {
			r.samples[i].Facing = fillIn(r.extras[i].forward, trace.Vec{X: math.NaN()}).Heading()
		}
	}
	switch tr.HasFacing = hasFacing(tr); {
	case !tr.HasFacing:
		return "none", nil
	case l.uses(roleForwardX):
		return "a forward vector", nil
	}
	c, err := findCompass(tr, l, up, opts)
	if err != nil {
		return "", err
	}
	if c != (compass{radians, conventions[0]}) {
		for i := range r.samples {
			r.samples[i].Facing = trace.Wrap(c.facing(r.samples[i].Facing))
		}
	}
	axes := c.axes(up)
	return fmt.Sprintf("%s from %s towards %s", c.unit, axes[:2], axes[2:]), nil
}

func hasFacing(tr *trace.Trace) bool {
	for _, track := range tr.Tracks {
		for _, s := range track.Samples {
			if !math.IsNaN(s.Facing) {
				return true
			}
		}
	}
	return false
}
