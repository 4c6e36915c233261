package trace

import (
	"cmp"
	"iter"
	"slices"
)

// A Ref names one sample of a trace.
type Ref struct{ Track, Index int32 }

// A Timeline orders the samples of a trace by time, for replay.
type Timeline struct {
	times []float64
	ends  []int // where each frame's refs end
	refs  []Ref
}

// Timeline groups the samples of tr into frames, one for each distinct time.
func (tr *Trace) Timeline() Timeline {
	frames := tr.frameSizes()
	slices.SortFunc(frames, func(a, b frameSize) int { return cmp.Compare(a.time, b.time) })
	line := Timeline{times: make([]float64, len(frames)), ends: make([]int, len(frames))}
	total := 0
	for f, frame := range frames {
		line.times[f] = frame.time
		line.ends[f] = total // advanced to the frame's end as it is filled
		total += frame.samples
	}

	line.refs = make([]Ref, total)
	for k, track := range tr.Tracks {
		f := 0
		for i, s := range track.Samples {
			if line.times[f] != s.T {
				f, _ = slices.BinarySearch(line.times, s.T)
			}
			line.refs[line.ends[f]] = Ref{int32(k), int32(i)}
			line.ends[f]++
			f++
		}
	}
	return line
}

type frameSize struct {
	time    float64
	samples int
}

// frameSizes counts the samples at each distinct time, in order of appearance.
func (tr *Trace) frameSizes() (frames []frameSize) {
	places := make(map[float64]int)
	for _, track := range tr.Tracks {
		f := 0 // tracks mostly share their times, so the next frame is tried before the map
		for _, s := range track.Samples {
			if f == len(frames) || frames[f].time != s.T {
				var known bool
				f, known = places[s.T]
				if !known {
					f = len(frames)
					places[s.T] = len(frames)
					frames = append(frames, frameSize{time: s.T})
				}
			}
			frames[f].samples++
			f++
		}
	}
	return frames
}

// Len returns the number of frames.
func (l Timeline) Len() int { return len(l.times) }

// Frame returns the time of frame f and its samples, in track order.
func (l Timeline) Frame(f int) (float64, []Ref) {
	start := 0
	if f > 0 {
		start = l.ends[f-1]
	}
	return l.times[f], l.refs[start:l.ends[f]]
}

// All yields every frame in order.
func (l Timeline) All() iter.Seq2[float64, []Ref] {
	return func(yield func(float64, []Ref) bool) {
		for f := range l.times {
			if !yield(l.Frame(f)) {
				return
			}
		}
	}
}
