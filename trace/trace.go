// Package trace holds recorded play: where each avatar was, and when.
//
// A [Trace] is one world: ids and times do not carry between
// traces. A [Source] loads a trace on demand, so that a run over many files
// holds only a few of them at a time.
//
// Times are seconds. Distances are in the trace's own unit, with z up.
// Angles are radians from +x towards +y.
package trace

import "math"

// A Sample is one avatar at one moment.
type Sample struct {
	T      float64 // seconds on the trace's own clock, whatever its origin
	Pos    Vec
	Facing float64 // NaN when not recorded
}

// A Track is one life of one avatar. An avatar that dies and returns has
// several tracks with the same ID, which do not overlap in time.
type Track struct {
	ID      string
	Samples []Sample // at least one, in strictly increasing time
	Vel     []Vec    // the engine's velocity at each sample, or nil

	Class  string    // such as "player" or "ball"; "" if the trace has no classes
	Values []float64 // for each sample in turn, a value for each of [Trace.Columns]; nil if there are none
}

// A Trace is the tracks of one world, ordered by first sample and then by ID.
type Trace struct {
	Name   string
	Tracks []Track
	// Columns names the further columns that were asked for, in that order.
	Columns []string

	HasZ      bool // false when every z is a stand-in zero
	HasFacing bool
	StaleVel  bool // the file's velocities were left out, since dead reckoning does better without them
	Synthetic bool // generated, not recorded
	Yards     bool // known to be World of Warcraft, whose unit is the yard

	// PerSecond is how many of the file's own time units make a second:
	// 1000 for milliseconds, 64 for ticks at 64 Hz. Zero means 1.
	PerSecond float64
}

// An NPC is a character that stands still and draws players to it.
type NPC struct {
	Name     string  `json:"name"`
	Function string  `json:"function"`
	X        float64 `json:"x"` // world coordinates
	Y        float64 `json:"y"`
}

// Samples returns the number of samples in all tracks.
func (tr *Trace) Samples() int {
	n := 0
	for _, track := range tr.Tracks {
		n += len(track.Samples)
	}
	return n
}

// Avatars returns the number of distinct IDs.
func (tr *Trace) Avatars() int {
	ids := make(map[string]bool, len(tr.Tracks))
	for _, track := range tr.Tracks {
		ids[track.ID] = true
	}
	return len(ids)
}

// Span returns the times of the first and last samples, or zeros if there are none.
func (tr *Trace) Span() (first, last float64) {
	if len(tr.Tracks) == 0 {
		return 0, 0
	}
	first, last = math.Inf(1), math.Inf(-1)
	for _, track := range tr.Tracks {
		first = min(first, track.Samples[0].T)
		last = max(last, track.Samples[len(track.Samples)-1].T)
	}
	return first, last
}

// Fingerprint identifies a trace by its times and planar positions, whatever
// its name, layout or ids. It is not a cryptographic hash.
func (tr *Trace) Fingerprint() uint64 {
	const golden = 0x9e3779b97f4a7c15
	var sum uint64
	for _, track := range tr.Tracks {
		var h uint64
		for _, s := range track.Samples {
			for _, v := range [...]float64{s.T, s.Pos.X, s.Pos.Y} {
				h = (h + 1 + math.Float64bits(v+0)) * golden // +0 turns -0 into 0
				h ^= h >> 29
			}
		}
		sum += h
	}
	return sum
}
