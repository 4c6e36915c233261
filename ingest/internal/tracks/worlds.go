package tracks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
)

const maxWorlds = 250_000

// Worlds numbers the worlds of a table as they appear. With no column for them, all is world 0.
type Worlds struct {
	columns []string
	values  [][]string       // by world, then column
	index   map[string]int32 // by every spelling of the values, each ended by a NUL
	key     []byte
}

// number returns the world of a batch's row.
func (w *Worlds) number(b *schema.Batch, row int) (int32, error) {
	w.key = w.key[:0]
	for c := range w.columns {
		w.key = append(append(w.key, b.World.At(row*len(w.columns)+c)...), 0)
	}
	if world, known := w.index[string(w.key)]; known {
		return world, nil
	}
	var values []string
	for c, column := range w.columns {
		value := tidyID(string(b.World.At(row*len(w.columns) + c)))
		values = append(values, value)
		if len(value) > 4*MaxID {
			return 0, fmt.Errorf("the text in column %q is too long to name a world: give --columns world=-", column)
		}
	}
	if len(w.index) > 2*maxWorlds {
		return 0, fmt.Errorf("the columns %q make more worlds than the limit of %d: give --columns world=-", w.columns, maxWorlds)
	}
	tidied := strings.Join(values, "\x00") + "\x00"
	world, known := w.index[tidied]
	if !known {
		world = int32(len(w.values))
		w.values = append(w.values, values)
	}
	w.index[tidied] = world
	w.index[string(w.key)] = world
	return world, nil
}

// Differences returns the columns in which the worlds differ, and each world's values in them.
func (w *Worlds) Differences() (columns []string, values [][]string) {
	values = make([][]string, max(len(w.values), 1))
	for c, column := range w.columns {
		if slices.ContainsFunc(w.values, func(other []string) bool { return other[c] != w.values[0][c] }) {
			columns = append(columns, column)
			for world := range values {
				values[world] = append(values[world], w.values[world][c])
			}
		}
	}
	return columns, values
}
