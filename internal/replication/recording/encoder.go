package recording

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/mlreckon/mlreckon/internal/csvcell"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/trace"
)

// An Encoder turns batches into the lines of one recording.
type Encoder struct {
	declared Declaration
	columns  []string // of the declared fields
	classes  []class
	cells    []float64
}

type class struct {
	name        string // as a cell
	facing, vel bool
	field.Places
}

// NewEncoder returns an encoder of a sender's observations.
func NewEncoder(d Declaration) *Encoder {
	e := &Encoder{declared: d}
	for _, c := range d.Classes {
		e.classes = append(e.classes, class{
			name: csvcell.Quoted(c.Name), facing: field.Has(c.Fields, field.FacingName), vel: field.Has(c.Fields, field.VelName),
			Places: field.Locate(c.Fields, e.place),
		})
	}
	e.cells = make([]float64, len(e.columns))
	return e
}

// place returns a column's place, and adds the column if it is new.
func (e *Encoder) place(_ field.Field, column string) int {
	if !slices.Contains(e.columns, column) {
		e.columns = append(e.columns, column)
	}
	return slices.Index(e.columns, column)
}

// AppendHeader appends the lines that start a recording.
func (e *Encoder) AppendHeader(buf []byte) []byte {
	declared, _ := json.Marshal(e.declared) // a sender has checked the steps
	buf = fmt.Appendf(buf, "%s\ntime,id,mlreckon_life,class,x,y,z,facing,vx,vy,vz", csvcell.Quoted(titlePrefix+string(declared)))
	for _, name := range e.columns {
		buf = append(append(buf, ','), csvcell.Quoted(FieldPrefix+name)...)
	}
	return append(buf, '\n')
}

// Append appends a line for each observation of a batch, with no digit lost.
func (e *Encoder) Append(buf []byte, b *Batch) []byte {
	values := b.values
	for i := range b.samples {
		s := &b.samples[i]
		buf, values = e.appendLine(buf, s, values[:s.values]), values[s.values:]
	}
	return buf
}

func (e *Encoder) appendLine(buf []byte, s *sample, values []float64) []byte {
	c, unknown := &class{facing: true}, math.NaN()
	if len(e.classes) > 0 {
		c = &e.classes[s.Class]
	}
	facing, vel := trace.Wrap(s.Facing), s.Vel
	if !c.facing {
		facing = unknown
	}
	if !c.vel && !s.HasVel {
		vel = trace.Vec{X: unknown, Y: unknown, Z: unknown}
	}
	for i := range e.cells {
		e.cells[i] = unknown
	}
	for i, place := range c.Rotation {
		e.cells[place] = [...]float64{s.Rotation.X, s.Rotation.Y, s.Rotation.Z, s.Rotation.W}[i]
	}
	for i, place := range c.Values {
		e.cells[place] = values[i]
	}

	buf = strconv.AppendFloat(buf, float64(s.t)/float64(time.Second), 'f', 6, 64)
	buf = strconv.AppendUint(append(buf, ','), s.ID, 10)
	buf = strconv.AppendUint(append(buf, ','), s.life, 10)
	buf = append(append(buf, ','), c.name...)
	buf = appendCells(buf, s.Pos.X, s.Pos.Y, s.Pos.Z, facing, vel.X, vel.Y, vel.Z)
	return append(appendCells(buf, e.cells...), '\n')
}

func appendCells(buf []byte, cells ...float64) []byte {
	for _, v := range cells {
		if buf = append(buf, ','); !math.IsNaN(v) {
			buf = strconv.AppendFloat(buf, v, 'g', -1, 64)
		}
	}
	return buf
}
