package ingest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

func TestEveryAngleConventionIsFoundFromTheMovement(t *testing.T) {
	t.Parallel()
	rows := circlers(3, 40)
	for axes, angle := range map[string]func(degrees float64) float64{
		"+x towards +y": func(d float64) float64 { return d },
		"+x towards -y": func(d float64) float64 { return -d },
		"+y towards -x": func(d float64) float64 { return d - 90 },
		"+y towards +x": func(d float64) float64 { return 90 - d },
		"-x towards -y": func(d float64) float64 { return d - 180 },
		"-x towards +y": func(d float64) float64 { return 180 - d },
		"-y towards +x": func(d float64) float64 { return d + 90 },
		"-y towards -x": func(d float64) float64 { return -90 - d },
	} {
		tr, summary := read(t, fileOf("t,id,x,y,z,yaw", rows, func(r row) string { r.facing = angle(r.degrees()); return r.plain() }), ingest.Options{})
		if checkTracks(t, tr.Tracks, tracksOf(rows, 3)); summary.Facing != "degrees from "+axes {
			t.Errorf("%s was read as %s", axes, summary.Facing)
		}
	}
}

func TestRadiansThatWereNeverWrappedAreNotDegrees(t *testing.T) {
	t.Parallel()
	text := fileOf("t,id,x,y,z,yaw", circlers(1, 1000), func(r row) string { r.facing = 0.15 * float64(r.tick); return r.plain() })
	tr, _ := read(t, text, ingest.Options{})
	if got := tr.Tracks[0].Samples[999].Facing; math.Abs(trace.Wrap(got-0.15*999)) > tolerance {
		t.Errorf("the last facing is %g", got)
	}
}

func TestNamesAndSizesGiveTheUnitOfTime(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name        string
		first, step float64
		want        string
	}{
		{"ts", 0, 0.5, "seconds"},
		{"t_s", 0, 20, "seconds"},
		{"timeMs", 0, 1, "milliseconds"},
		{"timestampmillis", 0, 1, "milliseconds"},
		{"Time [us]", 0, 1000, "microseconds"},
		{"timestamp", 1.7e15, 1e5, "microseconds"},
		{"timestamp", 1.7e18, 1e8, "nanoseconds"},
	} {
		text := fmt.Sprintf("%s,id,x,y\n%f,a,0,0\n%f,a,1,0\n", c.name, c.first, c.first+c.step)
		if _, summary := read(t, text, ingest.Options{}); summary.Time != c.want {
			t.Errorf("%q was read in %s", text, summary.Time)
		}
	}
}

func TestLinesAreCountedAcrossPages(t *testing.T) {
	t.Parallel()
	text := fileOf(plainHeader, circlers(2, 5000), row.plain) + "1e4,a,one,2,3,0\n"
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		_, _, err := ingest.Read(t.Context(), strings.NewReader(strings.ReplaceAll(text, "\n", ending)), "f", ingest.Options{})
		checkError(t, err, `f:10002: "one"`)
	}
}
