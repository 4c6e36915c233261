package animals

import (
	"math/rand/v2"
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

type enemy struct {
	body
	number    int // from 1, in order of appearance
	vel       trace.Vec
	facing    trace.Vec
	health    float64
	waiting   bool // standing still after a hit
	waitUntil time.Duration
}

// offScreen returns a point just outside a 16:9 camera, relative to its centre.
func offScreen(rng *rand.Rand) trace.Vec {
	const halfHeight, halfWidth, margin = 10.0, 10.0 * 16 / 9, 1.2
	side := margin * float64(2*rng.IntN(2)-1)
	if rng.IntN(2) == 0 {
		return trace.Vec{X: side * halfWidth, Y: spread(rng, halfHeight)}
	}
	return trace.Vec{X: spread(rng, halfWidth), Y: side * halfHeight}
}

// act does one frame of the hunt. A wait ends with a hit, and the chase that
// follows begins with another, so an animal that stands still is hit in pairs.
func (e *enemy) act(a *animal) {
	inReach := a.distance(e.pos) <= enemyReach
	switch {
	case e.waiting && a.now <= e.waitUntil:
		return
	case e.waiting:
		e.waiting = false
	case inReach:
		e.vel = trace.Vec{}
		e.waiting = true
		e.waitUntil = a.now + enemyCooldown
	default:
		e.facing = unit(a.pos.Sub(e.pos))
		e.vel = e.facing.Scale(enemySpeed)
	}
	if inReach {
		a.hurt(enemyDamage)
		a.noticeEnemy(e, true)
	}
}
