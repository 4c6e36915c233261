package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NoColumn is the index of a column that is not there.
const NoColumn = -1

const maxColumns = 10_000

// A Header finds columns by name.
type Header struct {
	names   []string
	spelled [][2]string
}

// NewHeader returns the header with the given names.
func NewHeader(names []string) Header {
	h := Header{names: names}
	for _, name := range names {
		h.spelled = append(h.spelled, spellings(name))
	}
	return h
}

// Find returns the column that has the earliest of the folded names, or NoColumn.
func (h Header) Find(folded ...string) (int, error) {
	for _, want := range folded {
		has := func(s [2]string) bool { return s[0] == want || s[1] == want }
		if i := slices.IndexFunc(h.spelled, has); i >= 0 {
			if j := slices.IndexFunc(h.spelled[i+1:], has); j >= 0 {
				return i, fmt.Errorf("columns %d and %d are both named %q", i+1, i+j+2, h.names[i])
			}
			return i, nil
		}
	}
	return NoColumn, nil
}

// Has reports whether there is a column for each of the folded names.
func (h Header) Has(folded ...string) bool {
	return !slices.ContainsFunc(folded, func(name string) bool { i, _ := h.Find(name); return i == NoColumn })
}

// IsFeatureTable knows the tables that package export writes.
func (h Header) IsFeatureTable() bool { return h.Has("facingoffset", "npc1distance") }

// named returns the column that a flag names.
func (h Header) named(name, flag string) (int, error) {
	if i := slices.Index(h.names, name); i >= 0 {
		return i, nil
	}
	i, err := h.Find(Fold(name))
	if i == NoColumn {
		return i, fmt.Errorf("%s names the column %q, but the columns are %s", flag, name, h)
	}
	return i, err
}

func (h Header) String() string { return fmt.Sprintf("%.40q", h.names[:min(len(h.names), 30)]) }

// Choices are what the user has said of the columns.
type Choices struct {
	Columns [roles]string // the name of each role's column; "-" for none, and "" to look for one
	Where   string        // NAME=VALUE
	Ticks   bool          // prefer a column of ticks to one of times
	Extra   []Extra
}

// Knows reports whether a column with this name would be read.
func (c Choices) Knows(name string) bool {
	asked := func(e Extra) bool { return IsAmong(name, e.spellings()) }
	return IsAmong(name, knownNames) || slices.ContainsFunc(c.Extra, asked) || slices.ContainsFunc(c.Columns[:], func(chosen string) bool {
		return chosen != "" && (chosen == name || Fold(chosen) != "" && Fold(chosen) == Fold(name))
	})
}

// A Layout says where each role's cell stands in a row.
type Layout struct {
	Header
	at      [roles]int
	stored  []Role  // those that a row's Values start with
	Extra   []Extra // which follow them
	extraAt []int
	botName int // the column that tells apart the bots who share Steam id 0
	where   int
	wanted  string // the value that where's cell must have
}

// NewLayout finds the roles among the names of a table's columns.
func NewLayout(names []string, c Choices) (_ *Layout, err error) {
	if len(names) > maxColumns {
		return nil, fmt.Errorf("more columns than the limit of %d", maxColumns)
	}
	l := &Layout{Header: NewHeader(names), botName: NoColumn, where: NoColumn}
	if l.IsFeatureTable() {
		return nil, errors.New("this is a feature table, not a trace")
	}
	if err := l.assign(c); err != nil {
		return nil, err
	}
	l.stored = slices.DeleteFunc([]Role{Round, Class, ForwardX, ForwardY, ForwardZ, VX, VY, VZ}, func(r Role) bool { return !l.Uses(r) })
	if strings.HasPrefix(Fold(l.Name(ID)), "steamid") {
		l.botName, _ = l.Find(nameNames...)
	}
	if name, value, ok := strings.Cut(c.Where, "="); ok {
		l.wanted = value
		if l.where, err = l.named(name, "--where"); err != nil {
			return nil, err
		}
	}
	var missing []string
	for r := range Y + 1 {
		if !l.Uses(r) && (r != Y || !l.Uses(Z)) {
			missing = append(missing, RoleNames[r])
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("no column for %s among %s: give --columns %s=NAME", strings.Join(missing, ", "), l.Header, strings.Join(missing, "=NAME,"))
	}
	return l, l.findExtras(c.Extra)
}

// assign gives each role its chosen column or, of the rest, the one with a usual name.
func (l *Layout) assign(c Choices) (err error) {
	free := Header{l.names, slices.Clone(l.spelled)}
	for r, name := range c.Columns {
		if l.at[r] = NoColumn; name != "" && name != "-" {
			if l.at[r], err = l.named(name, "--columns"); err != nil {
				return err
			}
			free.spelled[l.at[r]] = [2]string{}
		}
	}
	for r, names := range UsualNames {
		if Role(r) == Time && c.Ticks {
			names = slices.Concat(tickNames, names)
		}
		if c.Columns[r] == "" {
			if l.at[r], err = free.Find(names...); err != nil {
				return fmt.Errorf("%w: rename one", err)
			}
		}
	}
	// A forward vector needs two axes, and gives way to an angle unless it was chosen.
	if !l.Uses(ForwardX) || !l.Uses(ForwardY) && !l.Uses(ForwardZ) || l.Uses(Facing) && c.Columns[ForwardX] == "" {
		l.at[ForwardX], l.at[ForwardY], l.at[ForwardZ] = NoColumn, NoColumn, NoColumn
	} else {
		l.at[Facing] = NoColumn
	}
	if c.Columns[VX] == "-" {
		l.at[VY], l.at[VZ] = NoColumn, NoColumn
	}
	return nil
}

// Uses reports whether a role has a column.
func (l *Layout) Uses(r Role) bool { return l.at[r] != NoColumn }

// Used marks the columns that are read.
func (l *Layout) Used() []bool {
	used := make([]bool, len(l.names))
	for i := range used {
		used[i] = slices.Contains(l.at[:], i) || slices.Contains(l.extraAt, i) || i == l.botName || i == l.where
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

// IsPlain reports whether the roles have columns of their own names, as in the plain layout.
func (l *Layout) IsPlain(among ...Role) bool {
	return !slices.ContainsFunc(append(among, Time, ID, X, Y), func(r Role) bool { return Fold(l.Name(r)) != RoleNames[r] })
}

// CountsTicks reports whether the name of the time column says that it counts ticks.
func (l *Layout) CountsTicks() bool {
	return strings.Contains(Fold(l.Name(Time)), "tick") || strings.Contains(Fold(l.Name(Time)), "frame")
}

// String returns the columns in use, as --columns would choose them.
func (l *Layout) String() string {
	var pairs []string
	for r := range roles {
		if l.Uses(r) {
			pairs = append(pairs, RoleNames[r]+"="+l.Name(r))
		}
	}
	return strings.Join(pairs, ", ")
}
