package tiled

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
)

// A Layout says where avatars stand, and who receives them.
type Layout string

const (
	// One has a single receiver of every avatar.
	One Layout = "one"
	// Near makes every avatar a receiver of about 50 others.
	Near Layout = "near"
	// Crowd puts every avatar in one square, as a receiver in sight of all.
	// Each is sent the nearest [predictor.DefaultMaxNear].
	Crowd Layout = "crowd"
)

// A Case is one run of the sender.
type Case struct {
	Layout  Layout
	Avatars int
	Learned bool // the stage's model, or else dead reckoning with the same settings
}

// A scene is a case laid out on a stage.
type scene struct {
	config        predictor.Config
	places        []place // by avatar
	settle, timed int     // ticks
}

type place struct {
	X, Y float64
	Clip int64
}

func (s *Stage) scene(c Case) scene {
	const (
		inSight = 50
		// Costly runs get fewer ticks, to stay quick.
		effort, fewestTicks = 3_000_000, 6
	)
	sc := scene{config: s.Model.Config(), places: make([]place, c.Avatars)}
	if !c.Learned {
		sc.config.Model = nil
	}
	side := s.radius * math.Sqrt(math.Pi*float64(c.Avatars)/inSight)
	cost := c.Avatars // of a tick, roughly
	switch c.Layout {
	case One:
	case Near:
		sc.config.InterestRadius = s.radius
		cost *= 10
	case Crowd:
		// The radius is so large that no clip walks out of it.
		side, sc.config.InterestRadius = s.radius/2, 1000*s.radius
		cost *= 40
	}
	sc.timed = min(max(effort/cost, fewestTicks), timedTicks)
	sc.settle = min(sc.timed, settleTicks)
	rng := rand.New(rand.NewPCG(2, 2))
	for i := range sc.places {
		sc.places[i] = place{side * rng.Float64(), side * rng.Float64(), rng.Int64N(clipCount)}
	}
	return sc
}

// A Timing is what a case cost. It counts acks, the tick and the writing of
// packets, and nothing that the game or the network would do.
type Timing struct {
	Join    time.Duration   `json:"join"`    // the tick on which all receivers join
	Ticks   []time.Duration `json:"ticks"`   // each timed tick
	Updates int64           `json:"updates"` // written in the timed ticks, over all receivers

	// From Go only.
	Allocations uint64  `json:"-"` // in the timed ticks
	Seen        float64 `json:"-"` // avatars for each receiver, at the end
}

// Mean returns the mean time of a tick.
func (t Timing) Mean() time.Duration {
	var sum time.Duration
	for _, tick := range t.Ticks {
		sum += tick
	}
	return sum / time.Duration(len(t.Ticks))
}

// Worst returns the time of the slowest timed tick.
func (t Timing) Worst() time.Duration { return slices.Max(t.Ticks) }
