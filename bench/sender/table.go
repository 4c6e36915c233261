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
	predictor, language := "dr", "go"
	if r.Learned {
		predictor = "path"
	}
	if r.fromC {
		language = "c"
	}
	return fmt.Sprintf("%s/%d/%s/%s", r.Layout, r.Avatars, predictor, language)
}

func rowsMatching(chosen *regexp.Regexp) (rows []row) {
	add := func(layout tiled.Layout, sizes ...int) {
		for _, avatars := range sizes {
			for _, fromC := range []bool{false, true} {
				for _, learned := range []bool{false, true} {
					r := row{Case: tiled.Case{Layout: layout, Avatars: avatars, Learned: learned}, fromC: fromC}
					if chosen.MatchString(r.name()) {
						rows = append(rows, r)
					}
				}
			}
		}
	}
	add(tiled.One, 1000, 10_000, 100_000)
	add(tiled.Near, 1000, 10_000, 100_000)
	add(tiled.Crowd, 2000)
	return rows
}

func table(title string, rows []row) report.Table {
	t := report.Table{
		Title: title,
		Header: []string{
			"Case", "ns/avatar", "Over dr", "Avatars/core", "Worst ms", "Join ms", "Updates/avatar", "Allocations", "Seen", "Ticks",
		},
		Notes: []string{
			"one: a single receiver of all. near: every avatar receives about 50. crowd: all in one square, each receiving the nearest 128.",
			"ns/avatar, Updates/avatar (over all receivers) and Allocations are for a tick. Avatars/core is at 20 such ticks a second.",
			"Join is the tick on which every receiver joins at once. Seen is the avatars that a receiver has.",
		},
	}
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.2f", 1000*d.Seconds()) }
	for i, r := range rows {
		ticks, perAvatar := float64(len(r.Ticks)), r.Mean().Seconds()/float64(r.Avatars)
		overDR, allocations, seen := "-", "-", "-"
		if before := rows[max(i-1, 0)]; r.Learned && before.fromC == r.fromC && before.Case == (tiled.Case{Layout: r.Layout, Avatars: r.Avatars}) {
			overDR = fmt.Sprintf("%.2fx", r.Mean().Seconds()/before.Mean().Seconds())
		}
		if !r.fromC {
			allocations, seen = fmt.Sprintf("%.2f", float64(r.Allocations)/ticks), fmt.Sprintf("%.0f", r.Seen)
		}
		t.Add(r.name(), report.Count(int64(1e9*perAvatar)), overDR, report.Count(int64(1/(20*perAvatar))),
			milliseconds(r.Worst()), milliseconds(r.Join), fmt.Sprintf("%.3f", float64(r.Updates)/ticks/float64(r.Avatars)),
			allocations, seen, fmt.Sprint(len(r.Ticks)))
	}
	return t
}
