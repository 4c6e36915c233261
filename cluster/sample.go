package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const sampledTraces kind = "sample"

// SampleOptions set up [Sample].
type SampleOptions struct {
	Out   string // a folder
	Limit int    // of samples, up to [train.MaxSamples]; the last piece may reach past it
	Seed  uint64
}

// A Draw is a sample of some traces. It is also the folder's manifest.
type Draw struct {
	Outcome
	Seed      uint64    `json:"seed"`
	Samples   int       `json:"samples"` // to draw from; copies of a file count once
	Kept      int       `json:"kept"`
	Synthetic bool      `json:"synthetic"`
	Excerpts  []Excerpt `json:"excerpts"`
}

// An Excerpt is all that a sample keeps of one trace. It is one file, so that
// training, which splits by file, cannot both fit on a match and hold it out.
type Excerpt struct {
	File        string         `json:"file"`
	Source      string         `json:"source"`
	Fingerprint uint64         `json:"fingerprint,string"` // of the source
	Windows     []trace.Window `json:"windows"`
}

// Sample writes the pieces that "mlreckon train" would keep with the same seed.
// One job lists every trace's pieces, and a second rereads the few traces that
// were drawn, so no samples are shuffled.
func Sample(ctx context.Context, opts Options, s SampleOptions) (*Draw, error) {
	if s.Limit < 1 || s.Limit > train.MaxSamples {
		return nil, fmt.Errorf("--samples is %d: want from 1 to %d, the most that training keeps", s.Limit, train.MaxSamples)
	}
	files, err := opts.files(ctx)
	if err != nil {
		return nil, err
	}
	out, err := openOutput(ctx, s.Out, sampledTraces, files)
	if err != nil {
		return nil, err
	}
	defer out.close(ctx)

	draw := &Draw{Seed: s.Seed}
	drawn, err := draw.choose(ctx, opts, newStage(out.folder), files, s.Limit)
	if err != nil {
		return nil, err
	}
	var names []string
	opts.SkipBad = false // these were good a moment ago
	_, err = run(ctx, opts, out.stage, drawn, excerptTask{draw.Excerpts}, func(p partition) {
		if p.Name != "" {
			draw.Excerpts[len(names)].File = p.Name
			names = append(names, p.Name)
			draw.Kept += p.Samples
			draw.Synthetic = draw.Synthetic || p.Synthetic
		}
	})
	if err == nil && len(names) < len(draw.Excerpts) {
		err = errors.New("a trace lost a world while the sample was being drawn")
	}
	if err != nil {
		return nil, err
	}
	return draw, publish(ctx, out, names, draw)
}

// choose plans the excerpts, and returns the files that they come from.
func (d *Draw) choose(ctx context.Context, opts Options, stage folder, files []file, limit int) (drawn []file, err error) {
	defer discard(ctx, stage)
	var kept []piece
	seen := map[uint64]bool{}
	d.Outcome, err = run(ctx, opts, stage, files, piecesTask{opts.window(), d.Seed}, func(pieces []piece) {
		if len(pieces) == 0 || seen[pieces[0].Fingerprint] {
			return
		}
		seen[pieces[0].Fingerprint] = true
		for _, p := range pieces {
			d.Samples += p.Samples
		}
		kept = append(kept, pieces...)
		slices.SortFunc(kept, func(a, b piece) int { return cmp.Compare(a.Priority, b.Priority) })
		kept = kept[:train.Kept(kept, limit, func(p piece) int { return p.Samples })]
	})
	if err != nil {
		return nil, err
	}
	if len(kept) == 0 {
		return nil, opts.errNoSamples()
	}

	slices.SortFunc(kept, func(a, b piece) int {
		return cmp.Or(a.At.File-b.At.File, a.At.World-b.At.World, cmp.Compare(a.Window.From, b.Window.From))
	})
	for i, p := range kept {
		if i == 0 || p.At.File != kept[i-1].At.File {
			drawn = append(drawn, files[p.At.File])
		}
		if i == 0 || p.At != kept[i-1].At {
			d.Excerpts = append(d.Excerpts, Excerpt{Source: p.Source, Fingerprint: p.Fingerprint})
		}
		d.Excerpts[len(d.Excerpts)-1].add(p.Window)
	}
	return drawn, nil
}

// add joins a window to the last if they touch, so that no track is cut needlessly.
func (e *Excerpt) add(w trace.Window) {
	if last := len(e.Windows) - 1; last >= 0 && e.Windows[last].To == w.From {
		e.Windows[last].To = w.To
	} else {
		e.Windows = append(e.Windows, w)
	}
}

// A piece is a [train.Piece] without its samples.
type piece struct {
	At                    place
	Source                string
	Fingerprint, Priority uint64
	Window                trace.Window
	Samples               int
}

type piecesTask struct {
	Window trace.Window
	Seed   uint64
}

func (t piecesTask) do(_ context.Context, _ folder, at place, tr *trace.Trace) ([]piece, error) {
	var pieces []piece
	for _, p := range train.Pieces(tr, t.Window, t.Seed) {
		pieces = append(pieces, piece{at, tr.Name, p.Fingerprint, p.Priority, p.Window, p.Trace.Samples()})
	}
	return pieces, nil
}

type excerptTask struct{ Excerpts []Excerpt }

func (t excerptTask) do(ctx context.Context, stage folder, at place, tr *trace.Trace) (partition, error) {
	i := slices.IndexFunc(t.Excerpts, func(e Excerpt) bool { return e.Source == tr.Name })
	if i < 0 { // another world of its file was drawn
		return partition{}, nil
	}
	e := t.Excerpts[i]
	if tr.Fingerprint() != e.Fingerprint {
		return partition{}, fmt.Errorf("%s changed while the sample was being drawn", tr.Name)
	}
	excerpt := *tr
	excerpt.Tracks = nil
	for _, w := range e.Windows {
		excerpt.Tracks = append(excerpt.Tracks, tr.Cut(w).Tracks...)
	}

	// A trace file has no place for these marks but its name.
	marks := ""
	if excerpt.Samples() < tr.Samples() {
		marks += "-" + app.ExcerptMark(e.Fingerprint)
	}
	if tr.Synthetic {
		marks += "-synthetic"
	}
	p := partition{Name: sampledTraces.partition(at, marks+".csv.gz"), Samples: excerpt.Samples(), Synthetic: tr.Synthetic}
	return p, stage.write(ctx, p.Name, func(w io.Writer) error {
		zipped := gzip.NewWriter(w)
		return cmp.Or(ingest.Write(zipped, &excerpt), zipped.Close())
	})
}
