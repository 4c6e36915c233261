// Package schema says what a table's columns mean, and parses its rows.
package schema

import (
	"slices"
	"strings"
	"unicode"
)

// A Role is what a column means.
type Role int

// The roles. The three of a vector stand together.
const (
	Time Role = iota
	ID
	X
	Y
	Z
	Facing
	ForwardX
	ForwardY
	ForwardZ
	VX
	VY
	VZ
	Alive
	Dead
	Health
	Round
	World
	Class
	roles
)

// RoleNames are as --columns spells them. The first six are the plain layout's header.
var RoleNames = [roles]string{
	"time", "id", "x", "y", "z", "facing", "forward-x", "forward-y", "forward-z", "vx", "vy", "vz", "alive", "dead", "health", "round", "world", "class",
}

// OwnLife is a column for the round that only mlreckon writes. It guarantees the plain layout's units.
const OwnLife = "mlreckon_life"

var (
	tickNames = strings.Fields("tick ticks gametick servertick tickid ticknumber frame frameid framenumber framecount")
	nameNames = strings.Fields("playername username nickname name")

	// UsualNames holds the folded names of each role's column, the likeliest first.
	UsualNames = [roles][]string{
		Time: slices.Concat(withUnits(Time, "time t timestamp ts gametime servertime elapsed elapsedtime "+
			"timesinceroundstart timesincestart unixtime datetime"), strings.Fields("seconds ms millis milliseconds"), tickNames),
		ID: slices.Concat(strings.Fields("steamid steamid64 playerid avatarid entityid characterid actorid agentid unitid "+
			"userid netid clientid id uuid guid uid player avatar entity character actor agent user"), nameNames,
			strings.Fields("trackid objectid personid pedid pedestrianid participantid vehicleid carid botid nflid")),
		X: positionNames("x"), Y: positionNames("y"), Z: positionNames("z"),
		Facing:   withUnits(Facing, "facing yaw heading orientation viewyaw rotationyaw rotation angle"),
		ForwardX: withAxis("x", forwardStems), ForwardY: withAxis("y", forwardStems), ForwardZ: withAxis("z", forwardStems),
		VX: withAxis("x", velocityStems), VY: withAxis("y", velocityStems), VZ: withAxis("z", velocityStems),
		Alive:  strings.Fields("alive isalive"),
		Round:  strings.Fields("round roundnum roundnumber roundid totalroundsplayed life period periodid half " + Fold(OwnLife)),
		World:  worldNames(),
		Dead:   strings.Fields("dead isdead"),
		Health: strings.Fields("health hp hitpoints"),
		Class:  {"class"},
	}
	knownNames    = slices.Concat(UsualNames[:]...)
	forwardStems  = []string{"forward", "fwd", "facing", "look", "direction", "dir"}
	velocityStems = []string{"v", "vel", "velocity"}
	rotationStems = []string{"q", "quat", "quaternion", "rot", "rotation", "orientation", "rotq", "rotationq"}

	// unitEndings are how the end of a name may state a unit. Each list starts with the flag's spelling.
	unitEndings = map[Role][][]string{
		Time:   {{"s", "sec", "secs", "seconds"}, {"ms", "msec", "millis", "milliseconds"}, {"us", "micros"}, {"ns", "nanos"}},
		Facing: {{"radians", "rad"}, {"degrees", "deg"}},
	}
)

func withUnits(r Role, stems string) (names []string) {
	for stem := range strings.FieldsSeq(stems) {
		names = append(names, stem)
		for _, ending := range slices.Concat(unitEndings[r]...) {
			names = append(names, stem+ending)
		}
	}
	return names
}

func worldNames() []string {
	names := strings.Fields("matchchecksum runid playid demofile")
	for stem := range strings.FieldsSeq("match game session zone scene level room instance world dimension map server lobby arena realm episode trial replay demo") {
		for _, ending := range []string{"", "id", "name", "number", "num", "index", "uuid", "guid"} {
			names = append(names, stem+ending)
		}
	}
	return names
}

func positionNames(axis string) []string {
	return append(withAxis(axis, []string{"", "pos", "position", "loc", "location", "world", "coord"}), axis+"m", axis+"cm", axis+"mm")
}

func withAxis(axis string, stems []string) (names []string) {
	for _, stem := range stems {
		names = append(names, stem+axis, axis+stem)
	}
	return names
}

// StatedUnit returns the unit that the name of a role's column ends with, or "".
// The unit must be a word of its own, or "ts" and "items" would state one.
func (l *Layout) StatedUnit(r Role) string {
	name := strings.TrimRight(l.Name(r), ")] ")
	for _, endings := range unitEndings[r] {
		for _, ending := range endings {
			start := len(name) - len(ending)
			if start < 0 || !strings.EqualFold(name[start:], ending) {
				continue
			}
			if stem := Fold(name[:start]); start == 0 || !unicode.IsLetter(rune(name[start-1])) ||
				unicode.IsUpper(rune(name[start])) && unicode.IsLower(rune(name[start-1])) ||
				stem != "t" && IsAmong(stem, knownNames) {
				return endings[0]
			}
		}
	}
	return ""
}

// Fold drops the letter case, spacing and punctuation of a name.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// spellings returns a name folded, and folded without a note in brackets, as in "X (m)".
func spellings(name string) [2]string {
	bare, _, _ := strings.Cut(strings.ReplaceAll(name, "[", "("), "(")
	return [2]string{Fold(name), Fold(bare)}
}

// IsAmong reports whether a column's name is a spelling of one of the folded names.
func IsAmong(name string, folded []string) bool {
	s := spellings(name)
	return slices.Contains(folded, s[0]) || slices.Contains(folded, s[1])
}
