package predictor

import (
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

type (
	// A Vec is a position or a velocity in the game's own unit, with z up.
	Vec = trace.Vec
	// An Observation is what the game knows of one avatar on one tick.
	Observation = features.Observation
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
