package page

import (
	"fmt"
	"math"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
)

// A card is one headline figure: a predictor's against dead reckoning's.
type card struct {
	Title    string
	Ratio    sim.Ratio // zero if unknown
	From, To string    // dead reckoning's amount and the predictor's, if there are any
	Unit     string
	Note     string
}

// Change returns the ratio as a signed percentage.
func (c card) Change() string {
	if c.Ratio.Value == 0 {
		return "–"
	}
	switch percent := c.percent(); {
	case percent > 0:
		return fmt.Sprintf("+%.1f%%", percent)
	case percent < 0:
		return fmt.Sprintf("−%.1f%%", -percent)
	}
	return "0.0%"
}

// percent is rounded as it is shown, so that a change too small to show has no sign or colour.
func (c card) percent() float64 { return math.Round(1000*(c.Ratio.Value-1)) / 10 }

// Worse reports whether dead reckoning does better.
func (c card) Worse() bool { return c.percent() > 0 }

// cards compares r with dr. timed says that both send at a rate, and not at a threshold.
func cards(dr, r sim.Result, timed bool) []card {
	drError, ownError := report.Number(dr.MeanError), report.Number(r.MeanError)
	last := card{
		Title: "At equal mean error", Ratio: sim.Ratio{Value: r.AtEqualError}, Unit: "messages",
		Note: fmt.Sprintf("At equal threshold, the error is %s to dr's %s.", ownError, drError),
	}
	switch {
	case timed && dr.MeanError > 0:
		last = card{"Mean error", sim.Ratio{Value: r.MeanError / dr.MeanError}, drError, ownError, "", "At the same rate of updates."}
	case r.AtEqualError == 0:
		last.Unit = "dr never had this error"
	}
	return []card{
		{"Messages", r.OverDR.Messages, report.Count(dr.Messages), report.Count(r.Messages), "", "Each is one update of one avatar."},
		{"Payload", r.OverDR.Payload, report.Number(dr.PayloadKbps), report.Number(r.PayloadKbps), "kbit/s", "If updates ride in your own packets."},
		{"On the wire", r.OverDR.Wire, report.Number(dr.WireKbps), report.Number(r.WireKbps), "kbit/s", "With packet, UDP and IP headers."},
		last,
	}
}
