package table

import (
	"bytes"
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
	start time.Time // of the first line, in the stand-in year if it has none
}

func (t *Table) openCombatLog(text *pager) {
	var log combatLog
	stamp, _, _ := bytes.Cut(bytes.TrimSpace(text.head.Bytes()), []byte("  "))
	log.start, _ = log.parseStamp(stamp) // a bad one is reported with its line
	t.Format, t.Header = CombatLog, []string{"time", "GUID", "x", "y", "facing", "alive"}
	t.Warcraft, t.Blocks = true, text.blocks(log.split)
}

func (c combatLog) split(p page, use RowFunc) error {
	var fields [][]byte
	for number, line := range p.lines() {
		stamp, event, _ := bytes.Cut(line, []byte("  "))
		when, ok := c.parseStamp(stamp)
		if !ok {
			return Errorf(number, "%.40q is not a combat log's timestamp", stamp)
		}
		name, _, _ := strings.Cut(string(event[:min(len(event), 64)]), ",")
		placed := slices.ContainsFunc(placedEvents, func(end string) bool { return strings.HasSuffix(strings.TrimSuffix(name, "_SUPPORT"), end) })
		if !placed && name != "UNIT_DIED" {
			continue
		}
		var err error
		if fields, err = splitCells(fields[:0], bytes.ReplaceAll(event, []byte(`\"`), []byte("'")), ','); err != nil {
			return lineError{err, number}
		}
		row, ok := deathRow(when, fields), true
		if placed {
			row, ok = positionRow(when, name, fields)
		}
		if !ok {
			return Errorf(number, "this %s has no position where one belongs: the line is cut short, or from an unknown game version", name)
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
	const standInYear = 2000 // a leap year, so that 2/29 is a date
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
		if t = t.AddDate(standInYear, 0, 0); t.Month() < c.start.Month()-6 {
			t = t.AddDate(1, 0, 0)
		}
	}
	if hours, err := strconv.ParseInt(string(stamp[end:]), 10, 8); err == nil {
		t = t.Add(-time.Duration(hours) * time.Hour)
	}
	return t, err == nil
}
