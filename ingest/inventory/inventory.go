// Package inventory reads a set of traces, says what is in them, and writes their feature table.
package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/ingest/export"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/trace"
)

// Options say what to read and write. The zero value describes the demo city.
type Options struct {
	Paths  []string // files and folders; none means the synthetic demo city
	Layout ingest.Options
	Window trace.Window // of each trace; zero means the whole
	Out    string       // the feature table to write, if any
	TableOptions

	// Progress, if set, is told what share of the files is done.
	Progress func(share float64)
}

// A Result is what the traces hold.
type Result struct {
	Counts
	features.Game
	Files   int            `json:"files"` // the parts of a table count as one
	Worlds  int            `json:"worlds"`
	Layouts []Layout       `json:"layouts,omitempty"`
	LeftOut ingest.LeftOut `json:"left_out"` // of the whole files, whatever the window
	NPCs    int            `json:"npcs"`
	Table   *Table         `json:"table,omitempty"`
}

// A Layout is one way that files were read.
type Layout struct {
	ingest.Layout
	Files int    `json:"files"`
	First string `json:"first_file"`
}

// A Table is the feature table that was written.
type Table struct {
	File string  `json:"file"`
	Rows int     `json:"rows"`
	Step float64 `json:"step"` // seconds
}

// A run is the state of one call of [Run].
type run struct {
	Options
	Result
	settings  export.Settings
	sources   []trace.Source
	worlds    []ingest.World   // by source; nil for the demo city
	summaries []ingest.Summary // by source, once it is loaded
}

// Run reads the traces a few at a time. The table is written whole or not at all.
func Run(ctx context.Context, opts Options) (*Result, error) {
	r := &run{Options: opts}
	if err := r.check(); err != nil {
		return nil, err
	}
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	game, settings, err := r.Survey(ctx, r.sources)
	if err != nil && !errors.Is(err, features.ErrNoMovement) {
		return nil, err
	}
	if len(r.Paths) == 0 && r.NPCFile == "" {
		settings.NPCs = data.CityNPCs()
	}
	r.settings = settings
	r.Result = Result{Game: game, Worlds: len(r.sources), NPCs: len(settings.NPCs)}
	if r.Out == "" || err != nil {
		if err := r.read(ctx, nil); err != nil {
			return nil, err
		}
		if r.Out != "" {
			return nil, fmt.Errorf("%s: no avatar moves, so a feature table would have no rows", trace.Describe(r.sources))
		}
		return &r.Result, nil
	}

	err = export.WriteFile(r.Out, settings, func(table *export.Writer) error {
		if err := r.read(ctx, table); err != nil {
			return err
		}
		r.Table = (&Table{r.Out, table.Rows(), settings.Step})
		if table.Rows() == 0 {
			return fmt.Errorf("%s: %w", trace.Describe(r.sources), NoRows(settings))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &r.Result, nil
}

func (r *run) open(ctx context.Context) error {
	if err := r.Layout.Validate(); err != nil {
		return err
	}
	if len(r.Paths) == 0 {
		r.sources = []trace.Source{data.CitySource(data.CitySeed)}
	} else if err := r.openFiles(ctx); err != nil {
		return err
	}
	if r.Window != (trace.Window{}) {
		for i, uncut := range r.sources {
			r.sources[i].Load = func(ctx context.Context) (*trace.Trace, error) {
				tr, err := uncut.Load(ctx)
				if err != nil {
					return nil, err
				}
				return tr.Cut(r.Window), nil
			}
		}
	}
	return nil
}

func (r *run) openFiles(ctx context.Context) (err error) {
	r.worlds, err = ingest.Worlds(ctx, r.Paths, r.Layout)
	r.summaries = make([]ingest.Summary, len(r.worlds))
	for i, world := range r.worlds {
		r.sources = append(r.sources, trace.Source{Name: world.Name, Load: func(ctx context.Context) (tr *trace.Trace, err error) {
			tr, r.summaries[i], err = world.Read(ctx)
			return tr, err
		}})
	}
	return err
}

// check validates the options before any trace is read.
func (r *run) check() error {
	if r.Out == "" {
		return nil
	}
	if ingest.Reads(r.Paths, r.Layout, r.Out) || ingest.Reads([]string{r.NPCFile}, r.Layout, r.Out) {
		return fmt.Errorf("%s is an input, and the table would replace it: give another --out", r.Out)
	}
	_, err := export.FormatOf(r.Out)
	return cmp.Or(err, whole.Check(r.Out))
}

// read counts what is in every trace, and adds its rows to table unless that is nil.
func (r *run) read(ctx context.Context, table *export.Writer) error {
	type counted struct {
		trace  *trace.Trace
		counts Counts
	}
	done := 0
	err := parallel.Map(ctx, r.sources, func(ctx context.Context, source trace.Source) (counted, error) {
		tr, err := source.Load(ctx)
		if err != nil {
			return counted{}, err
		}
		return counted{tr, Count(tr, r.settings.TeleportSpeed, r.settings.NPCs)}, nil
	}, func(c counted) error {
		r.Add(c.counts)
		r.Synthetic = r.Synthetic || c.trace.Synthetic
		if r.worlds == nil {
			r.Files++
		} else if done == 0 || r.worlds[done].Input.Name != r.worlds[done-1].Input.Name {
			r.addSummary(r.summaries[done])
		}
		if r.Progress != nil {
			r.Progress(float64(done) / float64(len(r.sources)))
		}
		done++
		if table == nil {
			return nil
		}
		return table.Add(ctx, c.trace)
	})
	switch {
	case err != nil:
		return err
	case r.Samples == 0:
		return fmt.Errorf("%s: no samples in hour %g, counting from 0", trace.Describe(r.sources), r.Window.From/3600)
	}
	return r.CheckNPCs(r.settings, r.area)
}

func (r *run) addSummary(s ingest.Summary) {
	r.Files++
	r.LeftOut.Add(s.LeftOut)
	i := slices.IndexFunc(r.Layouts, func(l Layout) bool { return l.Layout == s.Layout })
	if i < 0 {
		i = len(r.Layouts)
		r.Layouts = append(r.Layouts, Layout{Layout: s.Layout, First: s.Name})
	}
	r.Layouts[i].Files++
}
