package inventory

import (
	"cmp"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

// Counts say what is in some traces.
type Counts struct {
	Avatars   int     `json:"avatars"`
	Samples   int     `json:"samples"` // distinct (avatar, time) pairs
	Tracks    int     `json:"tracks"`
	Seconds   float64 `json:"seconds"` // from first sample to last, summed over traces
	Gaps      int     `json:"gaps"`
	Teleports int     `json:"teleports"`
	Irregular int     `json:"irregular_files"` // whose steps are not whole ticks
	// LongestStop is there to check the join with NPCs by eye, and is nil without them.
	LongestStop *Stop `json:"longest_stop,omitempty"`

	area Area
}

// A Stop is a time in which an avatar stood still.
type Stop struct {
	File    string      `json:"file"`
	ID      string      `json:"id"`
	Time    float64     `json:"time"`
	Seconds float64     `json:"seconds"`
	X       float64     `json:"x"` // world coordinates
	Y       float64     `json:"y"`
	Beside  []Neighbour `json:"beside"` // the nearest first
}

// A Neighbour is an NPC near a stop.
type Neighbour struct {
	Name     string  `json:"name"`
	Function string  `json:"function"`
	Distance float64 `json:"distance"`
}

// Count says what is in one trace.
func Count(tr *trace.Trace, teleportSpeed float64, npcs []trace.NPC) Counts {
	first, last := tr.Span()
	cadence := tr.Cadence()
	c := Counts{Avatars: tr.Avatars(), Samples: tr.Samples(), Tracks: len(tr.Tracks), Seconds: last - first}
	if cadence.Tick > 0 && !cadence.Regular {
		c.Irregular = 1
	}
	for _, track := range tr.Tracks {
		for i := 1; i < len(track.Samples); i++ {
			if track.Samples[i].T-track.Samples[i-1].T > cadence.Gap {
				c.Gaps++
			} else if track.Teleports(i, teleportSpeed, cadence.Tick) {
				c.Teleports++
			}
		}
	}
	if len(npcs) > 0 {
		c.area = AreaOf(tr)
		c.LongestStop = longestStop(tr, cadence.Gap)
		if c.LongestStop != nil {
			c.LongestStop.findNeighbours(npcs)
		}
	}
	return c
}

// Add takes in the counts of other traces.
func (c *Counts) Add(other Counts) {
	c.Avatars += other.Avatars
	c.Samples += other.Samples
	c.Tracks += other.Tracks
	c.Seconds += other.Seconds
	c.Gaps += other.Gaps
	c.Teleports += other.Teleports
	c.Irregular += other.Irregular
	if c.LongestStop == nil || other.LongestStop != nil && other.LongestStop.Seconds > c.LongestStop.Seconds {
		c.LongestStop = other.LongestStop
	}
	c.area.Add(other.area)
}

// longestStop counts only the time that was recorded, so a gap neither ends a stop nor adds to it.
func longestStop(tr *trace.Trace, gap float64) *Stop {
	var longest Stop
	for _, track := range tr.Tracks {
		start := track.Samples[0]
		seconds := 0.0
		for i, s := range track.Samples[1:] {
			if s.Pos.Flat() != start.Pos.Flat() {
				start = s
				seconds = 0
			} else if step := s.T - track.Samples[i].T; step <= gap {
				seconds += step
			}
			if seconds > longest.Seconds {
				longest = Stop{File: tr.Name, ID: track.ID, Time: start.T, Seconds: seconds, X: start.Pos.X, Y: start.Pos.Y}
			}
		}
	}
	if longest.Seconds == 0 {
		return nil
	}
	return &longest
}

func (s *Stop) findNeighbours(npcs []trace.NPC) {
	const enough = 3
	all := make([]Neighbour, len(npcs))
	for i, npc := range npcs {
		all[i] = Neighbour{npc.Name, npc.Function, math.Hypot(npc.X-s.X, npc.Y-s.Y)}
	}
	slices.SortStableFunc(all, func(a, b Neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
	s.Beside = slices.Clone(all[:min(len(all), enough)])
}
