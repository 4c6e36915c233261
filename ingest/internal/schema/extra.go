package schema

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/internal/replication/recording"
)

// An Extra is a column that a caller asks for by name.
type Extra struct {
	Name     string
	Discrete bool // its values are flags, states or ids, and not amounts
}

// spellings returns the folded names that the column may have. Those of a
// rotation's component are in the order of rotationStems.
func (e Extra) spellings() []string {
	name := Fold(e.Name)
	if slices.Contains([]string{"qx", "qy", "qz", "qw"}, name) {
		return withAxis(name[1:], rotationStems)
	}
	return []string{name}
}

// findExtras returns the column of each extra, or NoColumn.
func (h Header) findExtras(extras []Extra) (columns []int, err error) {
	// The name of the w column picks the stem, since Euler angles may have similar names.
	rotation := max(0, slices.IndexFunc(withAxis("w", rotationStems), func(name string) bool { return h.Has(name) }))
	for _, e := range extras {
		column := slices.Index(h.names, recording.FieldPrefix+e.Name)
		names := e.spellings()
		if column == NoColumn {
			column = slices.Index(h.names, e.Name)
		}
		if column == NoColumn {
			column, err = h.Find(names[min(rotation, len(names)-1)])
			if err != nil {
				return nil, fmt.Errorf("%w: rename one", err)
			}
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func (b *Batch) extras(r *row) error {
	for k, column := range r.extraAt {
		var cell []byte
		if column != NoColumn {
			cell = r.cells[column]
		}
		v, err := b.extra(cell, b.Extra[k].Discrete, r.line)
		if err != nil {
			return b.badCell(r, column, err)
		}
		b.Values = append(b.Values, v)
	}
	return nil
}

// extra returns NaN for an empty cell. In a discrete column, a word such as None is a value.
func (b *Batch) extra(cell []byte, discrete bool, line int) (float64, error) {
	switch {
	case len(cell) == 0 || isNaN(cell) || !discrete && table.IsMissing(cell):
		return math.NaN(), nil
	case len(cell) == 4 && bytes.EqualFold(cell, []byte("true")):
		return 1, nil
	case len(cell) == 5 && bytes.EqualFold(cell, []byte("false")):
		return 0, nil
	case !discrete:
		return b.Bounded(cell, line)
	}
	switch v, err := b.Parse(cell, line); {
	case err != nil:
		return b.label(cell), nil //nolint:nilerr // it is text
	case v != math.Trunc(v):
		return 0, errors.New("has a fraction, but the column was asked for as discrete")
	case v < math.MinInt32 || v > math.MaxInt32:
		return b.label(bytes.TrimSuffix(cell, []byte(".0"))), nil
	default:
		return v, nil
	}
}

// FillEmpty gives each empty class and extra in one avatar's rows the value before it.
func (r Rows) FillEmpty() {
	for c := range r.Width() {
		last := 0.0
		if c < len(r.stored) && r.stored[c] != Class {
			continue
		}
		for i := range r.Samples {
			if v := &r.Values[i*r.Width()+c]; math.IsNaN(*v) {
				*v = last
			} else if !r.Dead(i) {
				last = *v
			}
		}
	}
}

// Extras returns the values of the extras alone, row by row, or nil.
func (r Rows) Extras() []float64 {
	if len(r.Extra) == 0 {
		return nil
	}
	if len(r.stored) == 0 {
		return slices.Clip(r.Values)
	}
	values := make([]float64, 0, len(r.Samples)*len(r.Extra))
	for row := range slices.Chunk(r.Values, r.Width()) {
		values = append(values, row[len(r.stored):]...)
	}
	return values
}
