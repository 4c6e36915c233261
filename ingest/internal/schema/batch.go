package schema

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/trace"
)

// Rows are parsed rows, in the file's own units and axes.
type Rows struct {
	*Layout
	Samples []trace.Sample
	Lines   []int32
	Values  []float64 // Width for each sample: what few layouts have, so that the others do not pay for it
}

// Width returns the number of Values in a row.
func (l *Layout) Width() int { return len(l.stored) + len(l.Extra) }

// Slice returns the rows [from, to).
func (r Rows) Slice(from, to int) Rows {
	return Rows{r.Layout, r.Samples[from:to:to], r.Lines[from:to], r.Values[from*r.Width() : to*r.Width()]}
}

// Dead reports whether row i is of a dead avatar, and so has only a time.
func (r *Rows) Dead(i int) bool { return math.IsNaN(r.Samples[i].Pos.X) }

// Value returns the number that row i has for a role, or NaN. For a round or class it is a label.
func (r *Rows) Value(i int, role Role) float64 {
	if at := slices.Index(r.stored, role); at >= 0 {
		return r.Values[i*r.Width()+at]
	}
	return math.NaN()
}

// Facts are what a run of rows shows about the file as a whole.
type Facts struct {
	table.Numbers
	Date, Number       int    // the first line whose time is one, or 0
	Filled, Empty      [3]int // the same, by axis
	Unplaced, Filtered int    // counts of rows with no position, and that --where left out
}

// Add takes in the facts of later rows.
func (f *Facts) Add(later Facts) {
	f.Numbers.Add(later.Numbers)
	f.Date, f.Number = cmp.Or(f.Date, later.Date), cmp.Or(f.Number, later.Number)
	for axis := range f.Filled {
		f.Filled[axis], f.Empty[axis] = cmp.Or(f.Filled[axis], later.Filled[axis]), cmp.Or(f.Empty[axis], later.Empty[axis])
	}
	f.Unplaced, f.Filtered = f.Unplaced+later.Unplaced, f.Filtered+later.Filtered
}

// Texts holds many short texts in two allocations.
type Texts struct {
	bytes []byte
	ends  []int32
}

func (t *Texts) add(text []byte) {
	t.bytes = append(t.bytes, text...)
	t.ends = append(t.ends, int32(len(t.bytes)))
}

func (t *Texts) emptied() Texts { return Texts{t.bytes[:0], t.ends[:0]} }

// At returns text i.
func (t *Texts) At(i int) []byte {
	if i == 0 {
		return t.bytes[:t.ends[0]]
	}
	return t.bytes[t.ends[i-1]:t.ends[i]]
}

// A Batch is the rows of one block.
type Batch struct {
	Rows
	Facts
	IDs, Worlds Texts // of each row; no worlds without such a column

	labels  Texts
	labelAt []int // each label's place in Values
}

// Reset empties b for rows of the given layout, and keeps its memory.
func (b *Batch) Reset(l *Layout) {
	*b = Batch{Rows: Rows{l, b.Samples[:0], b.Lines[:0], b.Values[:0]}, IDs: b.IDs.emptied(), Worlds: b.Worlds.emptied(), labels: b.labels.emptied(), labelAt: b.labelAt[:0]}
}

// AddRow is a [table.RowFunc].
func (b *Batch) AddRow(line int, cells [][]byte) error {
	if b.where != NoColumn && string(cells[b.where]) != b.wanted {
		b.Filtered++
		return nil
	}
	s, alive := trace.Sample{Pos: trace.Vec{X: math.NaN()}}, true
	var err error
	if b.Uses(Alive) {
		if alive, err = parseTruth(cells[b.at[Alive]]); err != nil {
			return b.badCell(Alive, line, cells, err)
		}
	}
	if alive && b.isUnplaced(cells) {
		b.Unplaced++
		return nil
	}
	if !alive {
		b.Values = append(b.Values, make([]float64, b.Width())...)
	} else if err := b.state(&s, line, cells); err != nil {
		return err
	}
	if s.T, err = b.time(cells[b.at[Time]], line); err != nil {
		return b.badCell(Time, line, cells, err)
	}
	id := cells[b.at[ID]]
	if b.botName != NoColumn && (len(id) == 0 || string(id) == "0" || string(id) == "0.0") {
		id = cells[b.botName]
	}
	if b.IDs.add(id); b.Uses(World) {
		b.Worlds.add(cells[b.at[World]])
	}
	b.Samples, b.Lines = append(b.Samples, s), append(b.Lines, int32(line))
	return nil
}

