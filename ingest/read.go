package ingest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/ingest/internal/tracks"
	"github.com/mlreckon/mlreckon/ingest/internal/units"
	"github.com/mlreckon/mlreckon/trace"
)

// A Summary says how a file was understood.
type Summary struct {
	Name string `json:"name"`
	Layout
	LeftOut LeftOut `json:"left_out"`
}

// A Layout is what a file's columns were taken to mean.
type Layout struct {
	Format  string `json:"format"`
	Columns string `json:"columns"` // as Options.Columns would choose them
	units.Found
}

// LeftOut counts the rows that gave no sample, by cause.
type LeftOut = tracks.LeftOut

// Read reads one trace. The name is for messages, and marks the trace as
// synthetic if its last element contains that word.
func Read(ctx context.Context, r io.Reader, name string, opts Options) (*trace.Trace, Summary, error) {
	if err := opts.Validate(); err != nil {
		return nil, Summary{}, err
	}
	summary := Summary{Name: name}
	tr, err := read(ctx, r, opts, &summary)
	if err != nil {
		return nil, Summary{}, table.InFile(name, err)
	}
	tr.Name, tr.Synthetic = name, strings.Contains(strings.ToLower(filepath.Base(name)), "synthetic")
	return tr, summary, nil
}

func read(ctx context.Context, r io.Reader, opts Options, summary *Summary) (tr *trace.Trace, err error) {
	t, layout, err := open(r, opts)
	if err != nil {
		return nil, err
	}
	summary.Format, summary.Columns = t.Format, layout.String()
	if t.Warcraft {
		opts = opts.Or(Options{TimeUnit: "s", AngleUnit: "radians"})
	}
	if t.Format == table.CombatLog { // events of one millisecond can straddle a step
		opts = opts.Or(Options{Repeats: "last"})
	}
	rows, err := tracks.Read(ctx, t, layout)
	if err != nil {
		return nil, err
	}
	if err := rows.Check(opts.DecimalMark); err != nil {
		return nil, err
	}
	all, left, err := rows.Tracks(ctx, opts.Repeats)
	if summary.LeftOut = left; err != nil || len(all) == 0 {
		return nil, cmp.Or(err, whyNoSamples(t, left))
	}
	given := units.Given{TickRate: opts.TickRate, TimeUnit: opts.TimeUnit, Up: opts.Up, AngleUnit: opts.AngleUnit, AngleAxes: opts.AngleAxes}
	if tr, summary.Found, err = units.Convert(all, rows.Facts, given); err == nil {
		tr.Yards = t.Warcraft
	}
	return tr, err
}

// open reads as far as a file's header, and finds what its columns mean.
func open(r io.Reader, opts Options) (*table.Table, *schema.Layout, error) {
	choices, _ := opts.choices() // validated
	t, err := table.Open(r, choices.Knows)
	switch {
	case err != nil:
		return nil, nil, err
	case !t.Numbered:
	case t.Warcraft && choices.Columns[schema.Time] == "":
		t.Format, t.Header = "WoWPosition", schema.RoleNames[:schema.Facing+1]
	case opts.Columns == "":
		return nil, nil, table.Errorf(t.Line, "no header names the columns: add one, or number them, as in --columns time=1,id=2,x=3,y=4")
	default:
		t.Warcraft = false
	}
	layout, err := schema.NewLayout(t.Header, choices)
	if err != nil {
		return nil, nil, table.Errorf(t.Line, "%w", err)
	}
	return t, layout, nil
}

func whyNoSamples(t *table.Table, left LeftOut) error {
	switch {
	case left.Filtered > 0:
		return errors.New("no samples match --where")
	case t.Format == table.CombatLog:
		return errors.New("no player has a position: record with Advanced Combat Logging turned on")
	case left.Dead+left.Unplaced > 0:
		return errors.New("no samples: every row is dead or has no position")
	}
	return errors.New("no samples: the table is empty")
}
