package animals

import "time"

// The rules of the published experiment, in world units and seconds.
const (
	arenaHalf  = 100.0
	motionStep = 20 * time.Millisecond // of motion and vision, whatever the frame time

	full         = 100.0 // the best value of every status
	hungerRate   = 1.25
	tiringRate   = 0.75
	starvingRate = 3.2
	healingRate  = 2.4
	eatingRate   = 3.25
	sleepingRate = 1.75
	healingFloor = 20.0 // of hunger, below which health does not return
	hungry       = 60.0 // at or below it, a meal goes on under attack
	rested       = 99.0

	walkSpeed  = 8.0
	tiredSpeed = 5.75
	foodReach  = 0.75
	blowReach  = 1.0
	blowDamage = 25.0
	windUp     = 1500 * time.Millisecond

	foodSide = 0.5625
	mealTime = 10 * time.Second
	regrowth = 150 * time.Second

	enemySide     = 1.0
	enemyEvery    = 20 * time.Second
	enemySpeed    = 10.0
	enemyHealth   = 50.0
	enemyDamage   = 15.0
	enemyReach    = 0.8
	enemyCooldown = 2 * time.Second
)

// Status is an animal's condition. Each part runs from 0 to 100, and 100 is
// best: a Hunger of 0 is starving, and a Sleep of 0 is exhausted.
type Status struct {
	Health, Hunger, Sleep float64
}

func (s *Status) eat(seconds float64)  { s.Hunger = clamp(s.Hunger + eatingRate*seconds) }
func (s *Status) rest(seconds float64) { s.Sleep = clamp(s.Sleep + sleepingRate*seconds) }
func (s *Status) hurt(damage float64)  { s.Health = clamp(s.Health - damage) }

// age applies what time does to an animal, whatever it is doing.
func (s *Status) age(seconds float64) {
	switch {
	case s.Hunger == 0:
		s.hurt(starvingRate * seconds)
	case s.Hunger >= healingFloor && s.Sleep > 0:
		s.Health = clamp(s.Health + healingRate*seconds)
	}
	s.Hunger = clamp(s.Hunger - hungerRate*seconds)
	s.Sleep = clamp(s.Sleep - tiringRate*seconds)
}

func (s *Status) speed() float64 {
	if s.Sleep == 0 {
		return tiredSpeed
	}
	return walkSpeed
}

func clamp[F float32 | float64](x F) F { return min(max(x, 0), full) }
