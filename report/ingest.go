package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/ingest/inventory"
)

// Inventory returns how traces were read, and what they hold.
func Inventory(r *inventory.Result) []Table {
	var tables []Table
	for _, l := range r.Layouts {
		t := Table{Title: "How " + printable(l.First) + " was read"}
		if l.Files > 1 {
			t.Title = fmt.Sprintf("How %s and %d more were read", printable(l.First), l.Files-1)
		}
		t.Add("format", l.Format)
		t.Add("columns", printable(l.Columns))
		if l.Skipped != "" {
			t.Add("not avatars", printable(l.Skipped)+" (--lists names the keys that are)")
		}
		t.Add("time", l.Time)
		t.Add("facing", l.Facing)
		t.Add("up", l.Up)
		t.Add("velocity", l.Velocity)
		tables = append(tables, t)
	}
	tables = append(tables, countsTable(r))
	if stop := r.LongestStop; stop != nil {
		t := Table{
			Title: fmt.Sprintf("The longest stop: avatar %s for %s at (%.1f, %.1f), in %s",
				printable(stop.ID), wholeSeconds(stop.Seconds), stop.X, stop.Y, printable(stop.File)),
			Header: []string{"nearest NPCs", "function", "distance"},
		}
		for _, npc := range stop.Beside {
			t.Add(printable(npc.Name), printable(npc.Function), fmt.Sprintf("%.1f", npc.Distance))
		}
		tables = append(tables, t)
	}
	return tables
}

func countsTable(r *inventory.Result) Table {
	t := Table{Title: "What the traces hold"}
	if r.Synthetic {
		t.Title += " (synthetic data)"
	}
	t.Add("files", strconv.Itoa(r.Files))
	if r.Worlds != r.Files {
		t.Add("worlds", strconv.Itoa(r.Worlds))
	}
	t.Add("avatars", strconv.Itoa(r.Avatars))
	t.Add("tracks", strconv.Itoa(r.Tracks))
	t.Add("samples", strconv.Itoa(r.Samples))
	t.Add("duration", wholeSeconds(r.Seconds))
	if r.Tick > 0 {
		tick := fmt.Sprintf("%g s", r.Tick)
		if r.Irregular > 0 {
			tick += fmt.Sprintf(" (irregular in %d of %d traces)", r.Irregular, r.Worlds)
		}
		t.Add("tick", tick)
	}
	t.Add("gaps", strconv.Itoa(r.Gaps))
	if r.Speed > 0 {
		t.Add("teleports", fmt.Sprintf("%d, faster than %g a second", r.Teleports, r.TeleportSpeed))
		t.Add("moving speed", fmt.Sprintf("%g a second", r.Speed))
		t.Add("view radius", fmt.Sprint(r.ViewRadius))
	}
	if r.Grid > 0 {
		t.Add("rounded to", fmt.Sprint(r.Grid))
	}
	t.Add("rows left out", leftOutText(r.LeftOut))
	if r.NPCs > 0 {
		t.Add("NPCs", strconv.Itoa(r.NPCs))
	}
	if table := r.Table; table != nil {
		t.Add("feature table", fmt.Sprintf("%d rows at a step of %g s, in %s", table.Rows, table.Step, printable(table.File)))
	}
	return t
}

func leftOutText(left ingest.LeftOut) string {
	var causes []string
	add := func(rows int, cause string) {
		if rows > 0 {
			causes = append(causes, fmt.Sprintf("%d %s", rows, cause))
		}
	}
	add(left.Repeated, "repeated")
	add(left.Conflicting, "elsewhere at the same time")
	add(left.Dead, "dead")
	add(left.Unplaced, "with no position")
	add(left.CutShort, "cut short")
	add(left.NotAvatars, "not taken for avatars")
	add(left.Filtered, "by --where")
	return cmp.Or(strings.Join(causes, ", "), "none")
}

func wholeSeconds(seconds float64) string {
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

// printable quotes a user's text if a terminal might act on it.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}
