package models

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// chunkRows is the unit of parallel work on a table: rows that fit in cache.
const chunkRows = 1024

// Kind says how to read an attribute's values.
type Kind uint8

// The kinds of attribute.
const (
	Numeric Kind = iota
	Nominal      // an index into the attribute's levels
	Angle        // radians, circular
)

// Attribute describes one column of a [Table].
type Attribute struct {
	Name   string   `json:"name"`
	Kind   Kind     `json:"kind"`
	Levels []string `json:"levels,omitempty"` // of a Nominal attribute
}

// level returns the index that v stands for, if it is one.
func (a Attribute) level(v float32) (int, bool) {
	level := int(v)
	return level, float32(level) == v && level >= 0 && level < len(a.Levels)
}

// Table holds rows column by column: Cols[attribute][row]. NaN is a missing
// value. An infinity, or a nominal value that is no level's index, counts as
// missing too.
type Table struct {
	Attrs []Attribute
	Cols  [][]float32
}

// Len returns the number of rows.
func (t *Table) Len() int {
	if len(t.Cols) == 0 {
		return 0
	}
	return len(t.Cols[0])
}

// Row returns row i, in dst's memory if it is large enough.
func (t *Table) Row(i int, dst []float32) []float32 {
	dst = slices.Grow(dst[:0], len(t.Cols))
	for _, col := range t.Cols {
		dst = append(dst, col[i])
	}
	return dst
}

// Select returns a copy of the given rows, in the given order.
func (t *Table) Select(rows []int) *Table {
	u := &Table{Attrs: t.Attrs, Cols: make([][]float32, len(t.Cols))}
	for c, col := range t.Cols {
		u.Cols[c] = pick(col, rows)
	}
	return u
}

func pick[T any](values []T, rows []int) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

func (t *Table) validate() error {
	if len(t.Cols) != len(t.Attrs) {
		return fmt.Errorf("the table has %d attributes but %d columns", len(t.Attrs), len(t.Cols))
	}
	for c, col := range t.Cols {
		if len(col) != t.Len() {
			return fmt.Errorf("column %q has %d rows, not %d", t.Attrs[c].Name, len(col), t.Len())
		}
	}
	return validateAttrs(t.Attrs)
}

func validateAttrs(attrs []Attribute) error {
	if len(attrs) == 0 {
		return errors.New("there are no attributes")
	}
	for _, a := range attrs {
		if a.Kind > Angle {
			return fmt.Errorf("attribute %q is of unknown kind %d", a.Name, a.Kind)
		}
	}
	return nil
}

// present is false for NaN and the infinities.
func present(v float32) bool { return v-v == 0 }

var missing = float32(math.NaN())

// commonLevels returns the levels that occur in col, at most limit of them and
// the most frequent first.
func commonLevels(a Attribute, col []float32, limit int) []float32 {
	counts := make([]int, len(a.Levels))
	for _, v := range col {
		if level, ok := a.level(v); ok {
			counts[level]++
		}
	}
	var levels []float32
	for level, n := range counts {
		if n > 0 {
			levels = append(levels, float32(level))
		}
	}
	slices.SortStableFunc(levels, func(x, y float32) int { return counts[int(y)] - counts[int(x)] })
	return levels[:min(limit, len(levels))]
}

// samplePresent returns about limit of col's present values, evenly spread,
// and how many there are in all.
func samplePresent(col []float32, limit int) (sample []float32, total int) {
	for _, v := range col {
		total += bit(present(v))
	}
	if total == 0 {
		return nil, 0
	}
	// Jitter by the golden ratio keeps the picks from falling in step with a
	// period in the rows, such as the number of avatars.
	stride := max(1, float64(total)/float64(limit))
	for k := range int(float64(len(col)) / stride) {
		jitter := float64(uint16(k*40503)) / (1 << 16)
		if v := col[min(int((float64(k)+jitter)*stride), len(col)-1)]; present(v) {
			sample = append(sample, v)
		}
	}
	return sample, total
}

// bit compiles to a flag instruction, where a branch would be mispredicted.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
