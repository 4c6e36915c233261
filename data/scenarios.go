package data

import (
	"math"
	"math/rand/v2"

	"github.com/mlreckon/mlreckon/trace"
)

// ScenarioFrame is the seconds between the samples of a [Scenario].
const ScenarioFrame = 1.0 / scenarioRate

const (
	scenarioRate   = 50 // frames a second
	scenarioFrames = 4 * scenarioRate
)

// A Scenario is one of the latency study's synthetic paths: one avatar for four
// seconds, in metres, with its true velocity, facing the way that it moves.
type Scenario struct {
	Name  string
	Trace *trace.Trace
}

// Scenarios returns the line, circle, spiral, zigzag and random path, in that
// order. Only the last depends on the seed.
func Scenarios(seed uint64) []Scenario {
	const (
		second   = scenarioRate
		halfTurn = 3.14 // rad/s
		fastTurn = 4.18
	)
	return []Scenario{
		drive("line", []leg{
			{frames: 2 * second, speed: 4},
			{frames: second, speed: 4, accel: 1},
			{frames: second, speed: 5, accel: -1},
		}),
		drive("circle", []leg{{frames: scenarioFrames, speed: 4.5, turn: halfTurn}}),
		drive("spiral", []leg{
			{frames: second, speed: 4, accel: 1, turn: fastTurn},
			{frames: second, speed: 5, accel: -1, turn: fastTurn},
		}),
		// The study gives neither the zigzag's rate nor its period. These are
		// the circle's rate and the spiral's period.
		drive("zigzag", []leg{
			{frames: second, speed: 4, accel: 1, turn: halfTurn},
			{frames: second, speed: 5, accel: -1, turn: -halfTurn},
		}),
		drive("random", randomLegs(rand.New(rand.NewPCG(seed, 0)), fastTurn)),
	}
}

// A leg is a stretch of a scenario in which both accelerations are constant.
type leg struct {
	frames          int
	speed, accel    float64 // m/s at its start, and m/s²
	turn, turnAccel float64 // rad/s at its start, and rad/s²
}

func randomLegs(rng *rand.Rand, maxTurn float64) []leg {
	const shortest, maxTurnAccel = scenarioRate / 10, 1.57
	var legs []leg
	for frames := 0; frames < scenarioFrames; {
		l := leg{
			frames:    shortest + rng.IntN(scenarioRate-shortest+1),
			speed:     4 + rng.Float64(),
			turn:      maxTurn * (2*rng.Float64() - 1),
			turnAccel: maxTurnAccel * (2*rng.Float64() - 1),
		}
		l.accel = math.Copysign(1, 4.5-l.speed) // which keeps the mean speed at 4.5
		legs = append(legs, l)
		frames += l.frames
	}
	return legs
}

// at returns the heading and velocity t seconds into a leg that started with the given heading.
func (l leg) at(start, t float64) (heading float64, vel trace.Vec) {
	heading = start + l.turn*t + l.turnAccel*t*t/2
	return heading, trace.Toward(heading).Scale(l.speed + l.accel*t)
}

// drive follows the legs, over and over, until the scenario's time is up.
func drive(name string, legs []leg) Scenario {
	track := trace.Track{ID: "1"}
	var pos trace.Vec
	var start float64
	for i := 0; len(track.Samples) < scenarioFrames; i++ {
		l := legs[i%len(legs)]
		for f := range min(l.frames, scenarioFrames-len(track.Samples)) {
			t := float64(f) / scenarioRate
			heading, vel := l.at(start, t)
			now := float64(len(track.Samples)) / scenarioRate
			track.Samples = append(track.Samples, trace.Sample{T: now, Pos: pos, Facing: trace.Wrap(heading)})
			track.Vel = append(track.Vel, vel)

			// Simpson's rule is good to a few nanometres a frame.
			_, midway := l.at(start, t+ScenarioFrame/2)
			_, end := l.at(start, t+ScenarioFrame)
			pos = pos.Add(vel.Add(midway.Scale(4)).Add(end).Scale(ScenarioFrame / 6))
		}
		start, _ = l.at(start, float64(l.frames)/scenarioRate)
	}
	return Scenario{
		Name:  name,
		Trace: &trace.Trace{Name: "synthetic " + name, Tracks: []trace.Track{track}, HasFacing: true, Synthetic: true},
	}
}
