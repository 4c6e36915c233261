package schema

import (
	"cmp"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/trace"
)

// Absent stands for an empty y or z. Unlike NaN, it compares equal and spoils no sum.
const Absent = math.SmallestNonzeroFloat64

// Rows are parsed rows, in the file's own units and axes.
type Rows struct {
	*Layout
	Samples []trace.Sample
	Lines   []int32
	Values  []float64 // Width for each sample: the rarer columns, kept apart so that plain files stay small
}

// Width returns the number of Values in a row.
func (l *Layout) Width() int { return len(l.stored) + len(l.Extra) }

// Slice returns the rows [from, to).
func (r Rows) Slice(from, to int) Rows {
	return Rows{r.Layout, r.Samples[from:to:to], r.Lines[from:to], r.Values[from*r.Width() : to*r.Width()]}
}

// Dead reports whether row i is of a dead avatar, and so has only a time.
func (r *Rows) Dead(i int) bool { return math.IsNaN(r.Samples[i].Pos.X) }

// Value returns the number that row i has for a role, or NaN. For a class, or a round that is text, it is a label.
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
	Fraction           int    // the same, for a number with a decimal mark
	Filled, Empty      [3]int // the same, by axis
	Hours              uint32 // a bit for each hour in which there is a time of day with no date
	Unplaced, Filtered int    // counts of rows with no position, and that --where left out
}

// Add takes in the facts of later rows.
func (f *Facts) Add(later Facts) {
	f.Numbers.Add(later.Numbers)
	f.Date = cmp.Or(f.Date, later.Date)
	f.Number = cmp.Or(f.Number, later.Number)
	f.Hours |= later.Hours
	f.Fraction = cmp.Or(f.Fraction, later.Fraction)
	for axis := range f.Filled {
		f.Filled[axis] = cmp.Or(f.Filled[axis], later.Filled[axis])
		f.Empty[axis] = cmp.Or(f.Empty[axis], later.Empty[axis])
	}
	f.Unplaced += later.Unplaced
	f.Filtered += later.Filtered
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

// extend starts the next text with a word, unless that is empty.
func (t *Texts) extend(word []byte) {
	if len(word) > 0 {
		t.bytes = append(append(t.bytes, word...), ' ')
	}
}

func (t *Texts) emptied() Texts { return Texts{t.bytes[:0], t.ends[:0]} }

// At returns text i.
func (t *Texts) At(i int) []byte {
	if i == 0 {
		return t.bytes[:t.ends[0]]
	}
	return t.bytes[t.ends[i-1]:t.ends[i]]
}
