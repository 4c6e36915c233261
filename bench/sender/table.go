package main

import (
	"fmt"
	"regexp"
	"time"

	"github.com/mlreckon/mlreckon/bench/tiled"
	"github.com/mlreckon/mlreckon/report"
)

type row struct {
	tiled.Case
	language string // go or c
	tiled.Timing
}

func (r *row) name() string {
	return fmt.Sprintf("%s/%d/%s/%s", r.Layout, r.Avatars, r.Predictor, r.language)
}

func rowsMatching(chosen *regexp.Regexp) []row {
	var rows []row
	add := func(layout tiled.Layout, languages, predictors []string, sizes ...int) {
		for _, avatars := range sizes {
			for _, language := range languages {
				for _, predictor := range predictors {
					r := row{Case: tiled.Case{Layout: layout, Avatars: avatars, Predictor: predictor}, language: language}
					if chosen.MatchString(r.name()) {
						rows = append(rows, r)
					}
				}
			}
		}
	}
	both, onlyGo := []string{"go", "c"}, []string{"go"}
	updates := []string{"dr", "path"}
	snapshots := []string{"delta", "chain", "entropy", "online"}
	add(tiled.One, both, updates, 1000, 10_000, 100_000)
	add(tiled.Near, both, updates, 1000, 10_000, 100_000)
	add(tiled.Crowd, both, []string{"dr", "path", "delta", "entropy"}, 2000)
	add(tiled.Joining, onlyGo, snapshots, 2000)
	add(tiled.Lossy, onlyGo, snapshots, 2000)
	return rows
}

func table(title string, rows []row) report.Table {
	t := report.Table{
		Title: title,
		Header: []string{
			"Case", "ns/avatar", "Avatars/core", "Mean CPU ms", "99% wall ms", "Worst wall ms", "Join ms", "Updates/avatar", "Allocations", "Seen", "Ticks",
		},
		Notes: []string{
			"one: a single receiver of all. near: every avatar receives about 50. crowd: all in one square, each receiving the nearest 128.",
			"joining: the crowd, with two receivers replaced on every tick. lossy: the same, with acks 1 to 6 ticks late and 2% loss.",
			"Each row is one run. Times are CPU time, but for the wall columns. In a crowd, Go writes packets on all cores, and starting them allocates.",
			"ns/avatar, Updates/avatar (over all receivers) and Allocations are for a tick. Avatars/core is at 20 such ticks a second.",
			"Join is an earlier tick on which every receiver joins at once. Seen is the avatars that a receiver has.",
		},
	}
	for _, r := range rows {
		t.Add(r.cells()...)
	}
	return t
}

func (r *row) cells() []string {
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.2f", 1000*d.Seconds()) }
	ticks := float64(len(r.Ticks))
	perAvatar := r.MeanCPU().Seconds() / float64(r.Avatars)
	allocations, seen := "-", "-"
	if r.language == "go" {
		allocations = fmt.Sprintf("%.2f", float64(r.Allocations)/ticks)
		seen = fmt.Sprintf("%.0f", r.Seen)
	}
	return []string{
		r.name(),
		report.Count(int64(1e9 * perAvatar)),
		report.Count(int64(1 / (20 * perAvatar))),
		milliseconds(r.MeanCPU()),
		milliseconds(r.Wall(0.99)),
		milliseconds(r.Wall(1)),
		milliseconds(r.Join.CPU),
		fmt.Sprintf("%.3f", float64(r.Updates)/ticks/float64(r.Avatars)),
		allocations,
		seen,
		fmt.Sprint(len(r.Ticks)),
	}
}
