package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// DefaultClasses gives each of a game's classes the same fields. With none, those
// are the position, in steps of what an avatar usually travels in 5 ms or of the coordinates' grid,
// and the facing if there is one.
func DefaultClasses(game features.Game, fields []predictor.Field) []predictor.Class {
	if len(fields) == 0 {
		step := trace.Significant(max(cmp.Or(game.Speed/200, game.Threshold/20, 1), game.Extent/(1<<28)), 1)
		fields = []predictor.Field{{Name: field.PosName, Kind: predictor.Vector, Step: max(step, game.Grid)}}
		if game.HasFacing {
			fields = append(fields, predictor.Field{Name: field.FacingName, Kind: predictor.Angle, Step: 360.0 / 256})
		}
	}
	classes := []predictor.Class{{Fields: fields}}
	// More classes than a sender takes are more likely to be names, and share one.
	if n := len(game.ClassNames); n > 0 && n <= field.MaxClasses {
		classes = slices.Repeat(classes, n)
		for i := range classes {
			classes[i].Name = game.ClassNames[i]
		}
	}
	return classes
}

// Describe returns the fields of some classes, as --fields takes them if all have the same.
func Describe(classes []predictor.Class) string {
	if alike(classes) {
		return field.Format(classes[0].Fields)
	}
	parts := make([]string, len(classes))
	for i, c := range classes {
		parts[i] = c.Name + ": " + field.Format(c.Fields)
	}
	return strings.Join(parts, "; ")
}

func hasPos(c predictor.Class) bool { return field.Has(c.Fields, field.PosName) }

func alike(classes []predictor.Class) bool {
	return !slices.ContainsFunc(classes, func(c predictor.Class) bool { return !slices.Equal(c.Fields, classes[0].Fields) })
}

// A fieldReader adds a trace's classes and further columns to observations.
type fieldReader struct {
	tr      *trace.Trace
	classOf []int // by track
	columns []classColumns
	values  []float64 // of one tick's observations
}

type classColumns struct {
	field.Places
	hasPos bool
}

func newFieldReader(tr *trace.Trace, classes []predictor.Class) (*fieldReader, error) {
	r := &fieldReader{tr: tr, classOf: make([]int, len(tr.Tracks)), columns: make([]classColumns, len(classes))}
	for k, track := range tr.Tracks {
		class := slices.IndexFunc(classes, func(c predictor.Class) bool { return c.Name == track.Class })
		if class < 0 && !alike(classes) {
			return nil, fmt.Errorf("no fields are declared for its class %q", track.Class)
		}
		r.classOf[k] = max(class, 0)
		if track.Vel == nil && field.Has(classes[r.classOf[k]].Fields, field.VelName) {
			return nil, errors.New("it has no velocities for the field vel")
		}
	}
	var missing error
	find := func(f predictor.Field, column string) int {
		place := slices.Index(tr.Columns, column)
		if place < 0 && len(tr.Tracks) > 0 && missing == nil {
			missing = fmt.Errorf("it has no column %s for the field %s", column, f.Name)
		}
		return place
	}
	for class, c := range classes {
		r.columns[class] = classColumns{field.Locate(c.Fields, find), hasPos(c)}
	}
	return r, missing
}

func (r *fieldReader) complete(obs *predictor.Observation, ref trace.Ref) {
	obs.Class = r.classOf[ref.Track]
	columns := &r.columns[obs.Class]
	row := r.tr.Tracks[ref.Track].Values[int(ref.Index)*len(r.tr.Columns):]
	if places := columns.Rotation; places != nil {
		q := &obs.Rotation
		q.X, q.Y, q.Z, q.W = row[places[0]], row[places[1]], row[places[2]], row[places[3]]
		if q.X == 0 && q.Y == 0 && q.Z == 0 && q.W == 0 {
			q.W = 1 // its cells have been empty so far
		}
	}
	first := len(r.values)
	for _, place := range columns.Values {
		r.values = append(r.values, row[place])
	}
	obs.Values = r.values[first:]
}

// reset reuses the memory of the observations completed so far.
func (r *fieldReader) reset() { r.values = r.values[:0] }

func (r *fieldReader) hasPos(class int) bool { return r.columns[class].hasPos }
