package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A role is what a column means.
type role int

const (
	roleTime role = iota
	roleID
	roleX
	roleY
	roleZ
	roleFacing
	roleForwardX
	roleForwardY
	roleForwardZ
	roleVX
	roleVY
	roleVZ
	roleAlive
	roleRound
	roleWorld
	roles
)

var roleNames = [roles]string{
	"time", "id", "x", "y", "z", "facing", "forward-x", "forward-y", "forward-z", "vx", "vy", "vz", "alive", "round", "world",
}

// plainHeader is mlreckon's own layout: seconds, z up, and radians from +x towards +y.
var plainHeader = roleNames[:roleFacing+1]

var (
	tickNames = strings.Fields("tick ticks gametick servertick tickid ticknumber frame frameid framenumber framecount")
	nameNames = strings.Fields("playername username nickname name")

	// usualNames holds the folded names of each role's column, the likeliest first.
	usualNames = [roles][]string{
		roleTime: slices.Concat(suffixed(strings.Fields(
			"time t timestamp ts gametime servertime elapsed elapsedtime timesinceroundstart timesincestart unixtime datetime"),
			timeSuffixes), strings.Fields("seconds ms millis milliseconds"), tickNames),
		roleID: slices.Concat(strings.Fields(
			"steamid steamid64 playerid avatarid entityid characterid actorid agentid unitid userid netid clientid "+
				"id uuid guid uid player avatar entity character actor agent user"), nameNames),
		roleX: axisNames("x", positionStems), roleY: axisNames("y", positionStems), roleZ: axisNames("z", positionStems),
		roleFacing:   suffixed(strings.Fields("facing yaw heading orientation viewyaw rotationyaw rotation angle"), angleSuffixes),
		roleForwardX: axisNames("x", forwardStems), roleForwardY: axisNames("y", forwardStems), roleForwardZ: axisNames("z", forwardStems),
		roleVX: axisNames("x", velocityStems), roleVY: axisNames("y", velocityStems), roleVZ: axisNames("z", velocityStems),
		roleAlive: strings.Fields("alive isalive"),
		roleRound: strings.Fields("round roundnum roundnumber roundid totalroundsplayed life"),
		roleWorld: strings.Fields("room roomid match matchid matchchecksum instance instanceid world dimension map mapid mapname"),
	}
	positionStems = []string{"", "pos", "position", "loc", "location", "world", "coord"}
	forwardStems  = []string{"forward", "fwd", "facing", "look", "direction", "dir"}
	velocityStems = []string{"v", "vel", "velocity"}

	// The units that the end of a name may state.
	timeSuffixes = []suffix{
		{"", ""},
		{"s", "s"},
		{"sec", "s"},
		{"secs", "s"},
		{"seconds", "s"},
		{"ms", "ms"},
		{"msec", "ms"},
		{"millis", "ms"},
		{"milliseconds", "ms"},
		{"us", "us"},
		{"micros", "us"},
		{"ns", "ns"},
		{"nanos", "ns"},
	}
	angleSuffixes = []suffix{{"", ""}, {"rad", radians}, {"radians", radians}, {"deg", degrees}, {"degrees", degrees}}
)

type suffix struct{ text, unit string }

func suffixed(stems []string, suffixes []suffix) (names []string) {
	for _, stem := range stems {
		for _, s := range suffixes {
			names = append(names, stem+s.text)
		}
	}
	return names
}

func axisNames(axis string, stems []string) (names []string) {
	for _, stem := range stems {
		names = append(names, stem+axis, axis+stem)
	}
	return names
}

// statedUnit returns the unit that a column's name ends with, or "". The unit
// must be a word of its own, or "ts" and "items" would state one.
func statedUnit(name string, suffixes []suffix) string {
	name = strings.TrimRight(name, ")] ")
	for _, s := range suffixes[1:] {
		start := len(name) - len(s.text)
		if start < 0 || !strings.EqualFold(name[start:], s.text) {
			continue
		}
		if stem := fold(name[:start]); start == 0 || !unicode.IsLetter(rune(name[start-1])) ||
			unicode.IsUpper(rune(name[start])) && unicode.IsLower(rune(name[start-1])) ||
			stem != "t" && isKnownColumn(stem) {
			return s.unit
		}
	}
	return ""
}

// fold drops the letter case, spacing and punctuation of a column's name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func sameName(a, b string) bool { return a == b || fold(a) != "" && fold(a) == fold(b) }

// spellings returns a name folded, and folded without a note in brackets, as in "X (m)".
func spellings(name string) [2]string {
	bare, _, _ := strings.Cut(strings.ReplaceAll(name, "[", "("), "(")
	return [2]string{fold(name), fold(bare)}
}

func isKnownColumn(name string) bool {
	s := spellings(name)
	return slices.ContainsFunc(usualNames[:], func(names []string) bool {
		return slices.Contains(names, s[0]) || slices.Contains(names, s[1])
	})
}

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
	at      [roles]int
	botName int // the column that tells apart the bots who share Steam id 0
	where   int
	wanted  string // the value that where's cell must have
}

func newLayout(names []string, opts Options) (*layout, error) {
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
	// A vector is of use only with every axis that the position has.
	for _, x := range []role{roleForwardX, roleVX} {
		if !l.uses(x) || l.uses(roleY) && !l.uses(x+1) && !(x == roleForwardX && l.uses(x+2)) || !l.uses(roleY) && !l.uses(x+2) ||
			x == roleVX && l.uses(roleZ) && !l.uses(roleVZ) || x == roleForwardX && l.uses(roleFacing) && chosen[x] == "" {
			l.at[x], l.at[x+1], l.at[x+2] = noColumn, noColumn, noColumn
		}
	}
	if l.uses(roleForwardX) {
		l.at[roleFacing] = noColumn
	}
	return nil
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

func (h header) isFeatureTable() bool { return h.has("previousheading") && h.has("npc1distance") }
