package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/eval/stats"
)

// TwoPhase returns the counterparts of the two-phase paper's tables 2 to 6.
func TwoPhase(r eval.Result) []Table {
	scores := slices.Concat(r.Models, r.Baselines)
	tables := []Table{
		twoPhaseData(r),
		phase1Table(r),
		phase2Table("Phase 2: the new heading, where dead reckoning misses", scores, func(s eval.Score) eval.Headings { return s.OnMisses }),
		phase2Table("Phase 2: the new heading, where phase 1 asks for it", scores, func(s eval.Score) eval.Headings { return s.PassedOn }),
		finalTable(scores, r.Rows),
	}
	if r.Synthetic {
		for i := range tables {
			tables[i].Title += " (synthetic data)"
		}
	}
	return tables
}

func twoPhaseData(r eval.Result) Table {
	t := Table{
		Title:  "The test data",
		Header: []string{"traces", "avatars", "step", "rows", "dr hits", "dr misses", "dr hit rate"},
		Notes: []string{
			"A row is one step of a moving avatar. A heading within 15 degrees is a hit.",
			"Brackets hold 95% bootstrap intervals over tracks.",
		},
	}
	t.Add(strconv.Itoa(r.Traces), strconv.Itoa(r.Avatars), fmt.Sprintf("%g s", r.Step), strconv.Itoa(r.Rows),
		strconv.Itoa(r.DRHits), strconv.Itoa(r.Rows-r.DRHits), rateWithin(r.DRHitRate, r.DRInterval))
	return t
}

func phase1Table(r eval.Result) Table {
	t := Table{
		Title:  "Phase 1: will dead reckoning hit?",
		Header: []string{"model", "hit as hit", "hit as miss", "miss as hit", "miss as miss", "accuracy", "at its cut-off"},
		Notes: []string{
			"The counts and the accuracy are at even odds. The tables below use each model's cut-off, chosen for the final hit rate.",
			"Of the baselines, dr always says hit, and facing always says miss and goes the way that the avatar faces.",
		},
	}
	var scores []eval.Phase1Score
	for _, s := range slices.Concat(r.Models, r.Baselines) {
		scores = append(scores, s.Phase1Score)
	}
	for _, s := range slices.Insert(scores, len(r.Models), r.Classifiers...) {
		c := s.Confusion
		t.Add(s.Model, strconv.Itoa(c.HitAsHit), strconv.Itoa(c.HitAsMiss), strconv.Itoa(c.MissAsHit), strconv.Itoa(c.MissAsMiss),
			rateWithin(s.Phase1Accuracy, s.Phase1Interval), rateText(s.AtCutOff))
	}
	return t
}

func phase2Table(title string, scores []eval.Score, part func(eval.Score) eval.Headings) Table {
	t := Table{Title: title, Header: []string{"model", "rows", "mean error", "relative error", "correlation", "within 15 degrees"}}
	for _, s := range scores {
		switch h := part(s); {
		case h.Rows > 0:
			t.Add(s.Model, strconv.Itoa(h.Rows), fmt.Sprintf("%.1f deg", h.MeanError), rateText(h.RelativeError),
				fmt.Sprintf("%.2f", h.Correlation), rateWithin(h.Accuracy, h.Interval))
		case s.Model != eval.DeadReckoning: // which has no phase 2
			t.Add(s.Model, "0", "-", "-", "-", "-")
		}
	}
	return t
}

func finalTable(scores []eval.Score, rows int) Table {
	t := Table{
		Title:  "Both phases",
		Header: []string{"model", "kept, right", "kept, wrong", "passed, right", "passed, wrong", "final hit rate", "points over dr"},
		Notes:  []string{"A hit rate is not a saving of traffic: mlreckon sim counts that."},
	}
	share := func(n int) string { return rateText(float64(n) / float64(max(rows, 1))) }
	for _, s := range scores {
		gain := fmt.Sprintf("%+.1f", 100*s.Gain)
		if s.GainInterval.Known() {
			gain += fmt.Sprintf(" [%+.1f, %+.1f]", 100*s.GainInterval.Low, 100*s.GainInterval.High)
		}
		t.Add(s.Model, share(s.Cases.KeptRight), share(s.Cases.KeptWrong), share(s.Cases.PassedRight), share(s.Cases.PassedWrong),
			rateWithin(s.FinalHitRate, s.FinalInterval), gain)
	}
	return t
}

func rateText(rate float64) string { return fmt.Sprintf("%.1f%%", 100*rate) }

func rateWithin(rate float64, interval stats.Interval) string {
	if !interval.Known() {
		return rateText(rate)
	}
	return fmt.Sprintf("%s [%.1f, %.1f]", rateText(rate), 100*interval.Low, 100*interval.High)
}
