package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
)

const maxColumns = 10_000

// Choices are what the user has said of the columns.
type Choices struct {
	Columns [roles]string // the name of each role's column; "-" for none, and "" to look for one
	Worlds  []string      // Columns[World] and any before it
	Where   string        // NAME=VALUE
	Ticks   bool          // prefer a column of ticks to one of times
	Lists   []string      // see [table.Hints]
	Extra   []Extra

	IDPrefix   []string // columns that make up the id together with Columns[ID], as a team does with a shirt number
	NeedFacing bool

	// Remembered fills in what these choices leave open, as far as the file has its columns.
	Remembered *Choices
}

// Hints returns what the formats need to know of names.
func (c Choices) Hints() table.Hints {
	if c.Lists == nil && c.Remembered != nil {
		c.Lists = c.Remembered.Lists
	}
	is := func(r Role) func(string) bool {
		return func(name string) bool { return IsAmong(name, UsualNames[r]) || c.chose(name, r, r+1) }
	}
	return table.Hints{
		Known: func(name string) bool {
			asked := func(e Extra) bool { return IsAmong(name, e.spellings()) }
			return IsAmong(name, knownNames) || slices.ContainsFunc(c.Extra, asked) || c.chose(name, 0, roles)
		},
		IsPosition: is(X),
		IsTime:     is(Time),
		IsID:       is(ID),
		Lists:      c.Lists,
	}
}

// chose reports whether a name was chosen for one of the roles [from, to).
func (c Choices) chose(name string, from, to Role) bool {
	return slices.ContainsFunc(c.Columns[from:to], sameName(name)) ||
		from <= ID && ID < to && slices.ContainsFunc(c.IDPrefix, sameName(name)) ||
		c.Remembered != nil && c.Remembered.chose(name, from, to)
}

func sameName(a string) func(b string) bool {
	return func(b string) bool { return b != "" && (a == b || Fold(a) != "" && Fold(a) == Fold(b)) }
}

// IsWorld reports whether a column of this name tells worlds apart.
func (c Choices) IsWorld(name string) bool {
	if c.Worlds == nil {
		return IsAmong(name, UsualNames[World])
	}
	return slices.ContainsFunc(c.Worlds, sameName(name))
}

// For returns the choices that hold for a file, with the remembered ones that fit it.
func (c Choices) For(h Header) Choices {
	if c.Remembered == nil {
		return c
	}
	absent := func(name string) bool { i, _ := h.named(name, ""); return i == NoColumn && name != "-" }
	if c.Columns[ID] == "" && !absent(c.Remembered.Columns[ID]) && !slices.ContainsFunc(c.Remembered.IDPrefix, absent) {
		c.IDPrefix = c.Remembered.IDPrefix
	}
	for r, name := range c.Remembered.Columns {
		if c.Columns[r] == "" && name != "" && !absent(name) {
			c.Columns[r] = name
		}
	}
	if c.Worlds == nil && !slices.ContainsFunc(c.Remembered.Worlds, absent) {
		c.Worlds = c.Remembered.Worlds
	}
	if name, _, ok := strings.Cut(c.Remembered.Where, "="); ok && c.Where == "" && !absent(name) {
		c.Where = c.Remembered.Where
	}
	return c
}

// avatarColumns are the columns that describe one avatar.
type avatarColumns struct {
	id      string // if no column gives it
	at      [roles]int
	extraAt []int
	name    int // the column that stands in for an empty id
}

// A Layout says where each role's cell stands in a row.
type Layout struct {
	Header
	Extra []Extra

	avatars  []avatarColumns // one, unless the table has columns for each avatar
	at       [roles]int      // of the first avatar that has the role
	stored   []Role          // those that a row's Values start with; the extras follow
	steamIDs bool            // bots all have id 0
	idPrefix []int
	worlds   []int
	where    int
	wanted   string // the value that where's cell must have
}

// NewLayout finds the roles among the names of a table's columns.
func NewLayout(names []string, c Choices) (_ *Layout, err error) {
	if len(names) > maxColumns {
		return nil, fmt.Errorf("more columns than the limit of %d", maxColumns)
	}
	l := &Layout{Header: NewHeader(names), Extra: c.Extra, where: NoColumn}
	if l.IsFeatureTable() {
		return nil, errors.New("this is a feature table, not a trace")
	}
	c = c.For(l.Header)
	if err := l.findAvatars(c); err != nil {
		return nil, err
	}
	if err := l.findWorlds(c); err != nil {
		return nil, err
	}
	for _, name := range c.IDPrefix {
		column, err := l.named(name, "--columns")
		if err != nil {
			return nil, err
		}
		l.idPrefix = append(l.idPrefix, column)
	}
	l.stored = slices.DeleteFunc([]Role{Round, Class, ForwardX, ForwardY, ForwardZ, VX, VY, VZ}, func(r Role) bool { return !l.Uses(r) })
	l.steamIDs = strings.HasPrefix(Fold(l.Name(ID)), "steamid")
	if name, value, ok := strings.Cut(c.Where, "="); ok {
		l.wanted = value
		l.where, err = l.named(name, "--where")
		if err != nil {
			return nil, err
		}
	}
	return l, l.checkComplete(c.NeedFacing)
}

func (l *Layout) findAvatars(c Choices) error {
	whole, err := l.assign(c)
	if err != nil {
		return err
	}
	if whole.at[X] == NoColumn {
		l.avatars, err = l.wideAvatars(c, whole.at[ID] != NoColumn)
		if err != nil {
			return err
		}
	}
	if l.avatars == nil {
		l.avatars = []avatarColumns{whole}
	}
	l.at = l.avatars[0].at
	for _, s := range l.avatars {
		for r := range roles {
			if !l.Uses(r) {
				l.at[r] = s.at[r]
			}
		}
	}
	return nil
}

