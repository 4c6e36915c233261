package report

import (
	"fmt"

	"github.com/mlreckon/mlreckon/study/animals"
)

// Animals returns the animal study's tables: survival, and condition while alive.
func Animals(r animals.Result) []Table {
	survival := Table{
		Title:  fmt.Sprintf("Seconds survived in a synthetic world (lives a row: %d, seed: %d)", r.Lives, r.Seed),
		Header: []string{"scenario", "controller", "frame", "mean", "paper's mean", "shortest", "longest"},
	}
	condition := Table{
		Title:  "Means over a life (100 is best for each status)",
		Header: []string{"scenario", "controller", "health", "hunger", "sleep", "actions"},
		Notes: []string{
			"Brackets hold 95% intervals. A scenario is the hunger and sleep that a life starts with.",
			"fsm and mpc are the controllers of Villanova and Lopes (2026); planner is mlreckon's.",
		},
	}
	for _, row := range r.Rows {
		paper := "-"
		if row.PaperSurvival > 0 {
			paper = fmt.Sprintf("%.1f", row.PaperSurvival)
		}
		survival.Add(row.Scenario, row.Controller, fmt.Sprintf("%g ms", row.FrameMS), meanOfLives(row.Survival), paper,
			fmt.Sprintf("%.1f", row.Shortest), fmt.Sprintf("%.1f", row.Longest))
		condition.Add(row.Scenario, row.Controller,
			meanOfLives(row.Health), meanOfLives(row.Hunger), meanOfLives(row.Sleep), meanOfLives(row.Actions))
	}
	return []Table{survival, condition}
}

func meanOfLives(e animals.Estimate) string {
	if !e.Interval.Known() {
		return fmt.Sprintf("%.1f", e.Mean)
	}
	return fmt.Sprintf("%.1f [%.1f, %.1f]", e.Mean, e.Interval.Low, e.Interval.High)
}
