package table

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// CombatLog is the Format of a World of Warcraft combat log.
const CombatLog = "World of Warcraft combat log"

var (
	combatLine = regexp.MustCompile(`^\s*\d\d?/\d\d?(/\d{4})? \d\d?:\d\d:\d\d\.\d{3}\S*  [A-Z_]+`)

	// placedEvents end the names of the events that have an advanced block.
	placedEvents = strings.Fields("_DAMAGE _DAMAGE_LANDED _HEAL _CAST_SUCCESS _ENERGIZE _DRAIN _LEECH DAMAGE_SPLIT DAMAGE_SHIELD")
)

func isCombatLog(head page) bool { return combatLine.Match(head.Bytes()) }

// A combatLog shows the events of a log as rows of its players' positions.
type combatLog struct {
	start   time.Time // of the first line, in the stand-in year if it has none
	leapDay bool      // a 29 February has been seen
}

// leapDayLine finds the day that a log without years has only in a leap year.
var leapDayLine = regexp.MustCompile(`(?m)^0?2/29 `)

func (p *part) openCombatLog(text *pager) {
	var log combatLog
	stamp, _, _ := bytes.Cut(bytes.TrimSpace(text.head.Bytes()), []byte("  "))
	log.start, _ = log.parseStamp(stamp) // a bad one is reported with its line
	p.Format = CombatLog
	p.Header = []string{"time", "GUID", "x", "y", "facing", "alive"}
	p.Warcraft = true
	p.read = func(_ []bool, emit func(Block) error) error {
		return text.each(emit, func(next page) (Block, error) {
			log.leapDay = log.leapDay || bytes.Contains(next.Bytes(), []byte("2/29 ")) && leapDayLine.Match(next.Bytes())
			soFar := log
			return func(use RowFunc) error { return soFar.split(next, use) }, nil
		})
	}
}

func (c combatLog) split(p page, use RowFunc) error {
	var fields [][]byte
	for number, line := range p.lines() {
		stamp, event, _ := bytes.Cut(line, []byte("  "))
		when, ok := c.parseStamp(stamp)
		if !ok {
			return p.fault(number, fmt.Errorf("%.40q is not a combat log's timestamp", stamp))
		}
		name, _, _ := strings.Cut(string(event[:min(len(event), 64)]), ",")
		placed := slices.ContainsFunc(placedEvents, func(end string) bool { return strings.HasSuffix(strings.TrimSuffix(name, "_SUPPORT"), end) })
		if !placed && name != "UNIT_DIED" {
			continue
		}
		var err error
		fields, _, err = splitRecord(fields[:0], bytes.ReplaceAll(event, []byte(`\"`), []byte("'")), ',')
		if err != nil {
			return p.fault(number, err)
		}
		row := deathRow(when, fields)
		ok = true
		if placed {
			row, ok = positionRow(when, name, fields)
		}
		if !ok {
			return p.fault(number, fmt.Errorf("this %s has no position where one belongs: the line is cut short, or from an unknown game version", name))
		}
		if row == nil {
			continue
		}
		if err := use(number, row); err != nil {
			return err
		}
	}
	return nil
}

func isPlayer(guid []byte) bool { return bytes.HasPrefix(guid, []byte("Player-")) }

func timeCell(t time.Time) []byte {
	return strconv.AppendFloat(nil, float64(t.UnixMicro())/1e6, 'f', 4, 64)
}

// deathRow returns nil unless fields tell of a player's death. A feigned one is marked 1.
func deathRow(when time.Time, fields [][]byte) [][]byte {
	const victim, feigned = 5, 9
	if len(fields) <= victim || !isPlayer(fields[victim]) || len(fields) > feigned && string(fields[feigned]) == "1" {
		return nil
	}
	// The killing blow may be in the same millisecond, and belongs to the life that it ends.
	return [][]byte{timeCell(when.Add(time.Millisecond / 2)), fields[victim], nil, nil, nil, []byte("0")}
}

// positionRow returns the position in an event's advanced block, or nil if it is not a player's.
func positionRow(when time.Time, name string, fields [][]byte) (row [][]byte, ok bool) {
	start := 12
	if strings.HasPrefix(name, "SWING_") || name == "ENVIRONMENTAL_DAMAGE" {
		start = 9
	}
	if len(fields) <= start || !isPlayer(fields[start]) {
		return nil, true
	}
	// The block's length depends on a game version that many logs do not state.
	// It ends in x, y, map, facing and level, and only x, y and facing have fractions.
	fraction := func(i int) bool { return bytes.IndexByte(fields[i], '.') >= 0 }
	for end := start + 16; end <= min(start+19, len(fields)); end++ {
		if x := end - 5; fraction(x) && fraction(x+1) && !fraction(x+2) && fraction(x+3) {
			return [][]byte{timeCell(when), fields[start], fields[x], fields[x+1], fields[x+3], []byte("1")}, true
		}
	}
	return nil, false
}

// parseStamp reads 8/3 20:38:19.745 and 7/28/2024 14:36:49.528-4. Whatever
// follows the milliseconds is the hours from UTC, with or without a sign.
func (c combatLog) parseStamp(stamp []byte) (time.Time, bool) {
	end := bytes.IndexByte(stamp, '.') + len(".000")
	if end < len("1/1 0:00:00.000") || end > len(stamp) {
		return time.Time{}, false
	}
	layout := "1/2 15:04:05.000"
	if bytes.Count(stamp, []byte("/")) == 2 {
		layout = "1/2/2006 15:04:05.000"
	}
	t, err := time.Parse(layout, string(stamp[:end]))
	if t.Year() == 0 {
		t = c.withYear(t)
	}
	if hours, err := strconv.ParseInt(string(stamp[end:]), 10, 8); err == nil {
		t = t.Add(-time.Duration(hours) * time.Hour)
	}
	return t, err == nil
}

// withYear starts a log in 2000, a leap year, so that 2/29 is a date. Later days
// follow on from the start, through a 29 February only if the log has one.
func (c combatLog) withYear(t time.Time) time.Time {
	const day = 24 * time.Hour
	t = t.AddDate(2000, 0, 0)
	newYear := t.Month() < c.start.Month()-6
	if !c.leapDay && t.Month() > time.February && !c.start.IsZero() && (newYear || c.start.Month() <= time.February) {
		t = t.Add(-day)
	}
	if newYear {
		t = t.Add(366 * day)
	}
	return t
}
