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

// An observer adds a trace's classes and further columns to observations.
type observer struct {
	tr      *trace.Trace
	classOf []int // by track
	columns []classColumns
	values  []float64 // of one tick's observations
}

type classColumns struct {
	field.Places
	hasPos bool
}

func newObserver(tr *trace.Trace, classes []predictor.Class) (*observer, error) {
	o := &observer{tr: tr, classOf: make([]int, len(tr.Tracks)), columns: make([]classColumns, len(classes))}
	for k, track := range tr.Tracks {
		class := slices.IndexFunc(classes, func(c predictor.Class) bool { return c.Name == track.Class })
		if class < 0 && !alike(classes) {
			return nil, fmt.Errorf("no fields are declared for its class %q", track.Class)
		}
		o.classOf[k] = max(class, 0)
		if track.Vel == nil && field.Has(classes[o.classOf[k]].Fields, field.VelName) {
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
		o.columns[class] = classColumns{field.Locate(c.Fields, find), hasPos(c)}
	}
	return o, missing
}

func (o *observer) complete(obs *predictor.Observation, ref trace.Ref) {
	obs.Class = o.classOf[ref.Track]
	columns, row := &o.columns[obs.Class], o.tr.Tracks[ref.Track].Values[int(ref.Index)*len(o.tr.Columns):]
	if q := columns.Rotation; q != nil {
		r := &obs.Rotation
		if r.X, r.Y, r.Z, r.W = row[q[0]], row[q[1]], row[q[2]], row[q[3]]; r.X == 0 && r.Y == 0 && r.Z == 0 && r.W == 0 {
			r.W = 1 // its cells have been empty so far
		}
	}
	first := len(o.values)
	for _, place := range columns.Values {
		o.values = append(o.values, row[place])
	}
	obs.Values = o.values[first:]
}
