package inventory

import (
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

// An Area is the smallest level rectangle round some positions. The zero value holds none.
type Area struct {
	Low, High trace.Vec
	Known     bool
}

// AreaOf returns the area that the avatars of tr cover.
func AreaOf(tr *trace.Trace) (a Area) {
	for _, track := range tr.Tracks {
		for _, s := range track.Samples {
			a.Add(Area{s.Pos, s.Pos, true})
		}
	}
	return a
}

// Add widens a to hold other.
func (a *Area) Add(other Area) {
	if !a.Known {
		*a = other
	} else if other.Known {
		a.Low.X, a.Low.Y = min(a.Low.X, other.Low.X), min(a.Low.Y, other.Low.Y)
		a.High.X, a.High.Y = max(a.High.X, other.High.X), max(a.High.Y, other.High.Y)
	}
}

// near reports whether any of the NPCs is in a, or within margin of it.
func (a *Area) near(npcs []trace.NPC, margin float64) bool {
	return slices.ContainsFunc(npcs, func(npc trace.NPC) bool {
		return max(a.Low.X-npc.X, npc.X-a.High.X, a.Low.Y-npc.Y, npc.Y-a.High.Y) <= margin
	})
}
