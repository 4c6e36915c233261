// Package export writes feature tables as Parquet, Arrow IPC, CSV or ARFF.
package export

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/trace"
)

// Version rises when a column changes its name or meaning.
const Version = 1

// The keys of a schema's metadata.
const (
	VersionKey  = "mlreckon.version"
	SettingsKey = "mlreckon.settings" // Settings, as JSON
)

// Settings fix what a table holds.
type Settings struct {
	features.TableOptions
	Map       *data.Map `json:"map,omitempty"` // if set, x and y are its coordinates
	Synthetic bool      `json:"synthetic"`
	// Phase 1 or 2 keeps only that phase's rows, inputs and label. 0 keeps everything.
	Phase int `json:"phase,omitempty"`
}

// A part is some rows of one trace's table.
type part struct {
	*features.Table
	trace *trace.Trace
	rows  []int
}

// A column is one field of the schema, and the way to fill it.
type column struct {
	arrow.Field
	levels []string // of a nominal column
	label  bool     // it tells of the step after the row's time
	fill   func(array.Builder, part)
}

func (c column) isFreeText() bool { return c.Type.ID() == arrow.STRING && c.levels == nil }

func (s Settings) columns() ([]column, error) {
	var columns []column
	if s.Phase == 0 {
		columns = []column{
			text("file", func(p part, _ int) string { return p.trace.Name }),
			text("id", func(p part, i int) string { return p.trace.Tracks[p.Track[i]].ID }),
			{Field: arrow.Field{Name: "time", Type: arrow.PrimitiveTypes.Float64}, fill: func(b array.Builder, p part) {
				for _, i := range p.rows {
					b.(*array.Float64Builder).Append(p.Time[i])
				}
			}},
		}
	}
	for c, feature := range features.NewView(s.TableOptions).Columns() {
		if s.Phase == 0 || feature.Input {
			columns = append(columns, s.feature(c, feature))
		}
	}

	heading := number("next_heading", func(p part, i int) float32 { return float32(p.Heading[i]) })
	turn := number("next_turn", func(p part, i int) float32 { return p.Turn[i] })
	hit := column{
		Field: arrow.Field{Name: "dr_hit", Type: arrow.FixedWidthTypes.Boolean}, levels: []string{"false", "true"},
		fill: func(b array.Builder, p part) {
			for _, i := range p.rows {
				b.(*array.BooleanBuilder).Append(p.Hit[i])
			}
		},
	}
	heading.label = true
	turn.label = true
	hit.label = true
	switch s.Phase {
	case 0:
		return append(columns, heading, turn, hit), nil
	case 1:
		return append(columns, hit), nil
	case 2:
		return append(columns, turn), nil
	}
	return nil, fmt.Errorf("phase %d: the phases are 1 and 2", s.Phase)
}

// feature returns column c of the field of view.
func (s Settings) feature(c int, f features.Column) column {
	switch {
	case f.Kind == features.Nominal:
		nominal := text(f.Name, func(p part, i int) string {
			if level := float64(p.Values[c][i]); !math.IsNaN(level) {
				return f.Levels[int(level)]
			}
			return ""
		})
		nominal.levels = append([]string{}, f.Levels...) // not nil, even with no NPCs
		return nominal
	case f.Kind == features.WorldX && s.Map != nil:
		return number(f.Name, func(p part, i int) float32 {
			x, _ := s.Map.ToMap(float64(p.Values[c][i]), float64(p.Values[c+1][i]))
			return float32(x)
		})
	case f.Kind == features.WorldY && s.Map != nil:
		return number(f.Name, func(p part, i int) float32 {
			_, y := s.Map.ToMap(float64(p.Values[c-1][i]), float64(p.Values[c][i]))
			return float32(y)
		})
	}
	return number(f.Name, func(p part, i int) float32 { return p.Values[c][i] })
}

// number returns a column in which NaN is null.
func number(name string, value func(p part, i int) float32) column {
	return column{
		Field: arrow.Field{Name: name, Type: arrow.PrimitiveTypes.Float32, Nullable: true},
		fill: func(b array.Builder, p part) {
			floats := b.(*array.Float32Builder)
			for _, i := range p.rows {
				if v := value(p, i); math.IsNaN(float64(v)) {
					floats.UnsafeAppendBoolToBitmap(false)
				} else {
					floats.UnsafeAppend(v)
				}
			}
		},
	}
}

// text returns a column in which "" is null.
func text(name string, value func(p part, i int) string) column {
	return column{
		Field: arrow.Field{Name: name, Type: arrow.BinaryTypes.String, Nullable: true},
		fill: func(b array.Builder, p part) {
			for _, i := range p.rows {
				if v := value(p, i); v == "" {
					b.AppendNull()
				} else {
					b.(*array.StringBuilder).Append(v)
				}
			}
		},
	}
}

func (s Settings) schema(columns []column) (*arrow.Schema, error) {
	settings, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	fields := make([]arrow.Field, len(columns))
	for i, c := range columns {
		fields[i] = c.Field
	}
	metadata := arrow.NewMetadata([]string{VersionKey, SettingsKey}, []string{strconv.Itoa(Version), string(settings)})
	return arrow.NewSchema(fields, &metadata), nil
}
