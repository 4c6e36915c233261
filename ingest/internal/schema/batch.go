package schema

import (
	"cmp"
	"math"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/trace"
)

// A Batch is the rows of one block.
type Batch struct {
	Rows
	Facts
	IDs   Texts // of each row
	World Texts // of each row, a text for each of [Layout.Worlds]

	labels  Texts
	labelAt []int // each label's place in Values
}

// Reset empties b for *rows of the given layout, and keeps its memory.
func (b *Batch) Reset(l *Layout) {
	*b = Batch{
		Rows: Rows{l, b.Samples[:0], b.Lines[:0], b.Values[:0]},
		IDs:  b.IDs.emptied(), World: b.World.emptied(), labels: b.labels.emptied(), labelAt: b.labelAt[:0],
	}
}

// A row is a table's row, as it concerns one avatar.
type row struct {
	*avatarColumns
	line  int
	cells [][]byte
}

func (r *row) cell(role Role) []byte {
	if column := r.at[role]; column != NoColumn {
		return r.cells[column]
	}
	return nil
}

// AddRow is a [table.RowFunc].
func (b *Batch) AddRow(line int, cells [][]byte) error {
	if b.where != NoColumn && string(cells[b.where]) != b.wanted {
		b.Filtered++
		return nil
	}
	if b.repeatsHeader(&row{&b.avatars[0], line, cells}) {
		return nil
	}
	for i := range b.avatars {
		if err := b.add(&row{&b.avatars[i], line, cells}); err != nil {
			return err
		}
	}
	return nil
}

// repeatsHeader reports whether a row is the header again, as where files were joined end to end.
func (l *Layout) repeatsHeader(r *row) bool {
	named := func(role Role) bool { return r.at[role] == NoColumn || string(r.cell(role)) == l.names[r.at[role]] }
	return !startsLikeANumber(r.cell(X)) && named(X) && named(Y) && named(Z)
}

func (b *Batch) add(r *row) (err error) {
	s := trace.Sample{Pos: trace.Vec{X: math.NaN()}}
	dead := false
	if b.CanDie() {
		dead, err = b.isDead(r)
		if err != nil {
			return err
		}
	}
	switch {
	case dead:
		b.Values = append(b.Values, make([]float64, b.Width())...)
	case isBlank(r.cell(X)) && isBlank(r.cell(Y)) && isBlank(r.cell(Z)): // as parsers write for a player who is not in the game
		b.Unplaced++
		return nil
	default:
		if err := b.state(&s, r); err != nil {
			return err
		}
	}
	s.T, err = b.time(r.cell(Time), r.line)
	if err != nil {
		return b.badCell(r, b.at[Time], err)
	}
	for _, column := range b.idPrefix {
		b.IDs.extend(r.cells[column])
	}
	switch id := r.cell(ID); {
	case r.at[ID] == NoColumn:
		b.IDs.add([]byte(r.id))
	case r.name != NoColumn && (len(id) == 0 || b.steamIDs && (string(id) == "0" || string(id) == "0.0")):
		b.IDs.add(r.cells[r.name])
	default:
		b.IDs.add(id)
	}
	for _, column := range b.worlds {
		b.World.add(r.cells[column])
	}
	b.Samples = append(b.Samples, s)
	b.Lines = append(b.Lines, int32(r.line))
	return nil
}

func (b *Batch) badCell(r *row, column int, cause error) error {
	if len(r.cells[column]) == 0 {
		return table.Errorf(r.line, "column %q is empty", b.names[column])
	}
	return table.Errorf(r.line, "%.40q in column %q %w", r.cells[column], b.names[column], cause)
}

// CanDie reports whether a column may mark a row as dead.
func (l *Layout) CanDie() bool { return l.Uses(Alive) || l.Uses(Dead) || l.Uses(Health) }

func (b *Batch) isDead(r *row) (bool, error) {
	for _, role := range [...]Role{Alive, Dead} {
		if r.at[role] == NoColumn {
			continue
		}
		switch truth, err := parseTruth(r.cell(role)); {
		case err != nil:
			return false, b.badCell(r, r.at[role], err)
		case truth == (role == Dead):
			return true, nil
		}
	}
	// A health of zero means death only if the avatar is also at the origin.
	var unnoted table.Numbers
	if health, err := unnoted.Parse(r.cell(Health), r.line); err != nil || health > 0 {
		return false, nil //nolint:nilerr // only a number is evidence
	}
	for role := X; role <= Z; role++ {
		if v, err := unnoted.Parse(r.cell(role), r.line); v != 0 || err != nil && !isBlank(r.cell(role)) {
			return false, nil
		}
	}
	return true, nil
}

// state reads all of a living avatar's row but its time and id.
func (b *Batch) state(s *trace.Sample, r *row) (err error) {
	var pos [3]float64
	for axis, column := range r.at[X : Z+1] {
		if column != NoColumn && (axis == 0 || len(r.cells[column]) > 0) {
			v, err := b.Parse(r.cells[column], r.line)
			if err == nil && math.Abs(v) <= maxCoordinate {
				pos[axis] = v
				if b.Filled[axis] == 0 {
					b.Filled[axis] = r.line
				}
				continue
			}
			if axis == 0 || !isBlank(r.cells[column]) {
				return b.badCell(r, column, cmp.Or(err, errTooFar))
			}
		}
		if b.Uses(X + Role(axis)) {
			pos[axis] = Absent
			b.Empty[axis] = cmp.Or(b.Empty[axis], r.line)
		}
	}
	s.Pos = trace.Vec{X: pos[0], Y: pos[1], Z: pos[2]}
	for _, role := range b.stored {
		v, err := b.optional(r, role)
		if err != nil {
			return err
		}
		b.Values = append(b.Values, v)
	}
	s.Facing, err = b.optional(r, Facing)
	if err != nil || b.Extra == nil {
		return err
	}
	return b.extras(r)
}

// optional returns the number in a role's cell, or NaN if there is none.
func (b *Batch) optional(r *row, role Role) (float64, error) {
	cell := r.cell(role)
	switch {
	case role == Round:
		return b.round(cell), nil
	case role == Class && len(cell) > 0:
		return b.label(cell), nil
	case len(cell) == 0:
		return math.NaN(), nil
	}
	switch v, err := b.Parse(cell, r.line); {
	case err == nil && math.Abs(v) <= maxCoordinate:
		return v, nil
	case isBlank(cell):
		return math.NaN(), nil
	default:
		return 0, b.badCell(r, r.at[role], cmp.Or(err, errTooFar))
	}
}
