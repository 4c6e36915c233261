package train

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	chooseShare = 0.12
	manyFiles   = 8 // from here on, whole files are held out
)

// parts is the sample, split three ways.
type parts struct {
	fit, choose, held []*trace.Trace
	files             []predictor.TrainingFile
	byFile            bool
	read              int // samples in the window of every file, kept or not
}

// A file is the kept pieces of one trace, in order of time.
type file struct {
	predictor.TrainingFile
	pieces []Piece
}

func (f *file) samples() int {
	n := 0
	for _, p := range f.pieces {
		n += p.samples
	}
	return n
}

// load reads the sources once, and splits a sample of them.
func load(ctx context.Context, sources []trace.Source, opts *Options) (*parts, error) {
	window := cmp.Or(opts.Window, trace.Whole())
	type loaded struct {
		name   string
		length float64
		pieces []Piece
	}
	var (
		files  []file
		seen   = make(map[uint64]bool)
		sample = Sample{Limit: MaxSamples}
		p      = &parts{}
		last   loaded
		done   int
	)
	err := parallel.Map(ctx, sources, func(ctx context.Context, source trace.Source) (loaded, error) {
		tr, err := source.Load(ctx)
		if err != nil {
			return loaded{}, err
		}
		first, end := tr.Span()
		return loaded{source.Name, end - first, Pieces(tr, window, opts.Seed)}, nil
	}, func(l loaded) error {
		done++
		opts.report("reading", float64(done)/float64(len(sources)))
		last = loaded{name: l.name, length: l.length}
		// A copy of a file must not be fitted on and held out at once.
		if len(l.pieces) == 0 || seen[l.pieces[0].Fingerprint] {
			return nil
		}
		seen[l.pieces[0].Fingerprint] = true
		for i := range l.pieces {
			l.pieces[i].file = len(files)
			p.read += l.pieces[i].samples
		}
		files = append(files, file{TrainingFile: predictor.TrainingFile{Name: l.name, Fingerprint: l.pieces[0].Fingerprint}})
		sample.Add(l.pieces...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, EmptyWindow(last.name, len(sources), last.length, window)
	}

	for _, piece := range sample.Pieces() {
		files[piece.file].pieces = append(files[piece.file].pieces, piece)
	}
	files = slices.DeleteFunc(files, func(f file) bool { return len(f.pieces) == 0 })
	for _, f := range files {
		slices.SortFunc(f.pieces, func(a, b Piece) int { return cmp.Compare(a.Window.From, b.Window.From) })
	}
	p.split(files, window, opts)
	return p, nil
}

// EmptyWindow returns the error for a window that holds no sample of some files.
// The name and the length in seconds are those of one of them.
func EmptyWindow(name string, files int, length float64, w trace.Window) error {
	what := fmt.Sprintf("from %g s to %g s", w.From, w.To)
	if hour := int(w.From / 3600); w == trace.Hour(hour) {
		what = fmt.Sprintf("in hour %d", hour)
	}
	if files > 1 {
		return fmt.Errorf("none of the %d traces has a sample %s", files, what)
	}
	return fmt.Errorf("%s: no sample %s: the trace covers hours 0 to %d", name, what, int(length/3600))
}

func (p *parts) split(files []file, window trace.Window, opts *Options) {
	p.byFile = len(files) >= manyFiles && balanced(files)
	if p.byFile {
		p.splitFiles(files, window, opts)
	} else {
		for i := range files {
			p.splitTime(&files[i], window, opts.Holdout)
		}
	}
	for _, f := range files {
		p.files = append(p.files, f.TrainingFile)
	}
}

// balanced reports whether no file is so large that its fate would decide the split.
func balanced(files []file) bool {
	total, largest := 0, 0
	for _, f := range files {
		total += f.samples()
		largest = max(largest, f.samples())
	}
	return largest <= total/3
}

func (p *parts) splitFiles(files []file, window trace.Window, opts *Options) {
	order := make([]*file, len(files))
	for i := range files {
		order[i] = &files[i]
	}
	draw := func(f *file) uint64 { return rand.NewPCG(f.Fingerprint, opts.Seed).Uint64() }
	slices.SortFunc(order, func(a, b *file) int { return cmp.Compare(draw(a), draw(b)) })

	held := int(math.Ceil(opts.Holdout * float64(len(files))))
	chosen := int(math.Ceil(chooseShare * float64(len(files))))
	for rank, f := range order {
		switch {
		case rank < held:
			f.HeldOut = []trace.Window{window}
		case rank < held+chosen:
			f.Used = []trace.Window{window}
			p.choose = append(p.choose, tracesOf(f.pieces)...)
		default:
			f.Used = []trace.Window{window}
			p.fit = append(p.fit, tracesOf(f.pieces)...)
		}
	}
	for _, f := range files { // in the order in which sim reads them, so that its figures are the same
		if len(f.HeldOut) > 0 {
			p.held = append(p.held, joined(f.pieces)...)
		}
	}
}

// splitTime fits on the start of a file, chooses on what follows, and holds out its end.
func (p *parts) splitTime(f *file, window trace.Window, holdout float64) {
	total := float64(f.samples())
	fit, rest := take(f.pieces, int((1-holdout-chooseShare)*total))
	p.fit = append(p.fit, tracesOf(fit)...)
	f.Used = []trace.Window{window}
	if holdout == 0 {
		p.choose = append(p.choose, tracesOf(rest)...)
		return
	}
	choose, held := take(rest, int(chooseShare*total))
	p.choose = append(p.choose, tracesOf(choose)...)
	if len(held) > 0 {
		at := held[0].Window.From
		f.Used[0].To = at
		f.HeldOut = []trace.Window{{From: at, To: window.To}}
		p.held = append(p.held, joined(held)...)
	}
}

// take cuts some pieces after about n samples. Neither side has an empty piece.
func take(pieces []Piece, n int) (taken, rest []Piece) {
	for _, piece := range pieces {
		switch {
		case n <= 0:
			rest = append(rest, piece)
		case piece.samples <= n:
			taken = append(taken, piece)
		default:
			early, late := piece.split(n)
			taken = append(taken, early)
			rest = append(rest, late)
		}
		n -= piece.samples
	}
	return slices.DeleteFunc(taken, Piece.empty), slices.DeleteFunc(rest, Piece.empty)
}

func tracesOf(pieces []Piece) []*trace.Trace {
	traces := make([]*trace.Trace, len(pieces))
	for i, piece := range pieces {
		traces[i] = piece.Trace
	}
	return traces
}

func samplesIn(traces []*trace.Trace) int {
	n := 0
	for _, tr := range traces {
		n += tr.Samples()
	}
	return n
}

func sourcesOf(traces []*trace.Trace) []trace.Source {
	sources := make([]trace.Source, len(traces))
	for i, tr := range traces {
		sources[i] = trace.Loaded(tr)
	}
	return sources
}
