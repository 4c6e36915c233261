package animals

// The forecast's settings, in seconds and world units. Tuned on seeds that no study reports.
const (
	horizon      = 20.0
	forecastStep = 1.0
	napLength    = 5.0
	usualSearch  = 40.0 // the walk to food that is not yet known

	// Weights of the deficits, against 1 for hunger.
	tirednessCost = 0.3
	injuryCost    = 2.0

	// fightDrain spreads a fight's usual three hits over the time between enemies.
	fightDrain = 3 * enemyDamage / 20
)

// A forecast is a simulated animal part of the way through a plan. A plan is
// any sequence of naps and foraging trips that fills the horizon.
type forecast struct {
	Status
	elapsed, cost float64
	walk, meal    float64 // of the next foraging trip: a distance, and seconds of eating
}

func newForecast(s Senses) forecast {
	if !s.Food.Known {
		return forecast{Status: s.Status, walk: usualSearch, meal: mealTime.Seconds()}
	}
	return forecast{Status: s.Status, walk: max(0, s.Food.Distance-foodReach), meal: s.FoodLeft.Seconds()}
}

// least returns the cost of the best way to finish the plan.
func (f forecast) least() float64 {
	if f.elapsed >= horizon {
		return f.cost
	}
	return min(f.nap().least(), f.forage().least())
}

func (f forecast) nap() forecast { return f.spend(Sleep, napLength) }

func (f forecast) forage() forecast {
	f = f.spend(Search, f.walk/f.speed()).spend(Eat, f.meal)
	f.walk = usualSearch
	f.meal = mealTime.Seconds()
	return f
}

func (f forecast) spend(action Action, seconds float64) forecast {
	for end := min(f.elapsed+seconds, horizon); f.elapsed < end; {
		next := min(f.elapsed+forecastStep, end)
		dt := next - f.elapsed
		switch action {
		case Sleep:
			f.rest(dt)
		case Eat:
			f.eat(dt)
		default:
		}
		f.hurt(fightDrain * dt)
		f.age(dt)
		f.elapsed = next
		f.cost += dt * (deficit(f.Hunger) + tirednessCost*deficit(f.Sleep) + injuryCost*deficit(f.Health))
	}
	return f
}
