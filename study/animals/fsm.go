package animals

// FSM is the published state machine.
type FSM struct{}

// Next follows the transition from the action that ended.
func (FSM) Next(s Senses) Action {
	fighting := (s.Action == Approach || s.Action == Attack) && s.EnemyHealth > 0
	switch {
	case s.Action == Search && s.Food.Known:
		return Eat
	case s.Action == Search, s.Action == Sleep:
		return Search
	case fighting && s.Enemy.within(blowReach):
		return Attack
	case fighting:
		return Approach
	case s.Sleep < s.Hunger:
		return Sleep
	}
	return Search
}

// Stop wakes the animal when it is hungry or rested.
func (FSM) Stop(s Senses) bool {
	return s.Action == Sleep && (s.Hunger <= hungry || s.Sleep >= rested)
}
