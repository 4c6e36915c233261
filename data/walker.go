package data

import (
	"math"
	"math/rand/v2"

	"github.com/mlreckon/mlreckon/trace"
)

// How avatars move, in yards, radians and seconds.
const (
	runSpeed   = 7
	rideSpeed  = 14
	keyTurn    = math.Pi // the rate at which a held key turns an avatar
	jumpHeight = 1.6

	framesPerTick = 5 // a player steers more often than the trace samples
	frame         = 1.0 / framesPerTick
)

// A walker steers an avatar as a player would, and records it once a second.
type walker struct {
	rng      *rand.Rand
	keyboard bool    // turns by keys, not by mouse
	wobble   float64 // the standard deviation of the player's aim
	cut      float64 // how many seconds before a corner the player turns it

	pos     trace.Vec
	facing  float64
	aim     float64 // the present error of the aim
	strafe  float64 // the heading less the facing
	frames  int     // since the start of the day
	hidden  int     // samples that the recorder is yet to miss
	samples []trace.Sample
}

func newWalker(rng *rand.Rand, second int) *walker {
	return &walker{
		rng:      rng,
		keyboard: rng.Float64() < 0.3,
		wobble:   0.12 + 0.38*rng.Float64(),
		cut:      0.4 + 0.8*rng.Float64(),
		frames:   second * framesPerTick,
	}
}

func (w *walker) chance(p float64) bool { return w.rng.Float64() < p }

// near returns a point scattered round p with the given standard deviation.
func (w *walker) near(p trace.Vec, spread float64) trace.Vec {
	return p.Add(trace.Vec{X: w.rng.NormFloat64(), Y: w.rng.NormFloat64()}.Scale(spread))
}

// pass heads for a corner, and is done as soon as the player would cut it.
func (w *walker) pass(corner trace.Vec, speed float64) { w.approach(corner, speed, w.cut*speed) }

// reach runs to a spot.
func (w *walker) reach(spot trace.Vec) { w.approach(spot, runSpeed, 1.5) }

func (w *walker) approach(goal trace.Vec, speed, within float64) {
	for {
		way := goal.Sub(w.pos)
		distance := way.Norm()
		if distance <= within {
			return
		}
		off := w.steer(way.Heading())
		// A player who faces away turns on the spot, and so never orbits the goal.
		if math.Abs(off) < math.Pi/3 {
			w.pos = w.pos.Add(trace.Toward(w.facing + w.strafe).Scale(min(speed*frame, distance)))
		}
		w.frames++
		if w.frames%framesPerTick == 0 {
			w.record(w.jump())
		}
	}
}

// steer turns for one frame towards a heading, and returns the turn still to make.
func (w *walker) steer(heading float64) float64 {
	const (
		aimMemory   = 0.85 // of the aim's error, a frame later
		keySlack    = 0.3  // a keyboard player lets this much error pass
		mouseGain   = 0.45 // the share of the error that a mouse removes in a frame
		strafeStart = 0.012
		strafeEnd   = 0.2
	)
	w.aim = aimMemory*w.aim + math.Sqrt(1-aimMemory*aimMemory)*w.wobble*w.rng.NormFloat64()
	off := trace.Wrap(heading + w.aim - w.facing)
	turn := mouseGain * off
	switch {
	case w.keyboard && math.Abs(off) < keySlack:
		turn = 0
	case w.keyboard:
		turn = math.Copysign(keyTurn*frame*(0.3+0.7*w.rng.Float64()), off) // held for part of the frame
	case w.strafe == 0 && w.chance(strafeStart):
		w.strafe = math.Copysign(math.Pi/4, off)
	case w.strafe != 0 && w.chance(strafeEnd):
		w.strafe = 0
	}
	w.facing = trace.Wrap(w.facing + turn)
	return off - turn
}

// jump returns how far off the ground a running avatar happens to be.
func (w *walker) jump() float64 {
	if w.keyboard || !w.chance(0.04) {
		return 0
	}
	return jumpHeight * w.rng.Float64()
}

// stand keeps still for about the given seconds, looking round now and then.
func (w *walker) stand(seconds float64) {
	w.strafe = 0
	for range int(seconds) + 1 {
		if w.chance(0.02) {
			w.facing = trace.Wrap(w.facing + w.rng.NormFloat64())
		}
		w.frames += framesPerTick - w.frames%framesPerTick
		w.record(0)
	}
}

// record takes a sample, unless the recorder has lost sight of the avatar.
func (w *walker) record(height float64) {
	const gapChance, longestGap = 0.002, 8
	second := w.frames / framesPerTick
	if second >= secondsPerDay {
		return
	}
	if w.hidden > 0 {
		w.hidden--
		return
	}
	facing := w.facing
	if facing < 0 { // WoWPosition's facings run from 0 to 2π
		facing += 2 * math.Pi
	}
	w.samples = append(w.samples, trace.Sample{
		T:      cityEpoch + float64(second),
		Pos:    trace.Vec{X: hundredths(w.pos.X), Y: hundredths(w.pos.Y), Z: hundredths(ground(w.pos) + height)},
		Facing: hundredths(facing),
	})
	if w.chance(gapChance) {
		w.hidden = 1 + w.rng.IntN(longestGap)
	}
}
