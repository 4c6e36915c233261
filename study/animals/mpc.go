package animals

// MPC is the published model-predictive controller. It holds each action for
// five frames, with positions frozen, and takes the cheapest.
//
// Search gains nothing in that model, and Sleep always gains a little. The
// animal wakes when that gain is lost in float32 rounding, since a tie goes to
// Search. So the width of the floats, the order of the sums and the frame time
// all decide how long it lives, and are kept as published.
type MPC struct{}

// Next returns the cheapest action, and the earliest of those that tie.
func (MPC) Next(s Senses) Action { return cheapest[float32](s) }

// Stop wakes the animal as soon as Sleep is not the cheapest action.
func (c MPC) Stop(s Senses) bool { return s.Action == Sleep && c.Next(s) != Sleep }

const (
	mpcSteps     = 5
	mpcDiscount  = 0.75
	hungerWeight = 12
	sleepWeight  = 0.0001
	healthWeight = 18
	enemyWeight  = 14
	mpcPenalty   = 99999
)

// cheapest takes the width of float as a parameter so that tests can show what depends on it.
func cheapest[F float32 | float64](s Senses) Action {
	best := Search
	least := holdCost[F](s, Search)
	for action := Eat; action <= Attack; action++ {
		if cost := holdCost[F](s, action); cost < least {
			best = action
			least = cost
		}
	}
	return best
}

// holdCost returns the discounted cost of holding one action for the whole horizon.
func holdCost[F float32 | float64](s Senses, action Action) F {
	health, hunger, sleep := F(s.Health), F(s.Hunger), F(s.Sleep)
	dt := F(s.Frame.Seconds())
	var total, threat F
	if s.Enemy.Known {
		threat = enemyWeight
	}
	discount := F(1)
	for range mpcSteps {
		hunger = clamp(hunger - product(hungerRate, dt))
		sleep = clamp(sleep - product(tiringRate, dt))
		if hunger == 0 {
			health = clamp(health - product(starvingRate, dt))
		}
		if hunger >= healingFloor && sleep > 0 {
			health = clamp(health + product(healingRate, dt))
		}
		if action == Sleep {
			sleep = clamp(sleep + product(sleepingRate, dt))
		}
		if s.Enemy.within(blowReach) && action != Attack {
			health = clamp(health - enemyDamage/mpcSteps)
			if action == Approach {
				health = clamp(health - enemyDamage/mpcSteps)
			}
		}
		if action == Eat && s.Food.within(foodReach) {
			hunger = clamp(hunger + product(eatingRate, dt))
		}
		tiredness := deficit(sleep)
		if sleep >= rested {
			tiredness = mpcPenalty
		}
		cost := product(hungerWeight, deficit(hunger)) + product(sleepWeight, tiredness) + product(healthWeight, deficit(health)) + threat
		total += product(discount, cost)
		discount *= mpcDiscount
		if health == 0 {
			return total + mpcPenalty
		}
	}
	return total
}

// deficit is the square of the share of a status that is missing.
func deficit[F float32 | float64](status F) F {
	missing := (full - status) / full
	return product(missing, missing)
}

// product rounds a*b at once. Otherwise the compiler may fuse it with the next
// sum, as it does on arm64, and break different ties.
func product[F float32 | float64](a, b F) F {
	return F(a * b) //nolint:unconvert // the conversion is what forces the rounding
}
