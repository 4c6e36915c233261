package trace

import (
	"cmp"
	"math"
	"slices"
)

// A Window is the half-open span of time [From, To), in seconds after a
// trace's first sample.
type Window struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// Whole is the window that holds all of any trace.
func Whole() Window { return Window{To: math.MaxFloat64} }

// Hour returns the 3,600 s that start n hours after the first sample.
func Hour(n int) Window { return Window{From: 3600 * float64(n), To: 3600 * float64(n+1)} }

// Overlaps reports whether w and v share a moment.
func (w Window) Overlaps(v Window) bool { return max(w.From, v.From) < min(w.To, v.To) }

// Cut returns the part of tr inside w, which may have no tracks.
// The result shares tr's samples.
func (tr *Trace) Cut(w Window) *Trace {
	first, _ := tr.Span()
	return tr.Between(first+w.From, first+w.To)
}

// Between is [Trace.Cut] for the times [from, to) on the trace's own clock.
func (tr *Trace) Between(from, to float64) *Trace {
	cut := *tr
	cut.Tracks = nil
	for _, track := range tr.Tracks {
		lo, hi := Search(track.Samples, from), Search(track.Samples, to)
		if lo >= hi {
			continue
		}
		track.Samples = track.Samples[lo:hi]
		if track.Vel != nil {
			track.Vel = track.Vel[lo:hi]
		}
		track.Values = track.Values[lo*len(tr.Columns) : hi*len(tr.Columns)]
		cut.Tracks = append(cut.Tracks, track)
	}
	return &cut
}

// Clone returns a copy of tr that shares no samples with it. It leaves out the
// tracks after the one that reaches limit samples.
func (tr *Trace) Clone(limit int) *Trace {
	clone := *tr
	clone.Tracks = nil
	for _, track := range tr.Tracks {
		if limit <= 0 {
			break
		}
		limit -= len(track.Samples)
		track.Samples = slices.Clone(track.Samples)
		track.Vel = slices.Clone(track.Vel)
		track.Values = slices.Clone(track.Values)
		clone.Tracks = append(clone.Tracks, track)
	}
	return &clone
}

// Search returns the index of the first sample at or after time t.
func Search(samples []Sample, t float64) int {
	i, _ := slices.BinarySearchFunc(samples, t, func(s Sample, t float64) int { return cmp.Compare(s.T, t) })
	return i
}

// Interpolate returns the sample at time t on the straight line from a to b.
// The facing turns the short way.
func Interpolate(a, b Sample, t float64) Sample {
	u := (t - a.T) / (b.T - a.T)
	return Sample{
		T:      t,
		Pos:    a.Pos.Add(b.Pos.Sub(a.Pos).Scale(u)),
		Facing: a.Facing + u*Wrap(b.Facing-a.Facing),
	}
}
