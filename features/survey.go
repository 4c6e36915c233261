package features

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/mlreckon/mlreckon/trace"
)

// A Game is what a run derives from its traces once, before it starts.
type Game struct {
	Tick float64 `json:"tick"` // seconds
	trace.Scale
	HasZ      bool `json:"has_z"`
	HasFacing bool `json:"has_facing"`
	HasVel    bool `json:"has_velocity"`
	Synthetic bool `json:"synthetic"`

	Extent     float64  `json:"extent,omitempty"` // about how far from the origin tracks start
	ClassNames []string `json:"-"`                // sorted
}

// ErrNoMovement is returned by [Survey], beside what it could still learn, for
// traces in which no avatar moves.
var ErrNoMovement = errors.New("no avatar moves, so there is no speed to derive defaults from")

// Survey measures a few of the sources, evenly spread among them. It replaces
// those in sources with ones whose next Load returns the trace that it read.
func Survey(ctx context.Context, sources []trace.Source) (Game, error) {
	var s surveyor
	for _, i := range SurveyOrder(len(sources)) {
		tr, err := sources[i].Load(ctx)
		if err != nil {
			return Game{}, err
		}
		if s.add(tr) {
			sources[i] = preloaded(tr, sources[i])
		}
		if s.enough() {
			break
		}
	}
	return s.result()
}

// surveyFiles is the number of files with movement that a survey wants.
const surveyFiles = 8

// mostClasses bounds the names that a survey keeps.
const mostClasses = 1000

// SurveyOrder returns the order in which [Survey] reads n sources.
func SurveyOrder(n int) []int {
	stride := max(n/surveyFiles, 1)
	order := make([]int, 0, n)
	for offset := range stride {
		for i := offset; i < n; i += stride {
			order = append(order, i)
		}
	}
	return order
}

type surveyor struct {
	game                 Game
	ticks, speeds, grids []float64
	samples              int
	yards                bool
}

// add reports whether tr had movement to measure.
func (s *surveyor) add(tr *trace.Trace) bool {
	if tick := tr.Cadence().Tick; tick > 0 {
		s.ticks = append(s.ticks, tick)
	}
	s.game.HasZ = s.game.HasZ || tr.HasZ
	s.game.HasFacing = s.game.HasFacing || tr.HasFacing
	s.game.HasVel = s.game.HasVel || len(tr.Tracks) > 0 && tr.Tracks[0].Vel != nil
	s.game.Synthetic = s.game.Synthetic || tr.Synthetic
	for _, track := range tr.Tracks {
		s.game.Extent = max(s.game.Extent, trace.Significant(track.Samples[0].Pos.Norm(), 1))
		if at, known := slices.BinarySearch(s.game.ClassNames, track.Class); !known && len(s.game.ClassNames) < mostClasses {
			s.game.ClassNames = slices.Insert(s.game.ClassNames, at, track.Class)
		}
	}
	s.yards = s.yards || tr.Yards
	speed := tr.Speed()
	if speed > 0 {
		s.speeds = append(s.speeds, speed)
		s.grids = append(s.grids, tr.Grid())
		s.samples += tr.Samples()
	}
	return speed > 0
}

func (s *surveyor) enough() bool { return len(s.speeds) >= surveyFiles || s.samples >= 1_000_000 }

func (s *surveyor) result() (Game, error) {
	s.game.Tick = trace.Median(s.ticks)
	s.game.Scale = trace.ScaleOf(trace.Median(s.speeds), s.game.Tick, s.yards).OnGrid(trace.Median(s.grids))
	if len(s.speeds) == 0 {
		return s.game, ErrNoMovement
	}
	return s.game, nil
}

// preloaded returns a source whose first Load gives tr without reading it again.
func preloaded(tr *trace.Trace, source trace.Source) trace.Source {
	var held atomic.Pointer[trace.Trace]
	held.Store(tr)
	return trace.Source{Name: source.Name, Load: func(ctx context.Context) (*trace.Trace, error) {
		if tr := held.Swap(nil); tr != nil {
			return tr, nil
		}
		return source.Load(ctx)
	}}
}

// WholeTicks rounds a positive span of seconds to a whole number of ticks, at
// least one. Zero stays zero.
func (g Game) WholeTicks(seconds float64) float64 {
	if seconds <= 0 || g.Tick <= 0 {
		return seconds
	}
	return math.Round(max(math.Round(seconds/g.Tick), 1)*g.Tick*1e6) / 1e6
}

// Table returns the game's default table options for a step of about the given seconds.
func (g Game) Table(step float64, npcs []trace.NPC) TableOptions {
	return TableOptions{
		Tick: g.Tick, Step: g.WholeTicks(step),
		ViewRadius: g.ViewRadius, TeleportSpeed: g.TeleportSpeed,
		NPCs: npcs,
	}
}
