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

// ExactTick undoes the rounding of a [Cadence]'s tick, if that is of a whole number of ticks a second, as 0.01667 is.
func ExactTick(seconds float64) float64 {
	if exact := 1 / math.Round(1/seconds); seconds > 0 && seconds < 1 && Significant(exact, tickDigits) == seconds {
		return exact
	}
	return seconds
}

// SnapshotTick returns [ExactTick] to the nanosecond, as each snapshot pays for how far it is from its due time.
func SnapshotTick(seconds float64) time.Duration {
	return time.Duration(math.Round(ExactTick(seconds) * float64(time.Second)))
}
