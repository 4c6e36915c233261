package main

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// Space is Godot's, in metres: y is up, and a player with a yaw of 0 looks along -z.
type (
	vec        = predictor.Vec
	quaternion = struct{ X, Y, Z, W float64 }
)

const (
	tick = time.Second / 30

	// posStep is a power of two, so a rounded position arrives with the very same bits.
	posStep = 1.0 / 64

	arenaRadius  = 30.0
	runSpeed     = 5.0 // metres a second
	maxAmmo      = 8
	reloadInputs = 45 // a player gains a round every so many inputs
)

const (
	playerClass = iota
	rocketClass
)

// The places of a player's fields in Values.
const (
	healthValue = iota
	ammoValue
	lastInputValue
)

var classes = []predictor.Class{
	playerClass: {Name: "player", Weight: 8, Fields: []predictor.Field{
		{Name: "pos", Kind: predictor.Vector, Step: posStep},
		{Name: "facing", Kind: predictor.Angle, Step: 0.5},      // of the body
		{Name: "rotation", Kind: predictor.Rotation, Step: 0.5}, // of the gun
		{Name: "health", Kind: predictor.Discrete},
		{Name: "ammo", Kind: predictor.Discrete, OwnerOnly: true},
		{Name: "last_input", Kind: predictor.Discrete, OwnerOnly: true},
	}},
	rocketClass: {Name: "rocket", Weight: 1, Fields: []predictor.Field{
		{Name: "pos", Kind: predictor.Vector, Step: posStep},
		{Name: "rotation", Kind: predictor.Rotation, Step: 0.5},
	}},
}

type weapon uint8

const (
	noWeapon weapon = iota
	rifle           // hits at once
	launcher        // fires a rocket
)

// An input is what a player does for one tick.
type input struct {
	Number         uint32 // from 1
	Forward, Right int8   // -1, 0 or 1
	Aim            aim
	Fire           weapon
	View           wire.View // what was on the player's screen
}

// A body is the part of a player that its client predicts.
type body struct {
	pos       vec
	ammo      int
	lastInput uint32
}

// run returns the body after an input, and the weapon that fired. The server and the client both call it.
func (b body) run(in input) (body, weapon) {
	b.lastInput = in.Number
	if in.Forward != 0 || in.Right != 0 {
		heading := in.Aim.Yaw - math.Atan2(float64(in.Right), float64(in.Forward))
		b.pos = onFloor(b.pos.Add(aim{Yaw: heading}.direction().Scale(runSpeed * tick.Seconds())))
	}
	if in.Number%reloadInputs == 0 {
		b.ammo = min(b.ammo+1, maxAmmo)
	}
	if in.Fire == noWeapon || b.ammo == 0 {
		return b, noWeapon
	}
	b.ammo--
	return b, in.Fire
}

// onFloor puts a point in the arena, which is a bowl. It rounds as a snapshot does,
// or else a client would replay its inputs from a place where the server never was.
func onFloor(p vec) vec {
	distance := math.Hypot(p.X, p.Z)
	if distance > arenaRadius {
		p = p.Scale(arenaRadius / distance)
	}
	p.Y = (p.X*p.X + p.Z*p.Z) / 100
	round := func(v float64) float64 { return math.Round(v/posStep) * posStep }
	return vec{X: round(p.X), Y: round(p.Y), Z: round(p.Z)}
}
