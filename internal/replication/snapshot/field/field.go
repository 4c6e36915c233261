// Package field declares what snapshots carry, and turns it into the whole
// numbers that the coders read and back into what a client draws.
package field

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits of what a game may declare.
const (
	MaxClasses = 64
	MaxFields  = 64 // in a class
	MaxName    = 64 // bytes in the name of a class or field
	MaxWidth   = 4 * MaxFields
	MaxTurn    = 1 << 20 // steps of an angle in a full turn
)

// The names of the fields that have a member of their own in [State].
const (
	PosName      = "pos"
	VelName      = "vel"
	FacingName   = "facing"
	RotationName = "rotation"
)

var roleKinds = map[string]Kind{PosName: Vector, VelName: Vector, FacingName: Angle, RotationName: Rotation}

// A Kind says how a field is rounded and drawn. In JSON it is its name in lower case.
type Kind uint8

// The kinds of field.
const (
	// Vector is x, y and z, or x and y in a planar world. It is interpolated.
	Vector Kind = iota + 1
	// Angle is a direction. It is interpolated the short way round.
	Angle
	// Rotation is a quaternion x, y, z, w. It is interpolated spherically.
	Rotation
	// Scalar is one quantity, such as health. It is interpolated.
	Scalar
	// Discrete is a whole number that fits an int32: flags, an enum, an id. It changes on its own tick.
	Discrete
)

var kindNames = []string{Vector: "vector", Angle: "angle", Rotation: "rotation", Scalar: "scalar", Discrete: "discrete"}

func (k Kind) valid() bool { return k >= Vector && k <= Discrete }

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if !k.valid() {
		return fmt.Sprintf("kind %d", k)
	}
	return kindNames[k]
}

// Values returns how many values a game gives for a field of this kind.
func (k Kind) Values() int {
	switch k {
	case Vector:
		return 3
	case Rotation:
		return 4
	default:
		return 1
	}
}

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name in any letter case.
func (k *Kind) UnmarshalText(text []byte) error {
	i := slices.Index(kindNames, strings.ToLower(string(text)))
	if i < int(Vector) {
		return fmt.Errorf("%q is not a kind of field: use %s", text, strings.Join(kindNames[Vector:], ", "))
	}
	*k = Kind(i)
	return nil
}

// A Field is one replicated property of an entity.
type Field struct {
	// Name is unique in its class. "pos" and "vel" must be vectors, "facing" an angle and "rotation" a rotation.
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Step is the precision. A vector's axis or a scalar is rounded to a multiple of it, in the game's units.
	// For an angle it is in degrees, and is adjusted so that a whole number of steps makes a turn.
	// For a rotation it is the largest error, in degrees. A discrete field ignores it.
	Step float64 `json:"step,omitempty"`
	// OwnerOnly sends the field only to the peers that own the entity.
	OwnerOnly bool `json:"owner_only,omitempty"`
}

// HasMember reports whether the field has a member of its own in [State], and so takes nothing from Values.
func (f Field) HasMember() bool { return roleKinds[f.Name] != 0 }

func (f Field) check() error {
	lower := strings.ToLower(f.Name)
	role := roleKinds[lower]
	switch {
	case f.Name == "":
		return errors.New("a field has no name")
	case len(f.Name) > MaxName:
		return fmt.Errorf("field %.20q...: a name has at most %d bytes", f.Name, MaxName)
	case !listable(f.Name):
		return fmt.Errorf("field %q: a name has no comma, equals sign, control character or space at either end", f.Name)
	case role != 0 && f.Name != lower:
		return fmt.Errorf("field %q: write it as %q", f.Name, lower)
	case f.OwnerOnly && f.Name == PosName:
		return fmt.Errorf("field %q cannot be for the owner only: hide the entity with SetRelevant", f.Name)
	case !f.Kind.valid():
		return fmt.Errorf("field %q has no kind", f.Name)
	case role != 0 && f.Kind != role:
		return fmt.Errorf("field %q must be of kind %s, not %s", f.Name, role, f.Kind)
	}
	least, most := 1e-30, 1e30
	switch f.Kind {
	case Discrete:
		return nil
	case Angle:
		least, most = 360.0/MaxTurn, 180
	case Rotation:
		least, most = 0.0001, 45
	default:
	}
	if !(f.Step >= least && f.Step <= most) {
		return fmt.Errorf("field %q: the step must be from %.3g to %.3g, not %g", f.Name, least, most, f.Step)
	}
	return nil
}

// listable reports whether a name survives [Format] and [Parse].
func listable(name string) bool {
	return utf8.ValidString(name) && name == strings.TrimSpace(name) &&
		!strings.ContainsAny(name, ",=") && !strings.ContainsFunc(name, unicode.IsControl)
}

func checkFields(fields []Field) error {
	if len(fields) == 0 || len(fields) > MaxFields {
		return fmt.Errorf("a class needs from 1 to %d fields, not %d", MaxFields, len(fields))
	}
	for i, f := range fields {
		if err := f.check(); err != nil {
			return err
		}
		if slices.ContainsFunc(fields[:i], func(g Field) bool { return strings.EqualFold(f.Name, g.Name) }) {
			return fmt.Errorf("field %q is given twice", f.Name)
		}
	}
	if !slices.ContainsFunc(fields, func(f Field) bool { return !f.OwnerOnly }) {
		return errors.New("a class needs a field that is not for the owner only")
	}
	return nil
}

// A Class is a sort of entity, such as a player or a ball, and the fields that each one has.
type Class struct {
	// Name may be empty if the game has only one class.
	Name string `json:"name,omitempty"`
	// Fields holds from 1 to 64 fields.
	Fields []Field `json:"fields"`
	// Weight multiplies the priority of its entities under a budget. 0 stands for 1.
	Weight float64 `json:"weight,omitempty"`
}
