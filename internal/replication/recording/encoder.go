package recording

import (
	"encoding/binary"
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

// A sample is one observation, and becomes one line.
type sample struct {
	time   time.Duration // since the recording began
	id     uint64
	life   uint64 // changes when the avatar respawns or teleports
	class  int
	hasVel bool
	field.State
}

// An encoder makes the lines of one recording in two steps. Packing a sample is cheap,
// and is done in the tick. Turning it into text is not, and is left to the writer's goroutine.
// An encoder is read-only, so both can use it at once.
type encoder struct {
	declared Declaration
	columns  []string // of the declared fields
	classes  []class
}

type class struct {
	name              string // as a cell
	hasFacing, hasVel bool
	// hasRotation and values say what a packed sample holds after its velocity.
	hasRotation bool
	values      int
	// columns has the column of each of those numbers.
	columns []int
}

func newEncoder(d Declaration) *encoder {
	e := &encoder{declared: d}
	for _, c := range d.Classes {
		places := field.Locate(c.Fields, e.place)
		e.classes = append(e.classes, class{
			name:        csvcell.Quoted(c.Name),
			hasFacing:   field.Has(c.Fields, field.FacingName),
			hasVel:      field.Has(c.Fields, field.VelName),
			hasRotation: len(places.Rotation) > 0,
			values:      len(places.Values),
			columns:     slices.Concat(places.Rotation, places.Values),
		})
	}
	if len(d.Classes) == 0 {
		e.classes = []class{{hasFacing: true}}
	}
	return e
}

// place returns a column's place, and adds the column if it is new.
func (e *encoder) place(_ field.Field, column string) int {
	if !slices.Contains(e.columns, column) {
		e.columns = append(e.columns, column)
	}
	return slices.Index(e.columns, column)
}

// header returns the lines that start a recording.
func (e *encoder) header() []byte {
	declared, _ := json.Marshal(e.declared) // a sender has checked the steps
	text := fmt.Appendf(nil, "%s\ntime,id,mlreckon_life,class,x,y,z,facing,vx,vy,vz", csvcell.Quoted(titlePrefix+string(declared)))
	for _, name := range e.columns {
		text = fmt.Appendf(text, ",%s", csvcell.Quoted(FieldPrefix+name))
	}
	return append(text, '\n')
}

// pack appends those parts of a sample that its line will show.
func (e *encoder) pack(buf []byte, s *sample) []byte {
	classIndex := s.class
	if len(e.declared.Classes) == 0 { // threshold updates ignore the class
		classIndex = 0
	}
	c := &e.classes[classIndex]
	buf = binary.AppendUvarint(buf, uint64(s.time))
	buf = binary.AppendUvarint(buf, s.id)
	buf = binary.AppendUvarint(buf, s.life)
	buf = binary.AppendUvarint(buf, uint64(classIndex))
	buf = packFloats(buf, s.Pos.X, s.Pos.Y, s.Pos.Z)
	if c.hasFacing {
		buf = packFloats(buf, s.Facing)
	}
	if c.hasVel || s.hasVel {
		buf = append(buf, 1)
		buf = packFloats(buf, s.Vel.X, s.Vel.Y, s.Vel.Z)
	} else {
		buf = append(buf, 0)
	}
	if c.hasRotation {
		buf = packFloats(buf, s.Rotation.X, s.Rotation.Y, s.Rotation.Z, s.Rotation.W)
	}
	return packFloats(buf, s.Values[:c.values]...)
}

func packFloats(buf []byte, values ...float64) []byte {
	for _, v := range values {
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(v))
	}
	return buf
}

// An unpacker is what is left to read of some packed samples.
type unpacker []byte

func (u *unpacker) uint() uint64 {
	v, size := binary.Uvarint(*u)
	*u = (*u)[size:]
	return v
}

func (u *unpacker) float() float64 {
	bits := binary.LittleEndian.Uint64(*u)
	*u = (*u)[8:]
	return math.Float64frombits(bits)
}

// appendLines appends a line for each packed sample, with no digit lost.
func (e *encoder) appendLines(text []byte, packed unpacker) []byte {
	cells := make([]float64, len(e.columns))
	for len(packed) > 0 {
		text = e.appendLine(text, &packed, cells)
	}
	return text
}

// appendLine uses cells as scratch, with an element for each column of the declared fields.
func (e *encoder) appendLine(text []byte, u *unpacker, cells []float64) []byte {
	text = strconv.AppendFloat(text, float64(u.uint())/float64(time.Second), 'f', 6, 64)
	text = strconv.AppendUint(append(text, ','), u.uint(), 10) // the id
	text = strconv.AppendUint(append(text, ','), u.uint(), 10) // the life
	c := &e.classes[u.uint()]
	text = append(append(text, ','), c.name...)
	text = appendCells(text, u.float(), u.float(), u.float())

	unknown := math.NaN()
	if c.hasFacing {
		text = appendCells(text, trace.Wrap(u.float()))
	} else {
		text = appendCells(text, unknown)
	}
	if hasVel := u.uint() == 1; hasVel {
		text = appendCells(text, u.float(), u.float(), u.float())
	} else {
		text = appendCells(text, unknown, unknown, unknown)
	}

	for i := range cells {
		cells[i] = unknown
	}
	for _, column := range c.columns {
		cells[column] = u.float()
	}
	text = appendCells(text, cells...)
	return append(text, '\n')
}

// appendCells leaves the cell of a NaN empty.
func appendCells(text []byte, cells ...float64) []byte {
	for _, v := range cells {
		text = append(text, ',')
		if !math.IsNaN(v) {
			text = strconv.AppendFloat(text, v, 'g', -1, 64)
		}
	}
	return text
}
