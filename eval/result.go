package eval

import (
	"math"

	"github.com/sjwhitworth/golearn/evaluation"

	"github.com/mlreckon/mlreckon/eval/stats"
)

// A Result holds the counterparts of the paper's tables 2 to 6. Rates run from
// 0 to 1, and a rate of no rows is 0. Intervals come from a bootstrap over
// tracks, and are missing when there are fewer than two.
type Result struct {
	Data
	Rows       int            `json:"rows"`
	DRHits     int            `json:"dr_hits"`
	DRHitRate  float64        `json:"dr_hit_rate"`
	DRInterval stats.Interval `json:"dr_hit_rate_interval,omitzero"`

	Models      []Score       `json:"models"`
	Classifiers []Phase1Score `json:"classifiers,omitempty"` // contestants without a phase 2
	Baselines   []Score       `json:"baselines"`
}

// Data describes the traces behind a [Result]. A bare [Tally] leaves it empty.
type Data struct {
	Traces    int     `json:"traces"`
	Avatars   int     `json:"avatars"`
	Step      float64 `json:"step"` // seconds
	Synthetic bool    `json:"synthetic"`
}

// A Phase1Score says how well a contestant tells hits from misses.
type Phase1Score struct {
	Model          string         `json:"model"`
	Phase1Accuracy float64        `json:"phase1_accuracy"`
	Phase1Interval stats.Interval `json:"phase1_accuracy_interval,omitzero"`
	// AtCutOff is the accuracy at the cut-off chosen for the final hit rate. The
	// rest are at even odds, as a classifier is usually scored.
	AtCutOff      float64   `json:"phase1_accuracy_at_cut_off"`
	Confusion     Confusion `json:"confusion"`
	MissPrecision float64   `json:"miss_precision"`
	MissRecall    float64   `json:"miss_recall"`
}

// A Score is a contestant's record in both phases.
type Score struct {
	Phase1Score
	Phase2Accuracy float64  `json:"phase2_accuracy"`    // the same as OnMisses.Accuracy
	OnMisses       Headings `json:"on_misses,omitzero"` // the rows that dead reckoning misses
	PassedOn       Headings `json:"passed_on,omitzero"` // the rows that phase 1 takes for misses

	Cases         Cases          `json:"cases"`
	FinalHitRate  float64        `json:"final_hit_rate"`
	FinalInterval stats.Interval `json:"final_hit_rate_interval,omitzero"`
	// Gain is the final hit rate less dead reckoning's. Its interval compares
	// the two on the same tracks, so it is narrower than theirs.
	Gain         float64        `json:"gain"`
	GainInterval stats.Interval `json:"gain_interval,omitzero"`
}

// Headings scores phase 2 on some rows. See [stats.Angles] for the circular measures.
type Headings struct {
	Rows          int            `json:"rows"`
	Right         int            `json:"right"` // within [features.Tolerance]
	Accuracy      float64        `json:"accuracy"`
	Interval      stats.Interval `json:"accuracy_interval,omitzero"`
	MeanError     float64        `json:"mean_error_degrees"`
	RelativeError float64        `json:"relative_absolute_error"`
	Correlation   float64        `json:"correlation"`
}

// Cases counts the paper's four outcomes of a row. The first and third are final hits.
type Cases struct {
	KeptRight   int `json:"kept_right"`   // 1: phase 1 trusts dead reckoning, which hits
	KeptWrong   int `json:"kept_wrong"`   // 2: phase 1 trusts dead reckoning, which misses
	PassedRight int `json:"passed_right"` // 3: phase 2 is asked, and is right
	PassedWrong int `json:"passed_wrong"` // 4: phase 2 is asked, and is wrong
}

// Result works out the scores. The seed is the bootstrap's.
func (t *Tally) Result(seed uint64) Result {
	r := Result{Models: []Score{}}
	for i := range t.entries {
		e := &t.entries[i]
		switch score := e.score(seed); {
		case i < len(baselines):
			r.Baselines = append(r.Baselines, score)
		case e.Phase1Only:
			r.Classifiers = append(r.Classifiers, score.Phase1Score)
		default:
			r.Models = append(r.Models, score)
		}
	}
	dr := r.Baselines[0]
	r.Rows, r.DRHits = dr.Confusion.rows(), dr.Confusion.hits()
	r.DRHitRate, r.DRInterval = dr.FinalHitRate, dr.FinalInterval
	return r
}

// A measure picks a number of rows out of a record.
type measure func(counts) int

func (c counts) finalHits() int { return c.HitAsHit + c.rightPassedOn }
func (c counts) gained() int    { return c.finalHits() - c.hits() }

func (e *entry) score(seed uint64) Score {
	var all counts
	for _, c := range e.tracks {
		all.add(c)
	}
	rate := func(part, whole measure) (float64, stats.Interval) {
		num, den := make([]float64, len(e.tracks)), make([]float64, len(e.tracks))
		for i, c := range e.tracks {
			num[i], den[i] = float64(part(c)), float64(whole(c))
		}
		return orZero(float64(part(all)) / float64(whole(all))), stats.Ratio(num, den, seed)
	}
	headings := func(angles *stats.Angles, right, asked measure) Headings {
		h := Headings{
			Rows: asked(all), Right: right(all),
			MeanError: angles.MeanError() * 180 / math.Pi, RelativeError: angles.RelativeError(), Correlation: angles.Correlation(),
		}
		h.Accuracy, h.Interval = rate(right, asked)
		return h
	}

	matrix := all.evenOdds.Matrix()
	s := Score{
		Phase1Score: Phase1Score{
			Model: e.Name, Confusion: all.evenOdds,
			MissPrecision: orZero(evaluation.GetPrecision(missClass, matrix)),
			MissRecall:    orZero(evaluation.GetRecall(missClass, matrix)),
		},
		Cases: Cases{
			KeptRight: all.HitAsHit, KeptWrong: all.MissAsHit,
			PassedRight: all.rightPassedOn, PassedWrong: all.passedOn() - all.rightPassedOn,
		},
	}
	s.Phase1Accuracy, s.Phase1Interval = rate(func(c counts) int { return c.evenOdds.agreed() }, counts.rows)
	s.AtCutOff = orZero(float64(all.agreed()) / float64(all.rows()))
	s.FinalHitRate, s.FinalInterval = rate(counts.finalHits, counts.rows)
	s.Gain, s.GainInterval = rate(counts.gained, counts.rows)
	if !e.Phase1Only {
		s.OnMisses = headings(&e.onMisses, func(c counts) int { return c.rightOnMisses }, counts.misses)
		s.PassedOn = headings(&e.passedOn, func(c counts) int { return c.rightPassedOn }, counts.passedOn)
		s.Phase2Accuracy = s.OnMisses.Accuracy
	}
	return s
}
