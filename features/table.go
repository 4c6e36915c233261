package features

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

// A Table holds labelled field-of-view rows, column by column: one row for
// each step in which an avatar moves. Features use samples up to the row's
// time, and the labels describe the step after it.
type Table struct {
	Columns []Column
	Values  [][]float32 // Values[column][row]; NaN is missing

	Track   []int32   // the row's index in the trace's Tracks
	Time    []float64 // on the trace's clock
	Bearing []Bearing

	Heading []float64 // label: the heading of the step
	Turn    []float32 // label: Heading less the bearing's Reference
	Hit     []bool    // label: dead reckoning's heading is within [Tolerance]
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.Time) }

// SeesNPCs reports whether any row has an NPC in view.
func (t *Table) SeesNPCs() bool {
	return slices.ContainsFunc(t.Values[colNPCs], func(x float32) bool { return !math.IsNaN(float64(x)) })
}

// Append adds the rows of u, which has the same columns.
func (t *Table) Append(u *Table) {
	if t.Values == nil {
		t.Columns = u.Columns
		t.Values = make([][]float32, len(u.Values))
	}
	for c := range t.Values {
		t.Values[c] = append(t.Values[c], u.Values[c]...)
	}
	t.Track = append(t.Track, u.Track...)
	t.Time = append(t.Time, u.Time...)
	t.Bearing = append(t.Bearing, u.Bearing...)
	t.Heading = append(t.Heading, u.Heading...)
	t.Turn = append(t.Turn, u.Turn...)
	t.Hit = append(t.Hit, u.Hit...)
}

// Keep drops the rows for which keep is false.
func (t *Table) Keep(keep func(row int) bool) {
	for c := range t.Values {
		t.Values[c] = kept(t.Values[c], keep)
	}
	t.Track = kept(t.Track, keep)
	t.Time = kept(t.Time, keep)
	t.Bearing = kept(t.Bearing, keep)
	t.Heading = kept(t.Heading, keep)
	t.Turn = kept(t.Turn, keep)
	t.Hit = kept(t.Hit, keep)
}

func kept[T any](column []T, keep func(row int) bool) []T {
	n := 0
	for row, value := range column {
		if keep(row) {
			column[n] = value
			n++
		}
	}
	return column[:n]
}

// Rows returns the whole table of tr, in order of time.
// A row takes about 350 bytes; see [Batches] for long traces.
func Rows(ctx context.Context, tr *trace.Trace, opts TableOptions) (*Table, error) {
	all := &Table{}
	err := Batches(ctx, tr, opts, func(batch *Table) error {
		all.Append(batch)
		return nil
	})
	return all, err
}

// Batches hands the table of tr to use, some thousands of rows at a time and
// at least once. A batch is valid until use returns.
func Batches(ctx context.Context, tr *trace.Trace, opts TableOptions, use func(*Table) error) error {
	const batchRows = 16384
	if !(opts.Tick > 0 && opts.Step >= opts.Tick && opts.ViewRadius > 0) {
		return fmt.Errorf("%s: feature rows need a positive tick, step and view radius, not %g, %g and %g",
			tr.Name, opts.Tick, opts.Step, opts.ViewRadius)
	}
	view := NewView(opts)
	steps := stepper{tr: tr, opts: opts, cadence: tr.Cadence(), next: make([]int32, len(tr.Tracks))}
	batch := &Table{Columns: view.Columns(), Values: make([][]float32, ViewWidth)}
	world := WorldOptions{Needs: view.Needs(), Tick: opts.Tick, Planar: true, TeleportSpeed: opts.TeleportSpeed}
	if steps.cadence.Tick > 0 {
		world.Tick = steps.cadence.Tick
	}

	var row [ViewWidth]float32
	err := Replay(ctx, tr, world, func(a *Avatar, ref trace.Ref) error {
		heading := steps.heading(ref)
		if math.IsNaN(heading) {
			return nil
		}
		if batch.Len() == batchRows {
			if err := use(batch); err != nil {
				return err
			}
			batch.reset()
		}
		bearing := view.Row(a, row[:])
		batch.add(row[:], ref.Track, tr.Tracks[ref.Track].Samples[ref.Index].T, bearing, heading)
		return nil
	})
	if err != nil {
		return err
	}
	return use(batch)
}

func (t *Table) add(row []float32, track int32, time float64, b Bearing, heading float64) {
	for c, value := range row {
		t.Values[c] = append(t.Values[c], value)
	}
	t.Track = append(t.Track, track)
	t.Time = append(t.Time, time)
	t.Bearing = append(t.Bearing, b)
	t.Heading = append(t.Heading, heading)
	t.Turn = append(t.Turn, float32(trace.Wrap(heading-b.Reference)))
	t.Hit = append(t.Hit, math.Abs(trace.Wrap(heading-b.Previous)) < Tolerance) // false if it stood still
}

func (t *Table) reset() {
	for c := range t.Values {
		t.Values[c] = t.Values[c][:0]
	}
	t.Track = t.Track[:0]
	t.Time = t.Time[:0]
	t.Bearing = t.Bearing[:0]
	t.Heading = t.Heading[:0]
	t.Turn = t.Turn[:0]
	t.Hit = t.Hit[:0]
}

// stepper divides each track into steps that do not overlap, starting afresh
// after every gap and teleport.
type stepper struct {
	tr      *trace.Trace
	opts    TableOptions
	cadence trace.Cadence
	next    []int32 // by track: the sample at which its next step starts
}

// heading returns the heading of the step that starts at ref, or NaN if no
// step starts there or the avatar does not move in it.
func (s *stepper) heading(ref trace.Ref) float64 {
	if ref.Index != s.next[ref.Track] {
		return math.NaN()
	}
	samples := s.tr.Tracks[ref.Track].Samples
	from := samples[ref.Index]
	for i := int(ref.Index) + 1; i < len(samples); i++ {
		s.next[ref.Track] = int32(i)
		if samples[i].T-samples[i-1].T > s.cadence.Gap || s.tr.Tracks[ref.Track].Teleports(i, s.opts.TeleportSpeed, s.cadence.Tick) {
			break
		}
		if samples[i].T-from.T >= s.opts.Step-s.cadence.Tick/2 {
			return samples[i].Pos.Sub(from.Pos).Heading()
		}
	}
	return math.NaN()
}
