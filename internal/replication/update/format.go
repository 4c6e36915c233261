package update

import (
	"errors"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// A Term is one of the numbers that bend a [Motion] away from a straight line.
type Term uint8

// The terms, in the order in which they are sent.
const (
	AccelX Term = iota
	AccelY
	AccelZ
	Thrust
	Turn  // sent as the sideways acceleration: Turn times the planar speed
	Twist // likewise times the planar speed
	NumTerms
)

// A Format says what the updates of one connection hold, and how finely. The
// sender's first packets carry it, so a client is configured with nothing.
type Format struct {
	PosStep    float64
	VelStep    float32           // 0 if updates carry no motion
	TermSteps  [NumTerms]float32 // 0 for a term that is never sent
	Shapes     ShapeTable
	Planar     bool   // heights are not sent, and read as 0
	FacingBits uint8  // 0 if facing is not sent; at most 16
	Timeout    uint32 // milliseconds without an update until a replica is dropped

	// Hints, which only make velocities cheaper to send.
	Tick  uint32 // microseconds
	Carry uint8  // how much of an avatar's last step a sent velocity tends to be, in 128ths
}

// Limits of quantised values, in steps.
const (
	// MaxSteps is the furthest from the origin that a coordinate may be.
	MaxSteps = 1 << 50
	maxRate  = 1 << 30 // velocities and terms are clamped to this
)

// Validate reports whether the format can be used.
func (f *Format) Validate() error {
	usable := func(step float64) bool { return step >= 1e-18 && step <= 1e18 }
	ok := usable(f.PosStep) && (f.VelStep == 0 || usable(float64(f.VelStep)))
	for _, step := range f.TermSteps {
		ok = ok && (step == 0 || f.VelStep != 0 && usable(float64(step)))
	}
	ok = ok && (f.Shapes.Count == 0 || f.VelStep != 0 && usable(float64(f.Shapes.Beat)))
	switch {
	case f.Shapes.Count > MaxShapes:
		return errors.New("wire: there are more than 16 shapes")
	case !ok:
		return errors.New("wire: a quantisation step or the beat is outside 1e-18 to 1e18")
	case f.FacingBits > 16:
		return errors.New("wire: facing has more than 16 bits")
	case f.Tick == 0 || f.Timeout == 0:
		return errors.New("wire: the tick or the timeout is zero")
	}
	return nil
}

// TeleportModulus is where an update's count of teleports wraps round.
const TeleportModulus = 4

// An Update is one avatar's state as it is sent, in whole steps of a [Format].
type Update struct {
	Time      time.Duration // on the sender's clock
	Pos       [3]int64
	Vel       [3]int32
	Terms     [NumTerms]int32
	Facing    uint16
	NoFacing  bool  // the format has facings, and this avatar's is not known
	Shape     uint8 // its place in the table
	Teleports uint8 // counts teleports modulo [TeleportModulus], so that one is noticed even if its update is lost
}

// Quantise returns the update nearest to a trajectory. Parts of the motion that
// the format does not carry, or that are NaN, become zero.
func (f *Format) Quantise(tr *Trajectory) Update {
	u := Update{Time: tr.Time}
	pos, vel := axes(tr.Pos), axes(tr.Motion.Vel)
	for i := range f.dimensions() {
		u.Pos[i] = exact.Whole(pos[i]/f.PosStep, MaxSteps)
		u.Vel[i] = inSteps(vel[i], f.VelStep)
	}
	if f.FacingBits > 0 {
		u.NoFacing = math.IsNaN(tr.Facing)
		steps := exact.Whole(exact.Wrap(tr.Facing)/f.facingStep(), maxRate)
		withinOneTurn := int64(1)<<f.FacingBits - 1
		u.Facing = uint16(steps & withinOneTurn)
	}
	if u.Vel != [3]int32{} {
		u.Shape = f.Shapes.nearest(&tr.Motion.Shape.Paces)
	}
	if f.TermSteps == [NumTerms]float32{} {
		return u
	}
	m := &tr.Motion
	speed := planarSpeed(f.Velocity(&u))
	for term, value := range [NumTerms]float64{
		m.Accel.X, m.Accel.Y, m.Accel.Z, m.Thrust, m.Turn * speed, m.Twist * speed,
	} {
		u.Terms[term] = inSteps(value, f.TermSteps[term])
	}
	if speed == 0 {
		u.Terms[Thrust] = 0
	}
	return u
}

// Trajectory returns what a receiver makes of an update.
func (f *Format) Trajectory(u *Update) Trajectory {
	tr := Trajectory{
		Time:   u.Time,
		Pos:    Vec{exact.Mul(float64(u.Pos[0]), f.PosStep), exact.Mul(float64(u.Pos[1]), f.PosStep), exact.Mul(float64(u.Pos[2]), f.PosStep)},
		Facing: math.NaN(),
		Motion: Motion{Vel: f.Velocity(u)},
	}
	if f.FacingBits > 0 && !u.NoFacing {
		tr.Facing = exact.Wrap(exact.Mul(float64(u.Facing), f.facingStep()))
	}
	if f.Shapes.Count > 0 && u.Vel != [3]int32{} {
		tr.Motion.Shape = Shape{f.Shapes.Beat, f.Shapes.Paces[u.Shape]}
	}
	if u.Terms == [NumTerms]int32{} {
		return tr
	}
	term := func(t Term) float64 { return exact.Mul(float64(u.Terms[t]), float64(f.TermSteps[t])) }
	m := &tr.Motion
	m.Accel = Vec{term(AccelX), term(AccelY), term(AccelZ)}
	if speed := planarSpeed(m.Vel); speed > 0 {
		m.Thrust = term(Thrust)
		m.Turn = term(Turn) / speed
		m.Twist = term(Twist) / speed
	}
	return tr
}

// Velocity returns the velocity at which an update sets off.
func (f *Format) Velocity(u *Update) Vec {
	step := float64(f.VelStep)
	return Vec{exact.Mul(float64(u.Vel[0]), step), exact.Mul(float64(u.Vel[1]), step), exact.Mul(float64(u.Vel[2]), step)}
}

func (f *Format) dimensions() int {
	if f.Planar {
		return 2
	}
	return 3
}

// termsSent returns a bit for each term that updates hold.
func (f *Format) termsSent() (terms uint8) {
	for term, step := range &f.TermSteps {
		if step != 0 {
			terms |= 1 << term
		}
	}
	return terms
}

func (f *Format) facingStep() float64 { return 2 * math.Pi / float64(int(1)<<f.FacingBits) }

func inSteps(v float64, step float32) int32 {
	if step == 0 {
		return 0
	}
	return int32(exact.Whole(v/float64(step), maxRate))
}

func axes(v Vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
