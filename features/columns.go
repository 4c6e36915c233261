package features

import (
	"fmt"
	"slices"
)

// Slots is how many of the nearest avatars, and of the nearest NPCs, a row holds.
const Slots = 7

// A Kind says how to read a column's values.
type Kind uint8

// The kinds of column. A missing value is NaN in all of them.
const (
	Numeric Kind = iota
	Nominal      // an index into the column's levels
	Angle        // radians in [-π, π]
	WorldX       // a coordinate; the next column is its WorldY
	WorldY
)

// A Column describes one value of a field-of-view row.
type Column struct {
	Name   string
	Kind   Kind
	Levels []string // for a Nominal column
	Input  bool     // learners get it; see [Inputs]
}

// Inputs names a choice of the columns that learners get.
type Inputs string

// The choices of inputs. The empty name is Relative.
const (
	// Relative is recent motion and what is in view, with no compass angle or
	// coordinate, so it carries over to other maps.
	Relative Inputs = "relative"
	// Paper is the published columns: the facing, the previous heading and what
	// is in view. Those angles and the turn are all measured from +x.
	Paper Inputs = "paper"
	// All is Relative with the avatar's position, facing and previous heading.
	All Inputs = "all"
)

// Validate reports whether the name is known.
func (in Inputs) Validate() error {
	if !slices.Contains([]Inputs{"", Relative, Paper, All}, in) {
		return fmt.Errorf("no features are called %q; they are %s, %s and %s", in, Relative, Paper, All)
	}
	return nil
}

// Where the columns stand in a row.
const (
	colX = iota
	colY
	colFacing
	colHeading
	colFacingOffset
	colSpeed
	colLastSpeed
	colLastTurn
	colLastBend
	colSpeedBefore
	colTurnBefore
	colFacingTurn
	colLastFacingTurn
	colSteer
	colSteadyFor
	colAvatars

	avatarWidth = 4
	npcWidth    = 5
	colNPCs     = colAvatars + Slots*avatarWidth

	// ViewWidth is the number of values in a field-of-view row.
	ViewWidth = colNPCs + Slots*npcWidth
)

func viewColumns(inputs Inputs, functions []string) []Column {
	columns := []Column{
		colX:              {Name: "x", Kind: WorldX},
		colY:              {Name: "y", Kind: WorldY},
		colFacing:         {Name: "facing", Kind: Angle},
		colHeading:        {Name: "previous_heading", Kind: Angle},
		colFacingOffset:   {Name: "facing_offset", Kind: Angle, Input: true},
		colSpeed:          {Name: "speed", Input: true},
		colLastSpeed:      {Name: "tick_speed", Input: true},
		colLastTurn:       {Name: "tick_turn", Kind: Angle, Input: true},
		colLastBend:       {Name: "tick_bend", Input: true},
		colSpeedBefore:    {Name: "speed_before", Input: true},
		colTurnBefore:     {Name: "turn_before", Kind: Angle, Input: true},
		colFacingTurn:     {Name: "facing_turn", Kind: Angle, Input: true},
		colLastFacingTurn: {Name: "tick_facing_turn", Kind: Angle, Input: true},
		colSteer:          {Name: "steer", Kind: Angle, Input: true},
		colSteadyFor:      {Name: "steady_for", Input: true},
	}
	for c := range columns {
		switch inputs {
		case Paper:
			columns[c].Input = c == colFacing || c == colHeading
		case All:
			columns[c].Input = true
		default:
		}
	}
	for _, what := range []string{"avatar", "npc"} {
		for slot := 1; slot <= Slots; slot++ {
			name := fmt.Sprintf("%s%d_", what, slot)
			columns = append(columns,
				Column{Name: name + "x", Kind: WorldX},
				Column{Name: name + "y", Kind: WorldY},
				Column{Name: name + "distance", Input: true},
				Column{Name: name + "angle", Kind: Angle, Input: true},
			)
			if what == "npc" {
				columns = append(columns, Column{Name: name + "function", Kind: Nominal, Levels: functions, Input: true})
			}
		}
	}
	return columns
}
