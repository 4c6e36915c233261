package trace

import (
	"math"
	"time"
)

// Duration converts a trace's seconds to the whole microseconds that a sender counts in.
func Duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds*1e6)) * time.Microsecond
}

// tickDigits is the significant digits of a [Cadence]'s tick.
const tickDigits = 4

// ExactTick is [Duration] for the tick of a [Cadence], which is rounded. If it is the rounding
// of a whole number of ticks a second, as 0.01667 is, the result is that rate's tick.
func ExactTick(seconds float64) time.Duration {
	if exact := 1 / math.Round(1/seconds); seconds > 0 && seconds < 1 && Significant(exact, tickDigits) == seconds {
		return Duration(exact)
	}
	return Duration(seconds)
}
