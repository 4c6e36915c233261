package report_test

import (
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/report"
)

func TestTwoPhaseTables(t *testing.T) {
	result := eval.Result{
		Data: eval.Data{Traces: 1, Avatars: 3, Step: 0.9, Synthetic: true},
		Rows: 10, DRHits: 6, DRHitRate: 0.6,
		Models: []eval.Score{{
			Phase1Score:  eval.Phase1Score{Model: "mlp", Phase1Accuracy: 0.6, Confusion: eval.Confusion{HitAsHit: 6, MissAsHit: 4}},
			OnMisses:     eval.Headings{Rows: 4, Accuracy: 0.25, MeanError: 30, RelativeError: 0.4, Correlation: 0.5},
			Cases:        eval.Cases{KeptRight: 6, KeptWrong: 4},
			FinalHitRate: 0.6, FinalInterval: stats.Interval{Low: 0.5, High: 0.7},
		}},
		Classifiers: []eval.Phase1Score{{Model: "id3", Phase1Accuracy: 0.5, AtCutOff: 0.4, Confusion: eval.Confusion{HitAsHit: 2, HitAsMiss: 4, MissAsHit: 1, MissAsMiss: 3}}},
	}
	wants := []string{
		"1 3 0.9 s 10 6 4 60.0%",
		"mlp 6 0 4 0 60.0% 0.0% | id3 2 4 1 3 50.0% 40.0%",
		"mlp 4 30.0 deg 40.0% 0.50 25.0%",
		"mlp 0 - - - -",
		"mlp 60.0% 40.0% 0.0% 0.0% 60.0% [50.0, 70.0] +0.0",
	}
	tables := report.TwoPhase(result)
	for i, want := range wants {
		var rows []string
		for _, row := range tables[i].Rows {
			rows = append(rows, strings.Join(row, " "))
		}
		if got := strings.Join(rows, " | "); got != want || !strings.Contains(tables[i].Title, "synthetic") {
			t.Errorf("%s: got %q, want %q and a title that says synthetic", tables[i].Title, got, want)
		}
	}
}
