package page

import (
	"fmt"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
)

const distanceUnit = "game units"

// A measure is one figure of a result, as an axis or a column shows it.
type measure struct {
	name, unit string
	of         func(sim.Result) float64
	format     func(float64) string // as in the terminal's tables
	ofPosition bool                 // it is not measured if snapshots carry no position
}

func (m measure) String() string { return m.name + " (" + m.unit + ")" }

func decimals(n int) func(float64) string {
	return func(v float64) string { return fmt.Sprintf("%.*f", n, v) }
}

var (
	wireRate    = measure{"Whole packets", "kbit/s", func(r sim.Result) float64 { return r.WireKbps }, report.Rounded, false}
	payloadRate = measure{"Payload", "kbit/s", func(r sim.Result) float64 { return r.PayloadKbps }, report.Rounded, false}
	latency     = measure{"One-way latency", "ms", func(r sim.Result) float64 { return r.LatencyMS }, report.Number, false}
	meanError   = measure{"Mean error", distanceUnit, func(r sim.Result) float64 { return r.MeanError }, report.Rounded, true}
	p99Error    = measure{"99th percentile of error", distanceUnit, func(r sim.Result) float64 { return r.P99Error }, report.Rounded, true}
	viewDelay   = measure{"View delay", "ms", func(r sim.Result) float64 { return r.ViewDelayMS }, decimals(0), true}
	pops        = measure{"Pops", "a minute per avatar", func(r sim.Result) float64 { return r.PopsPerMinute }, decimals(1), true}
	stalls      = measure{"Stalls", "% of frames", func(r sim.Result) float64 { return 100 * r.Stalled }, decimals(2), true}
)
