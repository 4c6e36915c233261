package animals

import (
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

// An Action is one of the five things that an animal can do.
type Action int

// The actions, in the order that breaks the ties of [MPC].
const (
	Search   Action = iota // walk to the remembered food, or else straight on in a random direction
	Eat                    // eat the remembered food
	Sleep                  // sleep on the spot
	Approach               // walk to the remembered enemy
	Attack                 // wind up, and strike the remembered enemy once
)

// A Controller chooses the actions of one animal, for one life.
type Controller interface {
	// Next chooses an action when s.Action has ended.
	Next(s Senses) Action
	// Stop is asked every frame whether to end s.Action early. Sleep ends in
	// no other way, unless an enemy strikes.
	Stop(s Senses) bool
}

// Senses is all that an animal knows: its own body and place, and the one food
// item and one enemy that it remembers.
type Senses struct {
	Status
	Age    time.Duration
	Frame  time.Duration
	Action Action

	Pos, Facing trace.Vec

	Food     Memory
	FoodLeft time.Duration // of eating

	Enemy       Memory
	EnemyHealth float64 // zero in the frame that kills it
}

// A Memory is something that the animal has noticed, if Known.
type Memory struct {
	Known    bool
	Distance float64
}

func (m Memory) within(reach float64) bool { return m.Known && m.Distance <= reach }
