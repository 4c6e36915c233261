package shooter

import (
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

// How often things happen to a player, in times a second.
const (
	shotRate         = 1.5
	hitRate          = 0.4
	healRate         = 0.1
	weaponChangeRate = 0.15
	aimRate          = 2 // a new pitch to aim at
)

const (
	weapons    = 8
	fullHealth = 100
	fullAmmo   = 50
)

// The states of a player, as its animation would have them.
const (
	standing = iota
	running
	airborne
)

// addLife adds a player who follows some recorded samples from a tick on, and
// what it fires. It returns how many ticks the player lived.
func (b *builder) addLife(recorded []trace.Sample, first int) int {
	length := recorded[len(recorded)-1].T - recorded[0].T
	m := moment{values: values{health: fullHealth, ammo: fullAmmo}}
	var aim, pitchSpeed float64
	return b.add("player", first, 1+int(length*ticksPerSecond), func(age int) moment {
		pos, vel, facing := follow(recorded, recorded[0].T+float64(age)/ticksPerSecond)
		m.pos = pos.Scale(b.scale)
		m.vel = vel.Scale(b.scale)
		m.facing = facing
		m.state = stateAt(m.vel)

		// The pitch follows its aim as a damped spring does.
		const aimDegrees, stiffness, damping = 12, 0.02, 0.28
		if b.happens(aimRate) {
			aim = aimDegrees * b.rng.NormFloat64()
		}
		pitchSpeed += stiffness*(aim-m.pitch) - damping*pitchSpeed
		m.pitch += pitchSpeed

		b.fight(&m, first+age)
		return m
	})
}

// follow returns the motion at a time within some samples. The path is a
// Catmull-Rom spline through them, so that the velocity is the position's own.
func follow(samples []trace.Sample, t float64) (pos, vel trace.Vec, facing float64) {
	i := min(max(trace.Search(samples, t), 1), len(samples)-1)
	from, to := samples[i-1], samples[i]
	span := to.T - from.T
	u := (t - from.T) / span

	// The spline is from.Pos + a·u + b·u² + c·u³.
	chord := to.Pos.Sub(from.Pos)
	a := slope(samples, i-1).Scale(span)
	c := a.Add(slope(samples, i).Scale(span)).Sub(chord.Scale(2))
	b := chord.Sub(a).Sub(c)
	pos = from.Pos.Add(a.Scale(u)).Add(b.Scale(u * u)).Add(c.Scale(u * u * u))
	vel = a.Add(b.Scale(2 * u)).Add(c.Scale(3 * u * u)).Scale(1 / span)

	facing = trace.Interpolate(from, to, t).Facing
	if math.IsNaN(facing) {
		facing = math.Atan2(vel.Y, vel.X)
	}
	return pos, vel, facing
}

// slope returns the mean velocity between a sample's neighbours.
func slope(samples []trace.Sample, i int) trace.Vec {
	before, after := samples[max(i-1, 0)], samples[min(i+1, len(samples)-1)]
	return after.Pos.Sub(before.Pos).Scale(1 / (after.T - before.T))
}

func stateAt(vel trace.Vec) int {
	const still = 40 // units a second
	switch {
	case math.Abs(vel.Z) > still:
		return airborne
	case math.Hypot(vel.X, vel.Y) > still:
		return running
	}
	return standing
}

// fight changes a player's health, weapon and ammunition for one tick, and adds any shot.
func (b *builder) fight(player *moment, tick int) {
	const mostDamage, healing = 40, 25
	if b.happens(hitRate) {
		player.health = max(player.health-1-b.rng.IntN(mostDamage), 1)
	}
	if b.happens(healRate) {
		player.health = min(player.health+healing, fullHealth)
	}
	if player.ammo == 0 || b.happens(weaponChangeRate) {
		player.weapon = b.rng.IntN(weapons)
		player.ammo = 1 + b.rng.IntN(fullAmmo)
	}
	if b.happens(shotRate) {
		player.ammo--
		b.addShot(*player, tick)
	}
}

// addShot adds a projectile that flies straight along a player's aim, and the impact where it ends.
func (b *builder) addShot(player moment, tick int) {
	const (
		speed         = 900 // units a second
		flightSeconds = 0.7 // on average
		impactTicks   = 6
	)
	rise, run := math.Sincos(player.pitch * math.Pi / 180)
	vel := trace.Toward(player.facing).Scale(run * speed)
	vel.Z = rise * speed
	at := func(age int) moment {
		return moment{pos: player.pos.Add(vel.Scale(float64(age) / ticksPerSecond)), vel: vel, values: values{weapon: player.weapon}}
	}
	flight := b.add("projectile", tick, b.ticksAbout(flightSeconds), at)
	b.add("impact", tick+flight, impactTicks, func(int) moment { return at(flight) })
}
