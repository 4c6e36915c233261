package field

import (
	"fmt"
	"math"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// Axes names an engine's convention for positions, rotations and yaw.
// Snapshots and models are always in [ZUp], so that one model serves every engine.
type Axes uint8

// The conventions.
const (
	// ZUp is right-handed with z up. Facing is in radians from +x towards +y, and is drawn from -π up to π.
	ZUp Axes = iota
	// Unity is left-handed with y up. Facing is in degrees from +z towards +x, and is drawn from 0 up to 360.
	Unity
	// Godot is right-handed with y up. Facing is in radians from -z towards -x, and is drawn from -π up to π.
	Godot
	// Unreal is left-handed with z up. Facing is in degrees from +x towards +y, and is drawn from -180 up to 180.
	Unreal
)

// A convention says how an engine's values become those of [ZUp].
type convention struct {
	swapsYZ  bool
	ySign    float64 // of our y, after any swap
	mirrored bool    // which reverses every rotation

	zeroYaw  float64 // the facing of a yaw of 0
	yawUnit  float64 // in radians; negative if yaw turns clockwise, seen from above
	yawTurn  float64 // a full turn, in that unit
	leastYaw float64
}

var conventions = [...]convention{
	Unity:  {swapsYZ: true, ySign: 1, mirrored: true, zeroYaw: math.Pi / 2, yawUnit: -math.Pi / 180, yawTurn: 360},
	Godot:  {swapsYZ: true, ySign: -1, zeroYaw: math.Pi / 2, yawUnit: 1, yawTurn: 2 * math.Pi, leastYaw: -math.Pi},
	Unreal: {ySign: -1, mirrored: true, yawUnit: -math.Pi / 180, yawTurn: 360, leastYaw: -180},
}

// Check reports an unknown convention.
func (a Axes) Check() error {
	if a > Unreal {
		return fmt.Errorf("the axes must be ZUp, Unity, Godot or Unreal, not %d", a)
	}
	return nil
}

// signed returns v times a sign. Unlike a product alone, it never gives a negative zero.
func signed(v, sign float64) float64 { return exact.Mul(v, sign) + 0 }

// A direction is one of the two ways to convert.
type direction bool

const (
	fromEngine direction = false
	toEngine   direction = true
)

func (c *convention) turn(v *[4]float64, way direction) {
	if way == toEngine {
		v[1] = signed(v[1], c.ySign)
	}
	if c.swapsYZ {
		v[1], v[2] = v[2], v[1]
	}
	if way == fromEngine {
		v[1] = signed(v[1], c.ySign)
	}
}

// reverse turns a quaternion the other way round if the convention is mirrored.
func (c *convention) reverse(v *[4]float64) {
	if c.mirrored {
		v[0], v[1], v[2] = signed(v[0], -1), signed(v[1], -1), signed(v[2], -1)
	}
}

// FromEngine turns the position and the fields of a layout from these axes into [ZUp].
func (a Axes) FromEngine(l *Layout, s *State) {
	if a == ZUp {
		return
	}
	c := &conventions[a]
	convertAll(l, s, c, fromEngine)
	s.Facing = c.zeroYaw + exact.Mul(s.Facing, c.yawUnit)
}

// ToEngine undoes [Axes.FromEngine].
func (a Axes) ToEngine(l *Layout, s *State) {
	if a == ZUp {
		return
	}
	c := &conventions[a]
	convertAll(l, s, c, toEngine)
	yaw := (s.Facing - c.zeroYaw) / c.yawUnit
	// The slack keeps a yaw of 0 from coming out as a hair under a full turn.
	const slack = 1e-12
	turns := math.Floor((yaw-c.leastYaw)/c.yawTurn + slack)
	s.Facing = max(yaw-exact.Mul(turns, c.yawTurn), c.leastYaw)
}

// memberSpans are converted even in a class that lacks them, as a sender reads the position of every entity.
var memberSpans = [...]Span{{Kind: Vector, member: inPos}, {Kind: Vector, member: inVel}, {Kind: Rotation, member: inRotation}}

func convertAll(l *Layout, s *State, c *convention, way direction) {
	for i := range memberSpans {
		convertSpan(&memberSpans[i], s, c, way)
	}
	for ; l != nil; l = l.Owner {
		for i := range l.Spans {
			if span := &l.Spans[i]; span.member == inValues && (span.Kind == Vector || span.Kind == Rotation) {
				convertSpan(span, s, c, way)
			}
		}
	}
}

func convertSpan(span *Span, s *State, c *convention, way direction) {
	var v [4]float64
	s.get(span, &v)
	c.turn(&v, way)
	if span.Kind == Rotation {
		c.reverse(&v)
	}
	s.set(span, &v)
}
