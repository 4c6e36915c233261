package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

// combatLog returns a made-up fight, with advanced blocks of the given length.
// Its stamp format takes the seconds.
func combatLog(stamp string, length int) string {
	const (
		ann   = `Player-1-0A,"Ann \"the Red\", Esq.",0x511,0x0`
		bob   = `Player-1-0B,"Bob",0x548,0x0`
		spell = `,17,"Shield, Greater",0x2`
	)
	block := func(guid string, x int) string {
		return fmt.Sprintf(",%s,0000000000000000%s,%d.00,-20.50,85,1.2500,70", guid, strings.Repeat(",100", length-7), x)
	}
	var log strings.Builder
	event := func(seconds float64, text string) { fmt.Fprintf(&log, stamp+"  %s\n", seconds, text) }
	event(1, `ZONE_CHANGE,1,"Somewhere",0`)
	event(1, "SPELL_CAST_SUCCESS,"+ann+","+bob+spell+block("Player-1-0A", 1))
	event(1.5, "SPELL_AURA_APPLIED,"+ann+","+bob+spell+",BUFF")
	event(2, "SWING_DAMAGE,"+ann+","+bob+block("Player-1-0A", 2)+",5,5,-1")
	event(2, "SPELL_ENERGIZE,"+ann+","+ann+spell+block("Player-1-0A", 3)+",20.0000,0.0000,1,100")
	event(2.5, "SPELL_HEAL,"+ann+","+bob+spell+block("Pet-0-1", 9)+",5")
	event(3, "ENVIRONMENTAL_DAMAGE,"+ann+","+bob+block("Player-1-0B", 4)+",Falling,9")
	event(3, "UNIT_DIED,"+ann+","+bob+",0")
	event(3, "UNIT_DIED,"+bob+","+ann+",1")
	event(4, "SPELL_PERIODIC_DAMAGE,"+bob+","+ann+spell+block("Player-1-0A", 5)+",5")
	event(9, "SPELL_CAST_SUCCESS,"+bob+","+bob+spell+block("Player-1-0B", 6))
	return log.String()
}

func TestCombatLogsOfEveryVersion(t *testing.T) {
	t.Parallel()
	for stamp, start := range map[string]float64{
		"2/29 00:00:%06.3f":        951782401,
		"1/2/2024 00:00:%06.3f":    1704153601,
		"1/2/2024 00:00:%06.3f-4":  1704153601 + 4*3600,
		"01/02/2024 00:00:%06.3f9": 1704153601 - 9*3600,
	} {
		for _, length := range []int{16, 17, 19} {
			tr, _ := read(t, combatLog(stamp, length), ingest.Options{})
			if got, want := outline(tr), "Player-1-0A: 1 3 5; Player-1-0B: 4; Player-1-0B: 6"; got != want {
				t.Errorf("%s with %d fields gives %s", stamp, length, got)
			}
			want := trace.Sample{T: start, Pos: trace.Vec{X: 1, Y: -20.5}, Facing: 1.25}
			if got := tr.Tracks[0].Samples[0]; got != want || !tr.Yards || tr.HasZ {
				t.Errorf("%s with %d fields starts with %v, want %v in yards with no z", stamp, length, got, want)
			}
		}
	}
}

func TestCombatLogRunsOverNewYear(t *testing.T) {
	t.Parallel()
	tr, _ := read(t, combatLog("12/31 23:59:%06.3f", 16)+combatLog("1/1 00:00:%06.3f", 16), ingest.Options{})
	if first, last := tr.Span(); last-first != 68 {
		t.Errorf("the log lasts %g s", last-first)
	}
}

func TestBadCombatLogs(t *testing.T) {
	t.Parallel()
	log := combatLog("8/3 20:38:%06.3f", 17)
	for text, want := range map[string]string{
		log[:len(log)-20] + "\n":                           "f:11: this SPELL_CAST_SUCCESS has no position",
		log + "8/3 20:3\n":                                 "f:12: …timestamp",
		strings.ReplaceAll(log, "Player-1-0", "000000000"): "f: …Advanced Combat Logging",
	} {
		_, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{})
		checkError(t, err, want)
	}
}

func TestCombatLogWithoutYearsHasALeapDayOnlyIfItShowsOne(t *testing.T) {
	t.Parallel()
	for days, want := range map[string]float64{"2/28 3/1": 1, "2/28 2/29 3/1": 2, "12/31 3/1": 60, "12/31 2/29 3/1": 61, "3/1 3/2": 1} {
		var log strings.Builder
		for day := range strings.FieldsSeq(days) {
			log.WriteString(combatLog(day+" 12:00:%06.3f", 16))
		}
		tr, _ := read(t, log.String(), ingest.Options{})
		if first, last := tr.Span(); last-first != want*24*3600+8 {
			t.Errorf("a log of %s lasts %g s, want %g days", days, last-first, want)
		}
	}
}
