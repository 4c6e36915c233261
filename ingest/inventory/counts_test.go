package inventory_test

import (
	"testing"

	"github.com/mlreckon/mlreckon/ingest/inventory"
	"github.com/mlreckon/mlreckon/trace"
)

func TestAGapNeitherEndsAStopNorAddsToIt(t *testing.T) {
	t.Parallel()
	var samples []trace.Sample
	for _, at := range [][2]float64{{0, 0}, {1, 1}, {2, 1}, {50, 1}, {51, 1}, {52, 1}, {53, 2}, {54, 2}} {
		samples = append(samples, trace.Sample{T: at[0], Pos: trace.Vec{X: at[1]}})
	}
	tr := &trace.Trace{Tracks: []trace.Track{{ID: "ann", Samples: samples}}}
	c := inventory.Count(tr, 10, []trace.NPC{{Name: "far", X: 9}, {Name: "near", X: 2}})
	if stop := c.LongestStop; c.Gaps != 1 || stop.Time != 1 || stop.Seconds != 3 || stop.Beside[0].Name != "near" {
		t.Errorf("got %d gaps and the stop %+v", c.Gaps, stop)
	}
}
