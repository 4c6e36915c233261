package features

import "github.com/mlreckon/mlreckon/trace"

// teleportRule tells a teleport from travel. Speeds are held squared.
type teleportRule struct {
	limit2  float64 // fixed; 0 to follow median2
	median2 float64 // a running estimate of the median moving speed
	steps   float64 // moving steps seen, up to settled
}

func newTeleportRule(speed float64) teleportRule { return teleportRule{limit2: speed * speed} }

// A pace is how one avatar has been moving.
type pace struct {
	newest   trace.Vec // the velocity of its last step, teleport or not
	kept     int       // steps in a row that were past the limit and like the one before
	fastest2 float64   // of the speeds past the limit that it has kept up
}

// isTeleport judges an avatar's next step, at velocity vel. A fast step much like
// the one before it is travel. An avatar that has kept that up, as a ball does,
// may later start at up to twice the speed.
func (r *teleportRule) isTeleport(vel trace.Vec, p *pace) bool {
	const sustained = 3
	speed2, limit2, before, kept := vel.Norm2(), r.limit2, p.newest, p.kept
	if p.newest, p.kept = vel, 0; limit2 == 0 {
		limit2 = r.learn(speed2)
	}
	switch {
	case limit2 == 0 || speed2 <= limit2:
		return false
	case !trace.Continues(vel, before):
		return speed2 > 4*p.fastest2
	}
	if p.kept = kept + 1; p.kept >= sustained {
		p.fastest2 = max(p.fastest2, speed2)
	}
	return false
}

// learn nudges the median towards a step's speed, and returns the limit as it
// stood before, or 0 while too little has been seen.
func (r *teleportRule) learn(speed2 float64) float64 {
	const enough, settled = 4, 256
	if speed2 == 0 {
		return 0
	}
	limit2 := 100 * r.median2
	r.steps = min(r.steps+1, settled)
	switch nudge := 1 + 4/r.steps; {
	case r.steps == 1:
		r.median2 = speed2
	case speed2 > r.median2:
		r.median2 = min(speed2, r.median2*nudge)
	default:
		r.median2 = max(speed2, r.median2/nudge)
	}
	if r.steps <= enough {
		return 0
	}
	return limit2
}
