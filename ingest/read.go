package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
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
	// Skipped has the JSON keys of what LeftOut.NotAvatars counts, as Options.Lists would name them.
	Skipped string `json:"skipped,omitempty"`
	units.Found
}

// LeftOut counts the rows that gave no sample, by cause.
type LeftOut = tracks.LeftOut

// Read reads a trace of one world. The name is for messages, and marks the trace
// as synthetic if its last element contains that word.
func Read(ctx context.Context, r io.Reader, name string, opts Options) (*trace.Trace, Summary, error) {
	return onlyWorld(readWorlds(ctx, name, []table.File{table.Stream(name, r)}, opts))
}

// ReadFile is [Read] for the file at path.
func ReadFile(ctx context.Context, path string, opts Options) (*trace.Trace, Summary, error) {
	return onlyWorld(Input{Name: path, Files: []string{path}}.Read(ctx, openFile, opts))
}

func onlyWorld(worlds []*trace.Trace, summary Summary, err error) (*trace.Trace, Summary, error) {
	if err == nil && len(worlds) > 1 {
		err = fmt.Errorf("%s: %d worlds where one is wanted: choose with --where, or give --columns world=- if they share one space", summary.Name, len(worlds))
	}
	if err != nil {
		return nil, Summary{}, err
	}
	return worlds[0], summary, nil
}

// readWorlds returns as soon as ctx is cancelled, even from a pipe that has
// nothing to read. The reading stops at its next block.
func readWorlds(ctx context.Context, name string, files []table.File, opts Options) ([]*trace.Trace, Summary, error) {
	if err := opts.Validate(); err != nil {
		return nil, Summary{}, err
	}
	r := &tableReader{opts: opts, files: files, summary: Summary{Name: name}}
	done := make(chan error, 1)
	go func() {
		err := r.open()
		if err == nil {
			err = r.read(ctx)
		}
		r.table.Close()
		if err != nil {
			err = r.table.Explain(name, err)
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, Summary{}, ctx.Err()
	case err := <-done:
		return r.worlds, r.summary, err
	}
}

// A tableReader takes one table through the steps.
type tableReader struct {
	opts    Options
	files   []table.File
	table   *table.Table
	layout  *schema.Layout
	summary Summary
	worlds  []*trace.Trace
}

// open reads as far as the header, and finds what the columns mean.
func (r *tableReader) open() (err error) {
	choices, _ := r.opts.choices() // validated
	r.table, err = table.Open(r.files, choices.Hints())
	if err != nil {
		return err
	}
	switch t := r.table; {
	case !t.Numbered:
	case choices.For(schema.NewHeader(t.Header)).Columns[schema.Time] != "" && (!t.Warcraft || choices.Columns[schema.Time] != ""):
		t.Warcraft = false
	case t.Warcraft:
		t.Format = woWPosition
		t.Rename(schema.RoleNames[:schema.Facing+1])
	default:
		return table.Errorf(t.Line, "no header names the columns: add one, or number them, as in --columns time=1,id=2,x=3,y=4")
	}
	if r.table.IDsClash && choices.IDPrefix == nil {
		choices.IDPrefix = []string{table.ListColumn}
	}
	r.layout, err = schema.NewLayout(r.table.Header, choices)
	return table.At(r.table.Line, err)
}

const woWPosition = "WoWPosition"

func (r *tableReader) read(ctx context.Context) error {
	opts := r.opts
	remembered := *cmp.Or(r.opts.Remembered, &Options{})
	if r.table.Format == table.CombatLog { // events of one millisecond can straddle a step
		opts = opts.Or(Options{TimeUnit: "s", AngleUnit: "radians", Repeats: "last"})
	}
	rows, err := tracks.Read(ctx, r.table, r.layout)
	if err != nil {
		return err
	}
	if err := rows.Check(opts.DecimalMark, remembered.DecimalMark); err != nil {
		return err
	}
	clock := rows.MakeTimesRise(opts.Clock, remembered.Clock)
	all, left, err := rows.Tracks(ctx, cmp.Or(opts.Repeats, remembered.Repeats))
	r.summary.LeftOut = left
	switch {
	case err != nil && len(r.files) > 1 && ctx.Err() == nil:
		return table.Append(err, "; if each file is a match of its own, give --parts separate")
	case err != nil:
		return err
	case len(all) == 0:
		return r.whyNoSamples()
	}
	whole, found, err := units.Convert(all, rows.Facts, units.Known{
		Given: opts.unitFlags(), Remembered: remembered.unitFlags(), KeepVel: opts.KeepVel, MayCountDown: clock == "",
		PlainUnits: r.table.Format == woWPosition || r.layout.Name(schema.Round) == schema.OwnLife,
	})
	if err != nil {
		return err
	}
	if cmp.Or(opts.Parts, remembered.Parts) == "" && mayBeMatches(r.files) && !r.crossesParts(all, whole.Cadence().Tick) {
		return errors.New("the files are named as DuckDB names the parts of one table, but no track goes on from one to the next: " +
			"give --parts join if they are one table, or --parts separate if each is a match of its own")
	}
	if clock == "down" {
		found.Time += ", counting down"
	}
	notAvatars, keys := r.table.Skipped.Total()
	r.summary.LeftOut.NotAvatars = notAvatars
	r.summary.Layout = Layout{r.table.Format, r.layout.String(), strings.Join(keys, ","), found}
	whole.Yards = r.table.Warcraft
	whole.Synthetic = isSynthetic(r.summary.Name)
	r.splitWorlds(whole, all, &rows.Worlds)
	return nil
}

// crossesParts reports whether some track takes an ordinary step from one file to another.
func (r *tableReader) crossesParts(all []tracks.Track, tick float64) bool {
	for _, track := range all {
		for i := 1; i < len(track.Samples); i++ {
			if track.Samples[i].T-track.Samples[i-1].T <= 3*tick && !r.table.InOneFile(track.Lines[i-1], track.Lines[i]) {
				return true
			}
		}
	}
	return false
}

// splitWorlds makes a trace of each world. The tracks of whole and all correspond, and are in order of world.
func (r *tableReader) splitWorlds(whole *trace.Trace, all []tracks.Track, worlds *tracks.Worlds) {
	columns, values := worlds.Differences()
	for from, to := 0, 0; from < len(all); from = to {
		for to < len(all) && all[to].World == all[from].World {
			to++
		}
		world := *whole
		world.Name = r.summary.Name + worldSuffix(columns, values[all[from].World])
		world.Tracks = whole.Tracks[from:to:to]
		r.worlds = append(r.worlds, &world)
	}
}

// worldSuffix follows a file's name to name one of its worlds, as in "#match=7#zone=town".
// It holds no slash, so it is left as it is when the path is made absolute.
func worldSuffix(columns, values []string) (suffix string) {
	for i, column := range columns {
		suffix += "#" + url.PathEscape(column) + "=" + url.PathEscape(values[i])
	}
	return suffix
}

func (r *tableReader) whyNoSamples() error {
	switch left := r.summary.LeftOut; {
	case left.Filtered > 0:
		return errors.New("no samples match --where")
	case r.table.Format == table.CombatLog:
		return errors.New("no player has a position: record with Advanced Combat Logging turned on")
	case left.Dead+left.Unplaced > 0:
		return errors.New("no samples: every row is dead or has no position")
	case left.CutShort > 0:
		return errors.New("no samples: the only row is cut short")
	}
	return errors.New("no samples: the table is empty")
}
