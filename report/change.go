package report

import (
	"fmt"
	"math"

	"github.com/mlreckon/mlreckon/eval/stats"
)

// A Change is a ratio to a baseline, shown as a percentage.
type Change float64

// percent is rounded as it is shown, so that a change too small to show has no sign.
func (c Change) percent() float64 { return math.Round(1000*(float64(c)-1)) / 10 }

// Worse reports whether the baseline has less.
func (c Change) Worse() bool { return c.percent() > 0 }

// String returns the change with its sign, such as -25.0%.
func (c Change) String() string {
	if c.percent() == 0 {
		return "0.0%"
	}
	return fmt.Sprintf("%+.1f%%", c.percent())
}

// Range writes an interval of ratios as two changes. It is empty if the interval is unknown, or too narrow to show.
func Range(in stats.Interval) string {
	low, high := Change(in.Low), Change(in.High)
	if !in.Known() || low.percent() == high.percent() {
		return ""
	}
	return low.String() + " to " + high.String()
}

// Bytes compares bytes with a baseline's, such as "25.0% fewer bytes than delta".
func (c Change) Bytes(baseline string) string {
	switch percent := c.percent(); {
	case percent > 0:
		return fmt.Sprintf("%.1f%% more bytes than %s", percent, baseline)
	case percent < 0:
		return fmt.Sprintf("%.1f%% fewer bytes than %s", -percent, baseline)
	}
	return "as many bytes as " + baseline
}
