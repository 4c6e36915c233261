package animals

import (
	"math"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

// A Planner is a predictive controller whose forecast includes the walk to
// food and the end of a sleep. It wakes because foraging is then forecast to
// be cheaper, and it keeps its own clock, so neither rounding nor the frame
// time decides what it does. The zero Planner is ready for one life.
type Planner struct {
	nextPlan  time.Duration
	nextCheck time.Duration
	turns     int    // away from empty ground, since the last meal
	eaten     []meal // those that have not grown back, oldest first
}

type meal struct {
	pos trace.Vec
	at  time.Duration
}

// Tuned on seeds that no study reports.
const (
	planEvery = 500 * time.Millisecond
	// switchMargin is the share by which another plan must be cheaper before the
	// animal changes its mind. It stops dithering between near ties.
	switchMargin = 0.04

	checkEvery  = 100 * time.Millisecond
	checkAhead  = 30.0
	emptyRadius = 20.0 // round a finished meal
	edgeMargin  = 5.0  // beyond the arena's edge, where food is still in view
	maxTurns    = 20   // then it walks on, since it may be ringed by empty ground
)

// Next fights an enemy that is in reach. Otherwise it starts the cheaper plan.
// It never walks to an enemy, which will come anyway.
func (p *Planner) Next(s Senses) Action {
	p.nextPlan = s.Age + planEvery
	if s.Action == Eat && !s.Food.Known {
		p.eaten = append(p.eaten, meal{s.Pos, s.Age})
		p.turns = 0
	}
	for len(p.eaten) > 0 && s.Age-p.eaten[0].at >= regrowth {
		p.eaten = p.eaten[1:]
	}
	switch {
	case s.EnemyHealth > 0 && s.Enemy.within(blowReach):
		return Attack
	case prefersSleep(s):
		return Sleep
	case s.Food.within(foodReach):
		return Eat
	}
	return Search
}

// Stop ends an action when an enemy is in reach, when a search cannot find food,
// or when the plan has changed.
func (p *Planner) Stop(s Senses) bool {
	switch {
	case s.Action == Attack:
		return !s.Enemy.within(blowReach)
	case s.Action == Approach, s.Enemy.within(blowReach):
		return true
	case s.Action == Search && !s.Food.Known && p.shouldTurn(s):
		return true // a new search draws a new direction
	}
	return s.Age >= p.nextPlan && p.Next(s) != s.Action
}

func prefersSleep(s Senses) bool {
	f := newForecast(s)
	nap, forage := f.nap().least(), f.forage().least()
	if s.Action == Sleep {
		return nap*(1-switchMargin) < forage
	}
	return nap < forage*(1-switchMargin)
}

// shouldTurn reports whether walking on leads out of the arena, or to a place
// where the animal has already eaten.
func (p *Planner) shouldTurn(s Senses) bool {
	if s.Age < p.nextCheck {
		return false
	}
	p.nextCheck = s.Age + checkEvery
	if beyond(s.Pos.X) || beyond(s.Pos.Y) {
		return beyond(s.Pos.X) && s.Pos.X*s.Facing.X > 0 || beyond(s.Pos.Y) && s.Pos.Y*s.Facing.Y > 0
	}
	ahead := s.Pos.Add(s.Facing.Scale(checkAhead))
	empty := max(math.Abs(ahead.X), math.Abs(ahead.Y)) > arenaHalf+edgeMargin ||
		slices.ContainsFunc(p.eaten, func(m meal) bool { return m.pos.Sub(ahead).Norm() < emptyRadius })
	if !empty || p.turns >= maxTurns {
		return false
	}
	p.turns++
	return true
}
