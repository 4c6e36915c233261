package trace

// A TeleportRule tells a teleport from travel, step by step, with no sight of the future.
// The zero rule's limit is ten times a running estimate of the median moving speed.
type TeleportRule struct {
	// Speeds are held squared.
	limit2  float64 // fixed; 0 to follow median2
	median2 float64
	steps   float64 // moving steps seen, up to a few hundred
}

// NewTeleportRule returns a rule with a fixed limit, or the zero rule for a speed of 0.
func NewTeleportRule(speed float64) TeleportRule { return TeleportRule{limit2: speed * speed} }

// A Limit is a speed past which a step may be a teleport. It is held squared.
type Limit float64

// NoLimit makes nothing a teleport.
const NoLimit Limit = 0

// Observe returns the limit for a step at velocity vel, and then nudges the median towards its speed.
// There is no limit while too little has been seen.
func (r *TeleportRule) Observe(vel Vec) Limit {
	const enough, settled = 4, 256 // moving steps
	if r.limit2 != 0 {
		return Limit(r.limit2)
	}
	limit := NoLimit
	if r.steps >= enough {
		limit = Limit(100 * r.median2)
	}
	speed2 := vel.Norm2()
	if speed2 == 0 {
		return limit
	}
	r.steps = min(r.steps+1, settled)
	switch nudge := 1 + 4/r.steps; {
	case r.steps == 1:
		r.median2 = speed2
	case speed2 > r.median2:
		r.median2 = min(speed2, r.median2*nudge)
	default:
		r.median2 = max(speed2, r.median2/nudge)
	}
	return limit
}

// A Pace is how one avatar has been moving.
type Pace struct {
	Newest   Vec     // the velocity of its last step, teleport or not
	kept     int     // steps in a row that were past the limit and like the one before
	fastest2 float64 // of the speeds past the limit that it has kept up
}

// Teleports judges the avatar's next step, at velocity vel. A fast step much like
// the one before it is travel. An avatar that has kept that up, as a ball does,
// may later start at up to twice the speed.
func (p *Pace) Teleports(vel Vec, limit Limit) bool {
	const sustained = 3
	speed2, before, kept := vel.Norm2(), p.Newest, p.kept
	p.Newest = vel
	p.kept = 0
	switch {
	case limit == NoLimit || speed2 <= float64(limit):
		return false
	case !Continues(vel, before):
		return speed2 > 4*p.fastest2
	}
	p.kept = kept + 1
	if p.kept >= sustained {
		p.fastest2 = max(p.fastest2, speed2)
	}
	return false
}
