package report_test

import (
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
)

func TestAnEntropyModelThatSavesNothingHasANote(t *testing.T) {
	for payload, want := range map[float64]bool{1: true, 0.7: false} {
		r := sim.Result{Predictor: "entropy", Snapshots: true}
		r.OverDelta.Payload.Value = payload
		notes := strings.Join(report.Simulation(&sim.Report{Results: []sim.Result{r}})[0].Notes, " ")
		if strings.Contains(notes, "another game") != want {
			t.Errorf("at %g of delta's payload, the notes are %q", payload, notes)
		}
	}
}
