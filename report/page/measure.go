package page

import (
	"math"

	"github.com/mlreckon/mlreckon/sim"
)

// The units of the page.
const (
	distanceUnit = "game units"
	bitsUnit     = "bit/s per avatar"
)

// A measure is one figure of a result, as an axis or a column shows it.
type measure struct {
	name, unit string
	of         func(sim.Result) float64
}

func (m measure) String() string { return m.name + " (" + m.unit + ")" }

var (
	meanError   = measure{"Mean error", distanceUnit, func(r sim.Result) float64 { return r.MeanError }}
	p99Error    = measure{"99th percentile of error", distanceUnit, func(r sim.Result) float64 { return r.P99Error }}
	avatarBits  = measure{"Payload", bitsUnit, func(r sim.Result) float64 { return r.BitsPerAvatarSecond }}
	payloadRate = measure{"Payload", "kbit/s", func(r sim.Result) float64 { return r.PayloadKbps }}
	wireRate    = measure{"On the wire", "kbit/s", func(r sim.Result) float64 { return r.WireKbps }}
	latency     = measure{"One-way latency", "ms", func(r sim.Result) float64 { return r.LatencyMS }}
	viewDelay   = measure{"View delay", "ms", func(r sim.Result) float64 { return math.Round(r.ViewDelayMS) }}
	pops        = measure{"Pops", "a minute per avatar", func(r sim.Result) float64 { return math.Round(10*r.PopsPerMinute) / 10 }}
	stalls      = measure{"Stalls", "% of frames", func(r sim.Result) float64 { return math.Round(1e4*r.Stalled) / 100 }}
)
