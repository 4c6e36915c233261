package learn_test

import (
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/learn"
)

// A peer downloads only models that were adopted, so those bound its downloads.
func TestADayOfPlayTakesBoundedMemoryWorkAndModels(t *testing.T) {
	const (
		slow       = 5 * time.Second // to keep the test quick
		mostBytes  = 8 << 20
		mostWork   = 10 * time.Second
		mostFits   = 70
		mostModels = 15
	)
	before := liveBytes()
	l := learn.New(layouts(t), slow, new(pace.Queue))
	g := join(t, l, 30, 1)
	g.period = slow
	var work time.Duration
	fits := map[time.Duration]bool{}
	for hour := range 24 {
		s := []style{gliding, shaking, gliding}[hour/8]
		for range time.Hour / slow {
			g.play(s, slow)
			work += l.Owed()
			fits[l.LastFit()] = true
		}
		if held := liveBytes() - before; held > mostBytes {
			t.Fatalf("in hour %d it holds %d bytes", hour, held)
		}
	}
	if work > mostWork || len(fits) > mostFits || len(g.adopted) > mostModels {
		t.Errorf("it worked for %v, fitted %d times, and adopted models at %v", work, len(fits), g.adopted)
	}
	if got := g.overDelta(gliding); got > 0.65 {
		t.Errorf("the last model takes %.2f of delta's bits", got)
	}
}
