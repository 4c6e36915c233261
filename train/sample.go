package train

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

const (
	// MaxSamples is about the most samples that training keeps in memory.
	// Past it, pieces of the traces are drawn at random.
	MaxSamples = 2_000_000

	pieceSamples = 64_000
	pieceTicks   = 100 // at least, so that a crowded world keeps some history
)

// A Piece is a stretch of time in one trace, with everyone who was there.
type Piece struct {
	Trace       *trace.Trace // shares the whole trace's samples
	Fingerprint uint64       // of the whole trace
	Window      trace.Window // in the whole trace
	// Priority comes from the seed, the fingerprint and the window. A sample
	// is the pieces of lowest priority, so samples can be drawn apart and merged.
	Priority uint64

	origin  float64 // the whole trace's first time
	tracks  []int   // the place of each of its tracks among the whole trace's
	samples int
	file    int
}

// Pieces cuts a window of a trace into pieces of some tens of thousands of samples.
func Pieces(tr *trace.Trace, w trace.Window, seed uint64) []Piece {
	origin, _ := tr.Span()
	whole := Piece{Trace: tr, Fingerprint: tr.Fingerprint(), origin: origin}
	for k := range tr.Tracks {
		whole.tracks = append(whole.tracks, k)
	}
	whole = whole.cut(w)
	if whole.samples == 0 {
		return nil
	}
	first, last := whole.Trace.Span()
	n := whole.samples / pieceSamples
	if tick := whole.Trace.Cadence().Tick; n > 1 && tick > 0 {
		n = min(n, int((last-first)/tick/pieceTicks))
	}
	pieces := whole.divide(max(n, 1))
	for i := range pieces {
		pieces[i].Priority = rand.NewPCG(whole.Fingerprint+seed, uint64(i)).Uint64()
	}
	return slices.DeleteFunc(pieces, Piece.empty)
}

func (p Piece) empty() bool { return p.samples == 0 }

// cut returns the part of p inside a window of the whole trace.
func (p Piece) cut(w trace.Window) Piece {
	from, to := p.origin+w.From, p.origin+w.To
	var kept []int
	for k, track := range p.Trace.Tracks {
		if trace.Search(track.Samples, from) < trace.Search(track.Samples, to) {
			kept = append(kept, p.tracks[k])
		}
	}
	p.Trace = p.Trace.Between(from, to)
	p.Window = w
	p.tracks = kept
	p.samples = p.Trace.Samples()
	return p
}

// joined returns some pieces of one trace, which are in order of time, with those that touch made one.
func joined(pieces []Piece) (traces []*trace.Trace) {
	for len(pieces) > 0 {
		n := 1
		for n < len(pieces) && pieces[n].Window.From == pieces[n-1].Window.To {
			n++
		}
		traces = append(traces, concatenate(pieces[:n]))
		pieces = pieces[n:]
	}
	return traces
}

func concatenate(pieces []Piece) *trace.Trace {
	if len(pieces) == 1 {
		return pieces[0].Trace
	}
	tracks := make(map[int]trace.Track)
	for _, p := range pieces {
		for k, part := range p.Trace.Tracks {
			track := tracks[p.tracks[k]]
			track.ID, track.Class = part.ID, part.Class
			track.Samples = append(track.Samples, part.Samples...)
			track.Vel = append(track.Vel, part.Vel...)
			track.Values = append(track.Values, part.Values...)
			tracks[p.tracks[k]] = track
		}
	}
	whole := *pieces[0].Trace
	whole.Tracks = nil
	for _, place := range slices.Sorted(maps.Keys(tracks)) {
		whole.Tracks = append(whole.Tracks, tracks[place])
	}
	return &whole
}

// divide halves p again and again, into n pieces of about equal samples.
func (p Piece) divide(n int) []Piece {
	if n == 1 || p.samples < 2 {
		return []Piece{p}
	}
	early, late := p.split(p.samples * (n / 2) / n)
	return append(early.divide(n/2), late.divide(n-n/2)...)
}

// split cuts p at the time that about n of its samples come before.
func (p Piece) split(n int) (early, late Piece) {
	low, high := p.Trace.Span()
	for range 40 {
		middle := (low + high) / 2
		before := 0
		for _, track := range p.Trace.Tracks {
			before += trace.Search(track.Samples, middle)
		}
		if before < n {
			low = middle
		} else {
			high = middle
		}
	}
	// Clear of any sample, so that the window cuts in the same place when it is read back.
	at := math.Round((high-p.origin)*1e3)/1e3 + 5e-4
	at = min(max(at, p.Window.From), p.Window.To)
	return p.cut(trace.Window{From: p.Window.From, To: at}), p.cut(trace.Window{From: at, To: p.Window.To})
}

// A Sample keeps the pieces of lowest priority that fit within a number of samples.
// It does not depend on the order in which they are added.
type Sample struct {
	Limit  int
	pieces []Piece // by priority; the last may reach past the limit
}

// Add offers pieces to the sample. It copies those that it keeps, so that the
// rest of their trace can be freed.
func (s *Sample) Add(pieces ...Piece) {
	for _, p := range pieces {
		p.samples = p.Trace.Samples()
		at, _ := slices.BinarySearchFunc(s.pieces, p, func(a, b Piece) int { return cmp.Compare(a.Priority, b.Priority) })
		s.pieces = slices.Insert(s.pieces, at, p)
		kept := Kept(s.pieces, s.Limit, func(p Piece) int { return p.samples })
		s.pieces = slices.Delete(s.pieces, kept, len(s.pieces))
		if at < kept {
			s.pieces[at].Trace = p.Trace.Clone(s.Limit)
			s.pieces[at].samples = s.pieces[at].Trace.Samples()
		}
	}
}

// Kept returns how many of some pieces, which are by rising priority, a sample
// keeps. It lets a sample be drawn from the pieces' sizes alone.
func Kept[P any](pieces []P, limit int, samples func(P) int) int {
	kept := 0
	for total := 0; kept < len(pieces) && total < limit; kept++ {
		total += samples(pieces[kept])
	}
	return kept
}

// Pieces returns the pieces kept, by rising priority.
func (s *Sample) Pieces() []Piece { return s.pieces }