func (b *Batch) badCell(r Role, line int, cells [][]byte, cause error) error {
	if len(cells[b.at[r]]) == 0 {
		return table.Errorf(line, "column %q is empty", b.Name(r))
	}
	return table.Errorf(line, "%.40q in column %q %w", cells[b.at[r]], b.Name(r), cause)
}

// isUnplaced reports whether a row has no position at all, as parsers write
// for a player who is not in the game.
func (b *Batch) isUnplaced(cells [][]byte) bool {
	return !slices.ContainsFunc(b.at[X:Z+1], func(column int) bool { return column != NoColumn && !table.IsMissing(cells[column]) })
}

// state reads all of a living avatar's row but its time and id.
func (b *Batch) state(s *trace.Sample, line int, cells [][]byte) (err error) {
	var pos [3]float64
	for axis, column := range b.at[X : Z+1] {
		if column == NoColumn {
			continue
		}
		switch pos[axis], err = b.Bounded(cells[column], line); {
		case err == nil:
			b.Filled[axis] = cmp.Or(b.Filled[axis], line)
		case axis > 0 && table.IsMissing(cells[column]):
			b.Empty[axis] = cmp.Or(b.Empty[axis], line)
		default:
			return b.badCell(X+Role(axis), line, cells, err)
		}
	}
	s.Pos = trace.Vec{X: pos[0], Y: pos[1], Z: pos[2]}
	for _, r := range b.stored {
		v, err := b.optional(r, line, cells)
		if err != nil {
			return err
		}
		b.Values = append(b.Values, v)
	}
	if s.Facing, err = b.optional(Facing, line, cells); err != nil || b.Extra == nil {
		return err
	}
	return b.extras(line, cells)
}

// optional returns the number in a role's cell, or NaN if there is none.
func (b *Batch) optional(r Role, line int, cells [][]byte) (float64, error) {
	if !b.Uses(r) {
		return math.NaN(), nil
	}
	cell := cells[b.at[r]]
	switch {
	case r == Round || r == Class && len(cell) > 0:
		return b.label(cell), nil
	case table.IsMissing(cell) || isNaN(cell):
		return math.NaN(), nil
	}
	v, err := b.Bounded(cell, line)
	if err != nil {
		return 0, b.badCell(r, line, cells, err)
	}
	return v, nil
}

// Bounded parses a number that must be within the limit of a coordinate.
func (f *Facts) Bounded(cell []byte, line int) (float64, error) {
	v, err := f.Parse(cell, line)
	if math.Abs(v) > 1e12 {
		return 0, errors.New("is past the limit of 1e12")
	}
	return v, err
}

func isNaN(cell []byte) bool { return len(cell) == 3 && bytes.EqualFold(cell, []byte("nan")) }

func parseTruth(cell []byte) (bool, error) {
	switch string(bytes.ToLower(cell)) {
	case "1", "1.0", "true", "t", "yes", "y":
		return true, nil
	case "0", "0.0", "false", "f", "no", "n", "":
		return false, nil
	}
	return false, errors.New("is neither true nor false")
}

// dateLayouts leave out 1/2/2024, whose day and month could be either way round.
// A date with no zone is taken as UTC. Parsing accepts a fraction of a second.
var dateLayouts = []string{
	time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07",
	"2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 UTC", "2006/01/02 15:04:05", "2006.01.02-15.04.05",
}

// time returns a number as it stands, or a date in seconds since 1970.
func (f *Facts) time(cell []byte, line int) (float64, error) {
	if len(cell) < len(time.DateTime) || !bytes.ContainsAny(cell[4:5], "-/") && cell[10] != '-' {
		if t, err := f.Parse(cell, line); err == nil || !errors.Is(err, table.ErrNotNumber) {
			f.Number = cmp.Or(f.Number, line)
			return t, err
		}
	}
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, string(cell)); err == nil {
			f.Date = cmp.Or(f.Date, line)
			return float64(t.UnixMicro()) / 1e6, nil
		}
	}
	return 0, errors.New("is neither a number nor a date such as 2024-12-31 23:59:59.5")
}
