package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/features"
)

// A Tally accumulates the scores of some contestants and the baselines, in
// memory that does not grow with the rows. Give each trace a tally of its own
// and merge them, since a row's track number means something only in its trace.
type Tally struct {
	entries []entry // the baselines come first
}

// An entry is one contestant's record.
type entry struct {
	Contestant
	tracks             []map[outcome]int // counts of rows; past stats.MaxClusters, tracks share an element
	merged             int               // how many tracks there have been
	onMisses, passedOn stats.Angles
}

// An outcome is what happened at one row.
type outcome struct {
	hit    bool // dead reckoning hits
	likely bool // phase 1 says so, at even odds
	kept   bool // phase 1 says so at its cut-off, so phase 2 is not asked
	right  bool // phase 2 is right, whether asked or not
}

// NewTally returns an empty tally.
func NewTally(contestants ...Contestant) *Tally {
	t := &Tally{}
	for _, c := range slices.Concat(baselines, contestants) {
		t.entries = append(t.entries, entry{Contestant: c})
	}
	return t
}

// Add scores a batch of rows. After an error the tally is of no use.
func (t *Tally) Add(ctx context.Context, rows *features.Table) error {
	if rows.Len() == 0 {
		return nil
	}
	for i := range t.entries {
		if err := t.entries[i].add(ctx, rows); err != nil {
			return fmt.Errorf("%s: %w", t.entries[i].Name, err)
		}
	}
	return nil
}

// Merge adds the scores of u, a tally of the same contestants on other tracks.
func (t *Tally) Merge(u *Tally) {
	for i := range t.entries {
		e, from := &t.entries[i], &u.entries[i]
		e.merged = max(e.merged, len(e.tracks))
		for _, counts := range from.tracks {
			for o, n := range counts {
				e.track(e.merged)[o] += n
			}
			if len(counts) > 0 {
				e.merged++
			}
		}
		e.onMisses.Merge(&from.onMisses)
		e.passedOn.Merge(&from.passedOn)
	}
}

func (e *entry) track(n int) map[outcome]int {
	n %= stats.MaxClusters
	for n >= len(e.tracks) {
		e.tracks = append(e.tracks, map[outcome]int{})
	}
	return e.tracks[n]
}

func (e *entry) add(ctx context.Context, rows *features.Table) error {
	answers, err := e.Answer(ctx, rows)
	if err != nil {
		return err
	}
	if err := e.check(answers, rows); err != nil {
		return err
	}
	if answers.Likely == nil {
		answers.Likely = answers.Hit
	}
	for i, hit := range rows.Hit {
		o := outcome{hit: hit, likely: answers.Likely[i], kept: answers.Hit[i]}
		if !e.Phase1Only {
			o.right = stats.AngleError(answers.Heading[i], rows.Heading[i]) < features.Tolerance
			if !o.hit {
				e.onMisses.Add(answers.Heading[i], rows.Heading[i])
			}
			if !o.kept {
				e.passedOn.Add(answers.Heading[i], rows.Heading[i])
			}
		}
		e.track(int(rows.Track[i]))[o]++
	}
	return nil
}
