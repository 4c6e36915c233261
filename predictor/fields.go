package predictor

import "github.com/mlreckon/mlreckon/internal/replication/snapshot/field"

// A Class is a sort of entity, such as a player or a ball. Its members are:
//
//	Name    string   may be empty if the game has only one class
//	Fields  []Field  from 1 to 64
//	Weight  float64  multiplies its entities' priority under a budget; 0 stands for 1
type Class = field.Class

// A Field is one replicated property of an entity. Its members are:
//
//	Name       string   unique in its class
//	Kind       Kind     Vector, Angle, Rotation, Scalar or Discrete
//	Step       float64  the precision: see the kinds
//	OwnerOnly  bool     only the peers that own the entity are sent it
//
// The fields "pos", "vel", "facing" and "rotation" have members of their own in an
// [Observation], and must be two vectors, an angle and a rotation. Others are in its Values.
type Field = field.Field

// A Kind says how a [Field] is rounded and drawn.
type Kind = field.Kind

// The kinds of [Field].
const (
	Vector   = field.Vector   // x, y and z, rounded to the step
	Angle    = field.Angle    // with a step in degrees
	Rotation = field.Rotation // a quaternion, to within the step in degrees
	Scalar   = field.Scalar   // one quantity, rounded to the step
	Discrete = field.Discrete // a whole number that fits an int32, which is never interpolated
)

// ParseFields reads a list such as "pos=0.01,facing=1,pitch=angle:1,health=1,weapon=discrete,ammo=owner:discrete".
func ParseFields(list string) ([]Field, error) { return field.Parse(list) }

// Axes names an engine's convention. A game that sets [Config.Axes] passes its own vectors,
// rotations and yaw, and its clients draw the same. A model serves every convention.
type Axes = field.Axes

// The conventions, and what Facing is in each.
const (
	ZUp    = field.ZUp    // right-handed; radians from +x towards +y, drawn from -π to π
	Unity  = field.Unity  // y up; eulerAngles.y in degrees, drawn from 0 to 360
	Godot  = field.Godot  // y up; rotation.y in radians, drawn from -π to π
	Unreal = field.Unreal // z up; the yaw in degrees, drawn from -180 to 180
)
