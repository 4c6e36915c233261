package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const noColumn = -1

// A header finds columns by name.
type header struct {
	names   []string
	spelled [][2]string
}

func newHeader(names []string) header {
	h := header{names: names}
	for _, name := range names {
		h.spelled = append(h.spelled, spellings(name))
	}
	return h
}

// find returns the column that has the earliest of the folded names, or noColumn.
func (h header) find(folded ...string) (int, error) {
	for _, want := range folded {
		has := func(s [2]string) bool { return s[0] == want || s[1] == want }
		if i := slices.IndexFunc(h.spelled, has); i >= 0 {
			if j := slices.IndexFunc(h.spelled[i+1:], has); j >= 0 {
				return i, fmt.Errorf("columns %d and %d are both named %q", i+1, i+j+2, h.names[i])
			}
			return i, nil
		}
	}
	return noColumn, nil
}

func (h header) has(folded ...string) bool {
	i, _ := h.find(folded...)
	return i != noColumn
}

// named returns the column that a flag names.
func (h header) named(name, flag string) (int, error) {
	if i := slices.Index(h.names, name); i >= 0 {
		return i, nil
	}
	i, err := h.find(fold(name))
	if i == noColumn {
		return i, fmt.Errorf("%s names the column %q, but the columns are %s", flag, name, h)
	}
	return i, err
}

func (h header) String() string { return fmt.Sprintf("%.40q", h.names[:min(len(h.names), 30)]) }

// A layout says where each role's cell stands in a row.
type layout struct {
	header
	at        [roles]int
	botName   int // the column that tells apart the bots who share Steam id 0
	where     int
	hasExtras bool
	wanted    string // the value that where's cell must have
}

func newLayout(names []string, opts Options) (*layout, error) {
	if len(names) > MaxColumns {
		return nil, fmt.Errorf("more columns than the limit of %d", MaxColumns)
	}
	l := &layout{header: newHeader(names), botName: noColumn, where: noColumn}
	if l.isFeatureTable() {
		return nil, errors.New("this is a feature table, not a trace")
	}
	chosen, err := opts.chosenColumns()
	if err != nil {
		return nil, err
	}
	if err := l.assign(chosen, opts.TickRate != 0); err != nil {
		return nil, err
	}
	l.hasExtras = l.hasVelocity() || slices.ContainsFunc([]role{roleForwardX, roleAlive, roleRound}, l.uses)
	if strings.HasPrefix(fold(l.name(roleID)), "steamid") {
		l.botName, _ = l.find(nameNames...)
	}
	if name, value, ok := strings.Cut(opts.Where, "="); ok {
		l.wanted = value
		if l.where, err = l.named(name, "--where"); err != nil {
			return nil, err
		}
	}
	return l, l.checkComplete()
}

// assign gives each role its chosen column or, of the rest, the one with a usual name.
func (l *layout) assign(chosen [roles]string, ticks bool) (err error) {
	free := header{l.names, slices.Clone(l.spelled)}
	for r, name := range chosen {
		if l.at[r] = noColumn; name != "" && name != "-" {
			if l.at[r], err = l.named(name, "--columns"); err != nil {
				return err
			}
			free.spelled[l.at[r]] = [2]string{}
		}
	}
	for r, names := range usualNames {
		if chosen[r] != "" {
			continue
		}
		if role(r) == roleTime && ticks {
			names = slices.Concat(tickNames, names)
		}
		if l.at[r], err = free.find(names...); err != nil {
			return fmt.Errorf("%w: rename one", err)
		}
	}
	// A forward vector needs two axes, and gives way to an angle unless it was chosen.
	if !l.uses(roleForwardX) || !l.uses(roleForwardY) && !l.uses(roleForwardZ) || l.uses(roleFacing) && chosen[roleForwardX] == "" {
		l.drop(roleForwardX, roleForwardY, roleForwardZ)
	} else {
		l.drop(roleFacing)
	}
	if chosen[roleVX] == "-" {
		l.drop(roleVX, roleVY, roleVZ)
	}
	return nil
}

func (l *layout) drop(unused ...role) {
	for _, r := range unused {
		l.at[r] = noColumn
	}
}

func (l *layout) checkComplete() error {
	var missing, pairs []string
	for _, r := range []role{roleTime, roleID, roleX, roleY} {
		if !l.uses(r) && (r != roleY || !l.uses(roleZ)) {
			missing, pairs = append(missing, roleNames[r]), append(pairs, roleNames[r]+"=NAME")
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("no column for %s among %s: give --columns %s", strings.Join(missing, ", "), l.header, strings.Join(pairs, ","))
}

func (l *layout) uses(r role) bool { return l.at[r] != noColumn }

func (l *layout) hasVelocity() bool { return l.uses(roleVX) || l.uses(roleVY) || l.uses(roleVZ) }

// name returns the name of a role's column, or "".
func (l *layout) name(r role) string {
	if !l.uses(r) {
		return ""
	}
	return l.names[l.at[r]]
}

// isPlain reports whether the roles up to last have the names of [plainHeader].
func (l *layout) isPlain(last role) bool {
	for r := range last + 1 {
		if fold(l.name(r)) != roleNames[r] {
			return false
		}
	}
	return true
}

// isCounterStrike knows the output of the demo parsers, which has z up and degrees.
func (l *layout) isCounterStrike() bool {
	return l.has("steamid", "steamid64") && l.has("tick") && l.has("x") && l.has("y") && l.has("z")
}

// isHubs knows the logs of Mozilla Hubs, which have y up.
func (l *layout) isHubs() bool { return l.has("uuid") && l.has("room") && l.has("positiony") }

func (h header) isFeatureTable() bool { return h.has("facingoffset") && h.has("npc1distance") }

// describe returns the columns in use, as --columns would choose them.
func (l *layout) describe() string {
	var pairs []string
	for r := range roles {
		if l.uses(r) {
			pairs = append(pairs, roleNames[r]+"="+l.name(r))
		}
	}
	return strings.Join(pairs, ", ")
}
