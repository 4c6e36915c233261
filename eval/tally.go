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

type entry struct {
	Contestant
	tracks             []counts // past stats.MaxClusters, tracks share an element
	dealt              int      // how many tracks have been merged in
	onMisses, passedOn stats.Angles
}

// counts is one contestant's record on some rows.
type counts struct {
	Confusion     // at the cut-off, which decides what phase 2 is asked
	evenOdds      Confusion
	rightOnMisses int // phase 2 is right where dead reckoning misses
	rightPassedOn int // phase 2 is right where phase 1 asks for it
}

func (c *counts) add(d counts) {
	c.merge(d.Confusion)
	c.evenOdds.merge(d.evenOdds)
	c.rightOnMisses += d.rightOnMisses
	c.rightPassedOn += d.rightPassedOn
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
		e.dealt = max(e.dealt, len(e.tracks))
		for _, c := range from.tracks {
			if c.rows() > 0 {
				e.track(e.dealt).add(c)
				e.dealt++
			}
		}
		e.onMisses.Merge(&from.onMisses)
		e.passedOn.Merge(&from.passedOn)
	}
}

func (e *entry) track(n int) *counts {
	n %= stats.MaxClusters
	for n >= len(e.tracks) {
		e.tracks = append(e.tracks, counts{})
	}
	return &e.tracks[n]
}

func (e *entry) add(ctx context.Context, rows *features.Table) error {
	answers, err := e.Answer(ctx, rows)
	if err != nil {
		return err
	}
	if err := e.check(answers, rows); err != nil {
		return err
	}
	saysHit, headings := answers.Hit, answers.Heading
	likely := answers.Likely
	if likely == nil {
		likely = saysHit
	}
	for i, hit := range rows.Hit {
		c := e.track(int(rows.Track[i]))
		c.count(hit, saysHit[i])
		c.evenOdds.count(hit, likely[i])
		if e.Phase1Only {
			continue
		}
		right := 0
		if stats.AngleError(headings[i], rows.Heading[i]) < features.Tolerance {
			right = 1
		}
		if !hit {
			e.onMisses.Add(headings[i], rows.Heading[i])
			c.rightOnMisses += right
		}
		if !saysHit[i] {
			e.passedOn.Add(headings[i], rows.Heading[i])
			c.rightPassedOn += right
		}
	}
	return nil
}
