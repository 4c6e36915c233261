package ingest

import (
	"slices"
	"strings"
	"sync"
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

var knownNames = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for _, name := range slices.Concat(usualNames[:]...) {
		known[name] = true
	}
	return known
})

func isKnownColumn(name string) bool {
	s := spellings(name)
	return knownNames()[s[0]] || knownNames()[s[1]]
}
