package main

import "math"

// steer is synthetic play, for bots and in place of a client's mouse and keys.
// It circles the nearest enemy, and fires once a second.
func steer(number uint32, pos vec, enemies []vec, gun weapon) input {
	const (
		fireInputs   = 30
		circleInputs = 70 // before it turns back
		tooFar       = 12
		tooNear      = 6
	)
	in := input{Number: number}
	distance := math.Inf(1)
	for _, enemy := range enemies {
		if offset := enemy.Sub(pos); offset.Norm() < distance {
			distance = offset.Norm()
			in.Aim = aimAlong(offset)
		}
	}
	switch {
	case len(enemies) == 0:
		return in
	case distance > tooFar:
		in.Forward = 1
	case distance < tooNear:
		in.Forward = -1
	}
	in.Right = 1
	if number/circleInputs%2 == 0 {
		in.Right = -1
	}
	if number%fireInputs == 0 {
		in.Fire = gun
	}
	return in
}
