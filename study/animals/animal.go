package animals

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

// An animal carries out its controller's actions. The oddities noted here are
// in the published game, and its results depend on them.
type animal struct {
	Status
	*clock
	controller Controller
	rng        *rand.Rand

	pos, vel, facing trace.Vec
	view             view
	viewChanged      bool // it has turned, or food has returned, since it last looked for food

	food  *food  // remembered, or nil
	enemy *enemy // remembered, or nil

	action      Action
	actions     int  // how many it has begun
	headingBack bool // has turned round since it left the arena
	blowAt      time.Duration

	// target is shared by Eat, Approach and Attack. So if Eat is entered from
	// within a forced Approach, the animal circles its enemy without striking.
	target *body
}

func (a *animal) senses() Senses {
	s := Senses{Status: a.Status, Age: a.now, Frame: a.frame, Action: a.action, Pos: a.pos, Facing: a.facing}
	if a.food != nil {
		s.Food = Memory{true, a.distance(a.food.pos)}
		s.FoodLeft = a.food.left
	}
	if a.enemy != nil {
		s.Enemy = Memory{true, a.distance(a.enemy.pos)}
		s.EnemyHealth = a.enemy.health
	}
	return s
}

// finish ends the current action and begins the controller's next.
func (a *animal) finish() { a.begin(a.controller.Next(a.senses())) }

// begin switches to an action. If that ends at once, the controller's next
// choice is entered, but the first action still becomes the current one.
func (a *animal) begin(action Action) {
	if !a.enter(action) {
		a.enter(a.controller.Next(a.senses()))
	}
	a.action = action
}

// enter does an action's first step, and reports whether the action goes on.
func (a *animal) enter(action Action) bool {
	a.actions++
	if action != a.action {
		a.vel = trace.Vec{}
		if a.action == Search {
			a.headingBack = false
		}
	}
	switch action {
	case Search:
		a.startSearch()
	case Eat:
		if a.food == nil {
			return false
		}
		a.target = &a.food.body
	case Sleep:
	case Approach, Attack:
		if a.enemy == nil {
			return false
		}
		a.target = &a.enemy.body
		a.blowAt = a.now + windUp
		return a.canStrike() == (action == Attack)
	}
	return true
}

// startSearch picks a direction to search in. Outside the arena it turns round,
// even if it was already facing inward.
func (a *animal) startSearch() {
	direction := trace.Vec{X: spread(a.rng, 1), Y: spread(a.rng, 1)}
	if a.outside() {
		if !beyond(a.pos.Y) {
			direction.X = -a.facing.X
		}
		if !beyond(a.pos.X) {
			direction.Y = -a.facing.Y
		}
		a.headingBack = true
	}
	a.steer(direction)
}

// act does one frame of the current action.
func (a *animal) act() {
	if a.controller.Stop(a.senses()) {
		a.finish()
		return
	}
	switch a.action {
	case Search:
		a.search()
	case Eat:
		a.feed()
	case Sleep:
		a.rest(a.frame.Seconds())
	case Approach:
		a.approach()
	case Attack:
		a.attack()
	}
}

func (a *animal) search() {
	if !a.outside() {
		a.headingBack = false
	} else if !a.headingBack {
		a.finish() // as published, it still steers below, whatever the next action is
	}
	switch {
	case a.food == nil:
	case a.distance(a.food.pos) > foodReach:
		a.steer(a.food.pos.Sub(a.pos))
	default:
		a.finish()
	}
}

// feed does not check that the meal is within reach.
func (a *animal) feed() {
	switch meal := a.food; {
	case meal == nil || a.target != &meal.body:
		a.finish()
	case meal.left <= 0:
		meal.hidden = true
		meal.returns = a.now + regrowth
		meal.inView = false
		a.food = nil
		a.finish()
	default:
		meal.left -= a.frame
		a.eat(a.frame.Seconds())
	}
}

func (a *animal) approach() {
	if a.enemy == nil || a.canStrike() {
		a.finish()
		return
	}
	a.steer(a.enemy.pos.Sub(a.pos))
}

func (a *animal) attack() {
	switch {
	case a.enemy == nil || a.target != &a.enemy.body:
		a.finish()
	case a.now >= a.blowAt && a.canStrike():
		a.enemy.health -= blowDamage
		a.finish()
	}
}

func (a *animal) noticeFood(f *food) {
	if a.food == nil || a.distance(f.pos) < a.distance(a.food.pos) {
		a.food = f
	}
}

// noticeEnemy remembers e if it is the nearer, and may force the animal into
// Approach without asking its controller.
func (a *animal) noticeEnemy(e *enemy, hit bool) {
	if a.enemy == nil || a.distance(e.pos) < a.distance(a.enemy.pos) {
		a.enemy = e
	}
	if !hit {
		e = a.enemy
	}
	switch {
	case a.distance(e.pos) > a.distance(a.enemy.pos) && e.health >= a.enemy.health:
	case (a.action == Approach || a.action == Attack) && e == a.enemy:
	case a.action == Sleep && !hit:
	case a.action == Eat && a.Hunger <= hungry:
	default:
		a.begin(Approach)
	}
}

// steer sets the velocity, which then stays, even if the animal tires.
func (a *animal) steer(direction trace.Vec) {
	direction = unit(direction)
	a.vel = direction.Scale(a.speed())
	if direction != (trace.Vec{}) {
		a.facing = direction
		a.view = newView(direction)
		a.viewChanged = true
	}
}

func (a *animal) canStrike() bool { return a.distance(a.target.pos) <= blowReach }

func (a *animal) distance(to trace.Vec) float64 { return to.Sub(a.pos).Norm() }

func (a *animal) outside() bool { return beyond(a.pos.X) || beyond(a.pos.Y) }

func beyond(coordinate float64) bool { return math.Abs(coordinate) > arenaHalf }
