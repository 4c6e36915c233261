package predictor

import (
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// An Observation is what the game knows of one avatar on one tick. Its members are:
//
//	ID          uint64
//	Pos         Vec
//	Facing      float64  radians from +x towards +y, or the yaw of [Config.Axes]; NaN if it has none
//	Vel         Vec      the engine's velocity: for the field vel, or if HasVel
//	HasVel      bool
//	Teleported  bool     the avatar did not travel here
//
// The rest are for snapshots:
//
//	Class     int        its place in [Config.Classes]
//	Rotation  struct{ X, Y, Z, W float64 }
//	Values    []float64  the fields other than pos, vel, facing and rotation, in declared order
//
// In Values a vector takes 3 places, a rotation 4 and any other field 1. Angles there are in degrees. NaN repeats the last value.
type Observation = features.Observation

type (
	// A Vec is a position or a velocity in the game's own unit: X, Y and Z, with z up unless [Config.Axes] is set.
	Vec = trace.Vec
	// An Avatar is one avatar's recent past and surroundings.
	Avatar = features.Avatar

	// A Predictor has one method, Predict(*Avatar) Motion. Package motion has the details.
	Predictor = motion.Predictor
	// A Motion says how an avatar will move on from where it is.
	Motion = motion.Motion
	// A Watcher is a predictor that sees every tick, with Watch(*Avatar) bool.
	Watcher = motion.Watcher
	// A Describer is a predictor with the method Traits() Traits.
	Describer = motion.Describer
	// Traits says what a predictor reads, and what its answers need on the wire.
	Traits = motion.Traits
	// Steps says how finely a motion is sent.
	Steps = motion.Steps
)

// FineSteps returns good steps for a velocity and the given terms, such as wire.Turn.
func FineSteps(terms ...update.Term) Steps { return motion.FineSteps(terms...) }
