package animals

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

// A Life is the published measures of one run.
type Life struct {
	Survival time.Duration
	Mean     Status // over samples half a second apart
	Actions  int    // begun, whether chosen or forced
}

// maxLife ends a run that would otherwise not end. No built-in controller comes near it.
const maxLife = 2 * time.Hour

const statusEvery = 500 * time.Millisecond

// The range of frame times. In a longer frame an enemy could step over its own reach.
const (
	MinFrame = 10 * time.Millisecond
	MaxFrame = 125 * time.Millisecond
)

// Live runs one life, deciding once a frame. It panics if frame is not from
// MinFrame to MaxFrame.
func Live(c Controller, start Status, frame time.Duration, seed uint64) Life {
	if frame < MinFrame || frame > MaxFrame {
		panic("animals: frame time out of range")
	}
	return newWorld(c, start, frame, seed).live()
}

type clock struct{ now, frame time.Duration }

type food struct {
	body
	left    time.Duration // of eating
	hidden  bool
	returns time.Duration // when, if hidden
}

type world struct {
	clock
	moved   time.Duration // how far motion has advanced
	animal  animal
	foods   []food
	enemies []*enemy
	spawned int
	rng     *rand.Rand
	log     *bytes.Buffer // the life as CSV; nil unless it is to be written
}

// newWorld draws food and enemies from one stream and the animal's turns from
// another, so that controllers given the same seed face the same world.
func newWorld(c Controller, start Status, frame time.Duration, seed uint64) *world {
	w := &world{clock: clock{frame: frame}, rng: rand.New(rand.NewPCG(seed, 1))}
	const grid, margin, gap = 8, 5.0, 5 // the point (gap, gap) has no food
	for i := range grid {
		for j := range grid {
			if i != gap || j != gap {
				at := trace.Vec{X: float64(i), Y: float64(j)}.Scale(2 * (arenaHalf - margin) / (grid - 1))
				at.X += margin - arenaHalf + spread(w.rng, margin)
				at.Y += margin - arenaHalf + spread(w.rng, margin)
				w.foods = append(w.foods, food{body: body{pos: at}, left: mealTime})
			}
		}
	}
	w.animal = animal{
		Status: Status{full, full, full}, clock: &w.clock, controller: c, rng: rand.New(rand.NewPCG(seed, 2)),
	}
	// As published, every life opens with a search begun at full strength.
	w.animal.begin(Search)
	w.animal.Status = start
	return w
}

// live runs the world until the animal dies.
func (w *world) live() Life {
	var (
		a          = &w.animal
		sum        Status
		samples    float64
		nextSample time.Duration
	)
	for samples == 0 || a.Health > 0 && w.now < maxLife {
		if w.now >= nextSample {
			sum = Status{sum.Health + a.Health, sum.Hunger + a.Hunger, sum.Sleep + a.Sleep}
			samples++
			nextSample = w.now + statusEvery
		}
		w.step()
	}
	return Life{w.now, Status{sum.Health / samples, sum.Hunger / samples, sum.Sleep / samples}, a.actions}
}

// step advances one frame. The published game leaves the order within a frame
// to its engine; here enemies act before the animal.
func (w *world) step() {
	a := &w.animal
	w.now += w.frame
	for w.moved+motionStep <= w.now {
		w.record()
		w.move()
	}
	if w.now >= time.Duration(w.spawned+1)*enemyEvery {
		w.spawned++
		at := a.pos.Add(offScreen(w.rng))
		w.enemies = append(w.enemies, &enemy{body: body{pos: at}, number: w.spawned, health: enemyHealth})
	}
	for _, e := range w.enemies {
		e.act(a)
	}
	if a.Health == 0 {
		return
	}
	a.act()
	a.age(w.frame.Seconds())
	for i := range w.foods {
		if f := &w.foods[i]; f.hidden && w.now >= f.returns {
			f.hidden = false
			f.left = mealTime
			a.viewChanged = true
		}
	}
	if dead := a.enemy; dead != nil && dead.health <= 0 {
		w.enemies = slices.DeleteFunc(w.enemies, func(e *enemy) bool { return e == dead })
		a.enemy = nil
	}
}

// record logs the animal and each living enemy, if a sample is due.
func (w *world) record() {
	const tick = 5 * motionStep
	if w.log == nil || w.moved%tick != 0 {
		return
	}
	row := func(id string, pos, facing trace.Vec) {
		fmt.Fprintf(w.log, "%.1f,%s,%.3f,%.3f,0,%.3f\n", w.moved.Seconds(), id, pos.X, pos.Y, math.Atan2(facing.Y, facing.X))
	}
	row("animal", w.animal.pos, w.animal.facing)
	for _, e := range w.enemies {
		row(fmt.Sprint("enemy-", e.number), e.pos, e.facing)
	}
}

// move advances motion and vision by one fixed step.
func (w *world) move() {
	const seconds = float64(motionStep) / float64(time.Second)
	a := &w.animal
	w.moved += motionStep
	a.pos = a.pos.Add(a.vel.Scale(seconds))
	// Most of a life is spent standing, and then the food in view stays the same.
	if a.viewChanged || a.vel != (trace.Vec{}) {
		a.viewChanged = false
		for i := range w.foods {
			if f := &w.foods[i]; !f.hidden && a.enters(&f.body, foodSide) {
				a.noticeFood(f)
			}
		}
	}
	for _, e := range w.enemies {
		e.pos = e.pos.Add(e.vel.Scale(seconds))
		if a.enters(&e.body, enemySide) {
			a.noticeEnemy(e, false)
		}
	}
}

// spread returns a number uniform within plus or minus limit.
func spread(rng *rand.Rand, limit float64) float64 { return (2*rng.Float64() - 1) * limit }
