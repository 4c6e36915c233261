package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

// An extra is what few layouts have of a row. The others do not pay for it.
type extra struct {
	forward, vel trace.Vec // in the file's axes; NaN where missing
	life         uint32    // a hash of the round, or dead
}

const dead = 0

// A batch is the parsed rows of one block, in the file's own units and axes.
type batch struct {
	*layout
	samples []trace.Sample
	extras  []extra
	lines   []int32
	ids     []byte // end to end
	idEnds  []int32
	facts
}

// facts are what a run of rows shows about the file as a whole.
// A field that holds a line is the first such line, or 0.
type facts struct {
	numerals
	date, clock      int    // a time is a date; is a number
	filled, empty    [3]int // by axis
	unplaced, others int    // counts of rows with no position, and that --where left out
	worlds           []sighting
}

// A sighting is the first line with some value.
type sighting struct {
	value string
	line  int
}

func (f *facts) add(later facts) {
	f.numerals.add(later.numerals)
	f.date, f.clock = cmp.Or(f.date, later.date), cmp.Or(f.clock, later.clock)
	for axis := range f.filled {
		f.filled[axis], f.empty[axis] = cmp.Or(f.filled[axis], later.filled[axis]), cmp.Or(f.empty[axis], later.empty[axis])
	}
	f.unplaced, f.others = f.unplaced+later.unplaced, f.others+later.others
	for _, w := range later.worlds {
		f.sawWorld([]byte(w.value), w.line)
	}
}

// sawWorld keeps the first two worlds, which is enough to refuse a file.
func (f *facts) sawWorld(value []byte, line int) {
	if len(f.worlds) == 0 || len(f.worlds) == 1 && f.worlds[0].value != string(value) {
		f.worlds = append(f.worlds, sighting{string(value), line})
	}
}

func (b *batch) reset() {
	b.samples, b.extras, b.lines, b.ids, b.idEnds = b.samples[:0], b.extras[:0], b.lines[:0], b.ids[:0], b.idEnds[:0]
	b.facts = facts{}
}

// addRow is a [rowFunc].
func (b *batch) addRow(line int, cells [][]byte) error {
	if b.where != noColumn && string(cells[b.where]) != b.wanted {
		b.others++
		return nil
	}
	var (
		s   trace.Sample
		e   = extra{life: dead + 1}
		err error
	)
	if b.hasExtras {
		if e, err = b.extra(line, cells); err != nil {
			return err
		}
	}
	if e.life != dead {
		if b.isUnplaced(cells) {
			b.unplaced++
			return nil
		}
		if err := b.pose(&s, line, cells); err != nil {
			return err
		}
	}
	if s.T, err = b.time(cells[b.at[roleTime]], line); err != nil {
		return b.badCell(roleTime, line, cells, err)
	}
	id := cells[b.at[roleID]]
	if b.botName != noColumn && (len(id) == 0 || string(id) == "0" || string(id) == "0.0") {
		id = cells[b.botName]
	}
	if b.uses(roleWorld) {
		b.sawWorld(cells[b.at[roleWorld]], line)
	}
	b.samples, b.lines = append(b.samples, s), append(b.lines, int32(line))
	b.ids = append(b.ids, id...)
	b.idEnds = append(b.idEnds, int32(len(b.ids)))
	if b.hasExtras {
		b.extras = append(b.extras, e)
	}
	return nil
}

func (b *batch) badCell(r role, line int, cells [][]byte, cause error) error {
	if len(cells[b.at[r]]) == 0 {
		return errorAt(line, "column %q is empty", b.name(r))
	}
	return errorAt(line, "%.40q in column %q %w", cells[b.at[r]], b.name(r), cause)
}

// isUnplaced reports whether a row has no position at all, as parsers write
// for a player who is not in the game.
func (b *batch) isUnplaced(cells [][]byte) bool {
	for _, column := range b.at[roleX : roleZ+1] {
		if column != noColumn && !isMissing(cells[column]) {
			return false
		}
	}
	return true
}

var errTooFar = errors.New("is past the limit of 1e12")

func (b *batch) pose(s *trace.Sample, line int, cells [][]byte) error {
	var pos [3]float64
	for axis, column := range b.at[roleX : roleZ+1] {
		if column == noColumn {
			continue
		}
		v, err := b.parse(cells[column], line)
		switch {
		case err == nil && math.Abs(v) <= MaxCoordinate:
			if pos[axis] = v; b.filled[axis] == 0 {
				b.filled[axis] = line
			}
		case axis > 0 && isMissing(cells[column]):
			b.empty[axis] = cmp.Or(b.empty[axis], line)
		default:
			return b.badCell(roleX+role(axis), line, cells, cmp.Or(err, errTooFar))
		}
	}
	var err error
	s.Pos = trace.Vec{X: pos[0], Y: pos[1], Z: pos[2]}
	s.Facing, err = b.optional(roleFacing, line, cells)
	return err
}

// optional returns the number in a role's cell, or NaN if there is none.
func (b *batch) optional(r role, line int, cells [][]byte) (float64, error) {
	if !b.uses(r) || len(cells[b.at[r]]) == 0 {
		return math.NaN(), nil
	}
	cell := cells[b.at[r]]
	v, err := b.parse(cell, line)
	switch {
	case err == nil && math.Abs(v) <= MaxCoordinate:
		return v, nil
	case isMissing(cell) || bytes.EqualFold(cell, []byte("nan")):
		return math.NaN(), nil
	}
	return 0, b.badCell(r, line, cells, cmp.Or(err, errTooFar))
}

func (b *batch) extra(line int, cells [][]byte) (e extra, err error) {
	if b.uses(roleAlive) {
		switch string(bytes.ToLower(cells[b.at[roleAlive]])) {
		case "1", "1.0", "true", "t", "yes", "y":
		case "0", "0.0", "false", "f", "no", "n", "":
			return extra{life: dead}, nil
		default:
			return e, b.badCell(roleAlive, line, cells, errors.New("is neither true nor false"))
		}
	}
	if e.life = dead + 1; b.uses(roleRound) {
		e.life = max(e.life, crc32.ChecksumIEEE(cells[b.at[roleRound]]))
	}
	if e.forward, err = b.vector(roleForwardX, line, cells); err != nil {
		return e, err
	}
	e.vel, err = b.vector(roleVX, line, cells)
	return e, err
}

// vector returns the three roles from x on. An axis with no value is NaN.
func (b *batch) vector(x role, line int, cells [][]byte) (_ trace.Vec, err error) {
	var v [3]float64
	for axis := range v {
		if v[axis], err = b.optional(x+role(axis), line, cells); err != nil {
			return trace.Vec{}, err
		}
	}
	return trace.Vec{X: v[0], Y: v[1], Z: v[2]}, nil
}

// fillIn returns v, with each axis that has no value taken from spare.
func fillIn(v, spare trace.Vec) trace.Vec {
	or := func(value, spare float64) float64 {
		if math.IsNaN(value) {
			return spare
		}
		return value
	}
	return trace.Vec{X: or(v.X, spare.X), Y: or(v.Y, spare.Y), Z: or(v.Z, spare.Z)}
}