func (l *Layout) findWorlds(c Choices) error {
	for _, name := range c.Worlds {
		if _, err := l.named(name, "--columns"); err != nil && name != "-" {
			return err
		}
	}
	for i, name := range l.names {
		if c.IsWorld(name) && (c.Worlds != nil || !slices.Contains(l.at[:], i)) {
			l.worlds = append(l.worlds, i)
		}
	}
	return nil
}

// assign gives each role its chosen column or, of the rest, the one with a usual name.
func (h Header) assign(c Choices) (s avatarColumns, err error) {
	s.id = "1"
	free := Header{h.names, slices.Clone(h.spelled)}
	for r, name := range c.Columns {
		s.at[r] = NoColumn
		if name != "" && name != "-" && Role(r) != World {
			s.at[r], err = h.named(name, "--columns")
			if err != nil {
				return s, err
			}
			free.spelled[s.at[r]] = [2]string{}
		}
	}
	for r, names := range UsualNames {
		if Role(r) == Time && c.Ticks {
			names = slices.Concat(tickNames, names)
		}
		if c.Columns[r] == "" && Role(r) != World {
			s.at[r], err = free.Find(names...)
			if err != nil {
				return s, fmt.Errorf("%w: rename one", err)
			}
		}
	}
	// A forward vector needs two axes, and gives way to an angle unless it was chosen.
	has := func(r Role) bool { return s.at[r] != NoColumn }
	if !has(ForwardX) || !has(ForwardY) && !has(ForwardZ) || has(Facing) && c.Columns[ForwardX] == "" {
		s.at[ForwardX], s.at[ForwardY], s.at[ForwardZ] = NoColumn, NoColumn, NoColumn
	} else {
		s.at[Facing] = NoColumn
	}
	if c.Columns[VX] == "-" {
		s.at[VY], s.at[VZ] = NoColumn, NoColumn
	}
	s.name, _ = h.Find(nameNames...)
	s.extraAt, err = h.findExtras(c.Extra)
	return s, err
}

func (l *Layout) checkComplete(needFacing bool) error {
	var missing []string
	for _, r := range []Role{Time, X, Y} {
		if !l.Uses(r) && (r != Y || !l.Uses(Z)) {
			missing = append(missing, RoleNames[r])
		}
	}
	if needFacing && !l.Uses(Facing) && !l.Uses(ForwardX) {
		missing = append(missing, RoleNames[Facing])
	}
	if missing != nil {
		return fmt.Errorf("no column for %s among %s: give --columns %s=NAME", strings.Join(missing, ", "), l.Header, strings.Join(missing, "=NAME,"))
	}
	for k, e := range l.Extra {
		if !slices.ContainsFunc(l.avatars, func(s avatarColumns) bool { return s.extraAt[k] != NoColumn }) {
			return fmt.Errorf("no column %q among %s", e.Name, l.Header)
		}
	}
	return nil
}

// Uses reports whether a role has a column. For worlds, see [Layout.Worlds].
func (l *Layout) Uses(r Role) bool { return l.at[r] != NoColumn }

// NamesAvatars reports whether the table says whose each row is.
func (l *Layout) NamesAvatars() bool { return l.Uses(ID) || len(l.avatars) > 1 }

// Worlds returns the names of the columns that tell worlds apart.
func (l *Layout) Worlds() (names []string) {
	for _, column := range l.worlds {
		names = append(names, l.names[column])
	}
	return names
}

// Used marks the columns that are read.
func (l *Layout) Used() []bool {
	used := make([]bool, len(l.names))
	columns := slices.Concat([]int{l.where}, l.worlds, l.idPrefix)
	for _, s := range l.avatars {
		columns = append(append(append(columns, s.at[:]...), s.extraAt...), s.name)
	}
	for _, column := range columns {
		if column != NoColumn {
			used[column] = true
		}
	}
	return used
}

// Name returns the name of a role's column, or "".
func (l *Layout) Name(r Role) string {
	if !l.Uses(r) {
		return ""
	}
	return l.names[l.at[r]]
}

// IsPlain reports whether time, id, x, y and the given roles have columns of their own names.
func (l *Layout) IsPlain(also ...Role) bool {
	return !slices.ContainsFunc(append(also, Time, ID, X, Y), func(r Role) bool { return Fold(l.Name(r)) != RoleNames[r] })
}

// CountsTicks reports whether the name of the time column says that it counts ticks.
func (l *Layout) CountsTicks() bool {
	return strings.Contains(Fold(l.Name(Time)), "tick") || strings.Contains(Fold(l.Name(Time)), "frame")
}

// String returns the columns in use, as --columns would choose them.
func (l *Layout) String() string {
	var pairs []string
	for r := range roles {
		if r == ID {
			for _, column := range l.idPrefix {
				pairs = append(pairs, "id="+l.names[column])
			}
		}
		if l.Uses(r) {
			pairs = append(pairs, RoleNames[r]+"="+l.Name(r))
		}
	}
	for _, name := range l.Worlds() {
		pairs = append(pairs, "world="+name)
	}
	if len(l.avatars) > 1 {
		pairs = append(pairs, fmt.Sprintf("and likewise for %d more", len(l.avatars)-1))
	}
	return strings.Join(pairs, ", ")
}
