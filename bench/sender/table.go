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
	fromC bool
	tiled.Timing
}

func (r *row) name() string {
	language := "go"
	if r.fromC {
		language = "c"
	}
	return fmt.Sprintf("%s/%d/%s/%s", r.Layout, r.Avatars, r.Predictor, language)
}

func rowsMatching(chosen *regexp.Regexp) (rows []row) {
	add := func(layout tiled.Layout, predictors []string, sizes ...int) {
		for _, avatars := range sizes {
			for _, fromC := range []bool{false, true} {
				for _, predictor := range predictors {
					r := row{Case: tiled.Case{Layout: layout, Avatars: avatars, Predictor: predictor}, fromC: fromC}
					if chosen.MatchString(r.name()) {
						rows = append(rows, r)
					}
				}
			}
		}
	}
	updates := []string{"dr", "path"}
	add(tiled.One, updates, 1000, 10_000, 100_000)
	add(tiled.Near, updates, 1000, 10_000, 100_000)
	add(tiled.Crowd, updates, 2000)
	add(tiled.Crowd, []string{"delta", "entropy"}, 2000)
	return rows
}

func table(title string, rows []row) report.Table {
	t := report.Table{
		Title: title,
		Header: []string{
			"Case", "ns/avatar", "Avatars/core", "Worst ms", "Worst wall ms", "Join ms", "Updates/avatar", "Allocations", "Seen", "Ticks",
		},
		Notes: []string{
			"one: a single receiver of all. near: every avatar receives about 50. crowd: all in one square, each receiving the nearest 128.",
			"Times are CPU time, but for the wall column. In a crowd, Go writes packets on all cores, and starting them allocates.",
			"ns/avatar, Updates/avatar (over all receivers) and Allocations are for a tick. Avatars/core is at 20 such ticks a second.",
			"Join is the tick on which every receiver joins at once. Seen is the avatars that a receiver has.",
		},
	}
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.2f", 1000*d.Seconds()) }
	for _, r := range rows {
		ticks, perAvatar := float64(len(r.Ticks)), r.Mean().Seconds()/float64(r.Avatars)
		allocations, seen := "-", "-"
		if !r.fromC {
			allocations, seen = fmt.Sprintf("%.2f", float64(r.Allocations)/ticks), fmt.Sprintf("%.0f", r.Seen)
		}
		t.Add(r.name(), report.Count(int64(1e9*perAvatar)), report.Count(int64(1/(20*perAvatar))),
			milliseconds(r.Worst().CPU), milliseconds(r.Worst().Wall), milliseconds(r.Join.CPU), fmt.Sprintf("%.3f", float64(r.Updates)/ticks/float64(r.Avatars)),
			allocations, seen, fmt.Sprint(len(r.Ticks)))
	}
	return t
}
