package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/bench/tiled"
	"github.com/mlreckon/mlreckon/report"
)

// measurement is one side of a result. Peers print it as JSON.
type measurement struct {
	Seconds  float64 `json:"seconds"`
	Accuracy float64 `json:"accuracy"` // from 0 to 1; zero if the work has none
	Bits     float64 `json:"bits"`     // in place of that, the size of what was encoded
}

// result is one row of the output.
type result struct {
	work, peer   string
	ours, theirs measurement
	target       float64 // the least speed-up aimed for; zero if there is none
	note         string  // a condition that the reader should know of
}

// accuracySlack is how far below a peer's accuracy still counts as level.
const accuracySlack = 0.01

var resultHeader = []string{"Work", "Peer", "Ours", "Theirs", "Speed-up", "Target", "Our accuracy or size", "Theirs", "Verdict"}

func addResults(t *report.Table, results []result) {
	for _, r := range results {
		t.Rows = append(t.Rows, []string{
			r.work, r.peer, duration(r.ours.Seconds), duration(r.theirs.Seconds),
			times(r.speedUp()), times(r.target), r.ours.quality(), r.theirs.quality(), r.verdict(),
		})
		if r.note != "" && !slices.Contains(t.Notes, r.note) {
			t.Notes = append(t.Notes, r.note)
		}
	}
}

func (r result) speedUp() float64 { return r.theirs.Seconds / r.ours.Seconds }

func (r result) verdict() string {
	switch {
	case r.ours.Accuracy < r.theirs.Accuracy-accuracySlack:
		return "LESS ACCURATE"
	case r.speedUp() < r.target:
		return "TOO SLOW"
	case r.target == 0:
		return "-"
	}
	return "met"
}

func duration(seconds float64) string {
	units := []string{"s", "ms", "µs", "ns"}
	for seconds < 1 && len(units) > 1 {
		seconds *= 1000
		units = units[1:]
	}
	return threeDigits(seconds) + " " + units[0]
}

func threeDigits(v float64) string {
	if v >= 100 {
		return report.Count(int64(math.Round(v)))
	}
	return fmt.Sprintf("%.3g", v)
}

func times(ratio float64) string {
	if ratio == 0 {
		return "-"
	}
	return threeDigits(ratio) + "x"
}

func (m measurement) quality() string {
	switch {
	case m.Accuracy > 0:
		return fmt.Sprintf("%.1f%%", 100*m.Accuracy)
	case m.Bits > 0:
		return threeDigits(m.Bits) + " bits"
	}
	return "-"
}

const maxRuns = 10

// fastest returns the least seconds that work takes. Every peer is timed by the
// same rule: up to ten runs, and no new one after three seconds.
func fastest(work func() error) (float64, error) {
	epoch := time.Now()
	return fastestBy(func() time.Duration { return time.Since(epoch) }, work)
}

// leastCPU is [fastest] in CPU time, which is steadier for work on one core.
func leastCPU(work func() error) (float64, error) { return fastestBy(tiled.CPUTime, work) }

func fastestBy(clock func() time.Duration, work func() error) (float64, error) {
	least := math.Inf(1)
	began := clock()
	for run := 0; run < maxRuns && clock()-began < 3*time.Second; run++ {
		runtime.GC()
		start := clock()
		if err := work(); err != nil {
			return 0, err
		}
		least = min(least, (clock() - start).Seconds())
	}
	return least, nil
}
