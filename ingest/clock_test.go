package ingest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/ingest"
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
