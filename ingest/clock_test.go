package ingest_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

func TestFastMillisecondsAreNotTakenForSeconds(t *testing.T) {
	t.Parallel()
	rounded := func(hz float64) func(int) float64 {
		return func(i int) float64 { return math.Round(float64(i) * 1000 / hz) }
	}
	cycling := func(steps ...float64) func(int) float64 {
		now := 0.0
		return func(i int) float64 { now += steps[i%len(steps)]; return now }
	}
	for name, c := range map[string]struct {
		time    func(tick int) float64
		ticks   int
		seconds bool
	}{
		"128 Hz":            {rounded(128), 100, false},
		"144 Hz":            {rounded(144), 100, false},
		"165 Hz":            {rounded(165), 100, false},
		"200 Hz":            {rounded(200), 2000, false},
		"240 Hz":            {rounded(240), 100, false},
		"360 Hz":            {rounded(360), 100, false},
		"128 Hz, unrounded": {cycling(7.8125), 100, false},
		"uneven frames":     {cycling(5, 7, 6, 9, 4, 6), 100, false},

		"every second":      {cycling(1), 2000, true},
		"some missed":       {cycling(1, 1, 2), 2000, true},
		"every 2 s":         {cycling(2), 2000, true},
		"every 5 s":         {cycling(5, 5, 5, 10), 500, true},
		"irregular seconds": {cycling(1, 2, 5, 3, 2, 1, 7), 100, true},
		"a few rows":        {cycling(2, 3), 10, true},
		"since 1970":        {func(i int) float64 { return 1.7e9 + rounded(144)(i) }, 100, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text := fileOf("time,id,x,y", circlers(1, c.ticks), func(r row) string {
				return fmt.Sprintf("%f,a,%g,%g", c.time(r.tick), r.x, r.y)
			})
			_, summary, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{})
			if !c.seconds {
				checkError(t, err, "f: …--time-unit")
			} else if err != nil || summary.Time != "seconds" {
				t.Errorf("read as %q, with error %v", summary.Time, err)
			}
		})
	}
}

func TestTimesThatFallAreReadOnlyWithEvidenceOrAFlag(t *testing.T) {
	t.Parallel()
	const end = 300 // seconds
	rows := circlers(2, 100)
	newestFirst := slices.Clone(rows)
	slices.Reverse(newestFirst)
	bare := func(r row) string { return fmt.Sprintf("%g,%s,%g,%g", r.t, r.id, r.x, r.y) }
	moving := func(r row) string {
		vel := trace.Toward(r.facing).Scale(36)
		return fmt.Sprintf("%s,%g,%g", bare(r), vel.X, vel.Y)
	}
	yaw := func(r row) string { return fmt.Sprintf("%s,%g", bare(r), r.facing) }
	for _, c := range []struct {
		header string
		line   func(row) string
		tells  bool // that the newest row is first
	}{
		{"time,id,x,y", bare, false},
		{"time,id,x,y,yaw", yaw, false}, // which may start from any axis
		{"time,id,x,y,facing", yaw, true},
		{"time,id,x,y,vx,vy", moving, true},
		{"time,id,x,y", func(r row) string { r.t += 1.7e9; return bare(r) }, true},
	} {
		want, _ := read(t, fileOf(c.header, rows, c.line), ingest.Options{})
		check := func(text string, opts ingest.Options) {
			t.Helper()
			if got, _ := read(t, text, opts); outline(got) != outline(want) {
				t.Errorf("%s with %+v gives %s", c.header, opts, outline(got))
			}
		}
		refused := func(text string) {
			t.Helper()
			_, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{})
			checkError(t, err, "f: …--clock down if the clock counts down, or --clock up")
		}
		sorted := fileOf(c.header, newestFirst, c.line)
		check(sorted, ingest.Options{Clock: "up"})
		if c.tells {
			check(sorted, ingest.Options{})
		} else {
			refused(sorted)
		}
		if first, _ := want.Span(); first == 0 {
			countdown := fileOf(c.header, rows, func(r row) string { r.t = end - r.t; return c.line(r) })
			refused(countdown)
			check(countdown, ingest.Options{Clock: "down"})
			remembered := ingest.Options{Remembered: &ingest.Options{Clock: "down"}}
			check(countdown, remembered)
			check(fileOf(c.header, rows, c.line), remembered)
		}
	}
}

func TestTimesOfDayGoOnPastMidnight(t *testing.T) {
	t.Parallel()
	rows := circlers(2, 100)
	for _, layout := range []string{"15:04:05.000", "15:04:05,999", "3:04:05.000 PM"} {
		for _, start := range []float64{0, 12*3600 - 5, 24*3600 - 5} {
			text := fileOf("time;id;x;y;z;facing", rows, func(r row) string {
				clock := time.UnixMilli(int64(1000 * (start + r.t))).UTC().Format(layout)
				return fmt.Sprintf("%s;%s;%g;%g;%g;%g", clock, r.id, r.x, r.y, r.z, r.facing)
			})
			tr, _ := read(t, text, ingest.Options{})
			later := slices.Clone(rows)
			for i := range later {
				later[i].t += start
			}
			checkTracks(t, tr.Tracks, tracksOf(later, 2))
		}
	}
}
