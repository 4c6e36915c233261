package main

import "math"

// An aim is where a player looks. Yaw is Godot's rotation.y and Pitch its rotation.x, in radians.
type aim struct{ Yaw, Pitch float64 }

func aimAlong(v vec) aim {
	return aim{Yaw: math.Atan2(-v.X, -v.Z), Pitch: math.Atan2(v.Y, math.Hypot(v.X, v.Z))}
}

// valid reports whether both angles are in range. NaN is not.
func (a aim) valid() bool {
	return math.Abs(a.Yaw) <= math.Pi && math.Abs(a.Pitch) <= math.Pi/2
}

func (a aim) direction() vec {
	sinYaw, cosYaw := math.Sincos(a.Yaw)
	sinPitch, cosPitch := math.Sincos(a.Pitch)
	return vec{X: -sinYaw * cosPitch, Y: sinPitch, Z: -cosYaw * cosPitch}
}

// rotation returns the turn that takes -z to the direction, with no roll.
func (a aim) rotation() quaternion {
	sinYaw, cosYaw := math.Sincos(a.Yaw / 2)
	sinPitch, cosPitch := math.Sincos(a.Pitch / 2)
	return quaternion{X: cosYaw * sinPitch, Y: sinYaw * cosPitch, Z: -sinYaw * sinPitch, W: cosYaw * cosPitch}
}
