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
		checkTracks(t, tr.Tracks, tracksOf(rows, 3))
		if summary.Facing != "degrees from "+axes {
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

func yUp(r row) string     { r.y, r.z = r.z, r.y; return r.plain() }
func compass(r row) string { r.facing = 90 - r.degrees(); return r.plain() }

func TestMovementThatContradictsAHeaderStopsTheRun(t *testing.T) {
	t.Parallel()
	const counterStrike = "tick,steamid,X,Y,Z,yaw"
	rows := circlers(3, 40)
	for _, c := range []struct {
		header string
		line   func(row) string
		want   string
		mend   ingest.Options
	}{
		{plainHeader, yUp, "f: …--up y", ingest.Options{Up: "y"}},
		{plainHeader, compass, "f: …--angle-axes +y+x", ingest.Options{AngleAxes: "+y+x"}},
		{plainHeader, func(r row) string { r.facing = -r.facing; return r.plain() }, "f: …--angle-axes +x-y", ingest.Options{AngleAxes: "+x-y"}},
		{counterStrike, compass, "f: …--angle-axes +y+x", ingest.Options{AngleAxes: "+y+x"}},
		{"time,id,x,y,z,dir_x,dir_y", func(r row) string {
			return fmt.Sprintf("%g,%s,%g,%g,%g,%g,%g", r.t, r.id, r.x, r.y, r.z, -math.Cos(r.facing), -math.Sin(r.facing))
		}, "f: …--angle-axes -x-y", ingest.Options{AngleAxes: "-x-y"}},
	} {
		text := fileOf(c.header, rows, c.line)
		_, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{TimeUnit: "s"})
		checkError(t, err, c.want)
		c.mend.TimeUnit = "s"
		tr, _ := read(t, text, c.mend)
		checkTracks(t, tr.Tracks, tracksOf(rows, 3))
	}
	// A logger that writes 0 for a facing that it does not have contradicts nothing.
	read(t, fileOf(plainHeader, rows, func(r row) string { r.x, r.y, r.facing = r.z, r.t, 0; return r.plain() }), ingest.Options{})
}

// slowly returns an avatar that turns a radian in so many samples, at times 0, step, 2·step and so on.
func slowly(samples float64, step int, timeFormat string) string {
	return fileOf("time,id,x,y", circlers(1, 3000), func(r row) string {
		sin, cos := math.Sincos(float64(r.tick) / samples)
		return fmt.Sprintf(timeFormat+",a,%.4f,%.4f", float64(r.tick*step), 30*sin, 30*cos)
	})
}

func TestACourseHeldForManySamplesIsNotSampledInSeconds(t *testing.T) {
	t.Parallel()
	for text, seconds := range map[string]bool{
		slowly(600, 2, "%g"): false, slowly(600, 2, "%.1f"): false, slowly(40, 1, "%g"): false,
		slowly(40, 1, "%.1f"): true, slowly(6, 1, "%g"): true, slowly(6, 3, "%g"): true,
	} {
		if _, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{}); !seconds {
			checkError(t, err, "f: …--time-unit")
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestRememberedFlagsSettleOnlyWhatTheEvidenceLeavesOpen(t *testing.T) {
	t.Parallel()
	rows := circlers(3, 40)
	clean := fileOf(plainHeader, rows, row.plain)
	scaled := func(header string, k float64) string {
		return fileOf(header, rows, func(r row) string { r.t *= k; return r.plain() })
	}
	for _, c := range []struct {
		remembered ingest.Options
		like       string // a file such as the model was trained on
	}{
		{ingest.Options{Up: "y"}, fileOf(plainHeader, rows, yUp)},
		{ingest.Options{AngleUnit: "degrees", AngleAxes: "+y+x"}, fileOf(plainHeader, rows, compass)},
		{ingest.Options{TimeUnit: "ms"}, scaled(plainHeader, 1000)},
		{ingest.Options{TickRate: 8}, scaled(plainHeader, 8)},
		{ingest.Options{TickRate: 8}, scaled("tick,id,x,y,z,facing", 8)},
		{ingest.Options{Columns: "time=wann,id=wer"}, scaled("wann,wer,x,y,z,facing", 1)},
		{ingest.Options{Columns: "time=1,id=2,x=3,y=4,z=5,facing=6"}, scaled("", 1)},
		{ingest.Options{DecimalMark: "comma"}, savedForms["decimal commas"](clean)},
		{ingest.Options{Where: "team=red"}, fileOf(plainHeader+",team", rows, func(r row) string { return r.plain() + ",red\n0,x,0,0,0,0,blue" })},
	} {
		for _, text := range []string{c.like, clean} {
			tr, _ := read(t, text, ingest.Options{Remembered: &c.remembered})
			checkTracks(t, tr.Tracks, tracksOf(rows, 3))
		}
	}
	for unit, text := range map[string]string{"ms": slowly(6, 1, "%g"), "s": slowly(600, 2, "%g")} {
		_, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{Remembered: &ingest.Options{TimeUnit: unit}})
		checkError(t, err, "f: …--time-unit")
	}
}
