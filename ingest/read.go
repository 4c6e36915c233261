package ingest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/trace"
)

// Read reads one trace. The name is for messages, and marks the trace as
// synthetic if its last element contains that word.
func Read(ctx context.Context, r io.Reader, name string, opts Options) (*trace.Trace, Summary, error) {
	if err := opts.Validate(); err != nil {
		return nil, Summary{}, err
	}
	tr, summary, err := read(ctx, r, opts)
	if err != nil {
		return nil, Summary{}, inFile(name, err)
	}
	tr.Name, summary.Name = name, name
	tr.Synthetic = strings.Contains(strings.ToLower(filepath.Base(name)), "synthetic")
	return tr, summary, nil
}

func read(ctx context.Context, r io.Reader, opts Options) (*trace.Trace, Summary, error) {
	in := newMeter(r)
	t, err := open(ctx, in, opts)
	if err != nil {
		return nil, Summary{}, err
	}
	if t.warcraft {
		opts = opts.Or(Options{TimeUnit: "s", AngleUnit: radians, Repeats: t.repeats})
	}
	l, err := newLayout(t.header, opts)
	if err != nil {
		if t.headerLine > 0 {
			err = lineError{t.headerLine, err}
		}
		return nil, Summary{}, err
	}
	all, err := readRows(ctx, t, l, in.share)
	if err != nil {
		return nil, Summary{}, err
	}
	if err := cmp.Or(all.check(opts.DecimalMark), checkAxes(l, all.facts)); err != nil {
		return nil, Summary{}, err
	}

	summary := Summary{
		Layout:  Layout{Format: t.format, Columns: l.describe()},
		LeftOut: LeftOut{Unplaced: all.unplaced, Filtered: all.others},
	}
	avatars, err := all.group(ctx)
	if err != nil {
		return nil, summary, err
	}
	lives, err := all.lives(avatars, l, opts.Repeats, &summary.LeftOut)
	if err != nil {
		return nil, summary, err
	}
	if len(lives) == 0 {
		return nil, summary, whyNoSamples(t, summary.LeftOut)
	}
	tr, err := all.interpret(lives, l, opts, &summary)
	if err != nil {
		return nil, summary, err
	}
	tr.Yards = t.warcraft
	return tr, summary, nil
}

func whyNoSamples(t table, left LeftOut) error {
	switch {
	case left.Filtered > 0:
		return errors.New("no samples match --where")
	case t.format == combatLogFormat:
		return errors.New("no player has a position: record with Advanced Combat Logging turned on")
	case left.Dead+left.Unplaced > 0:
		return errors.New("no samples: every row is dead or has no position")
	}
	return errors.New("no samples: the table is empty")
}

// interpret makes a trace of the rows, in seconds and radians with z up.
func (r *rows) interpret(lives []span, l *layout, opts Options, summary *Summary) (*trace.Trace, error) {
	slices.SortFunc(lives, func(a, b span) int {
		return cmp.Or(cmp.Compare(r.samples[a.from].T, r.samples[b.from].T), cmp.Compare(a.id, b.id))
	})
	tr := &trace.Trace{Tracks: make([]trace.Track, len(lives)), HasZ: r.filled[1] > 0 && r.filled[2] > 0}
	for k, s := range lives {
		tr.Tracks[k] = trace.Track{ID: s.id, Samples: r.samples[s.from:s.to:s.to]}
	}

	clock, err := findClock(tr, l, r.facts, opts)
	if err != nil {
		return nil, err
	}
	summary.Time = clock.name
	if err := r.setClock(tr, lives, clock); err != nil {
		return nil, err
	}
	if summary.Up, err = findUp(tr, l, r.facts, opts); err != nil {
		return nil, err
	}
	if summary.Up == "y" {
		r.turnUpright()
	}
	if summary.Facing, err = r.setFacing(tr, l, summary.Up, opts); err != nil {
		return nil, err
	}
	if l.hasVelocity() {
		err = r.setVelocities(tr, lives, l, summary.Up)
	}
	return tr, err
}
