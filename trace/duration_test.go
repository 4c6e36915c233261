package trace_test

import (
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

func TestOnlyTheRoundingOfAWholeRateIsUndone(t *testing.T) {
	for seconds, want := range map[float64]time.Duration{
		0.01667: 16_666_667, 0.03333: 33_333_333, 0.033: 33_000_000, 0.3: 300_000_000, 2.5: 2_500_000_000, 0: 0,
	} {
		if got := trace.SnapshotTick(seconds); got != want {
			t.Errorf("a tick of %g s is %v, want %v", seconds, got, want)
		}
	}
}
