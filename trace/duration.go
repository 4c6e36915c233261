package trace

import (
	"math"
	"time"
)

// Duration converts a trace's seconds to the whole microseconds that a sender counts in.
func Duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds*1e6)) * time.Microsecond
}
