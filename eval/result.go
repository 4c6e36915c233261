package eval

import (
	"math"

	"github.com/sjwhitworth/golearn/evaluation"
	"gonum.org/v1/gonum/floats"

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

// A Confusion counts rows by what dead reckoning did and what phase 1 said:
// MissAsHit is the misses that phase 1 took for hits.
type Confusion struct {
	HitAsHit   int `json:"hit_as_hit"`
	HitAsMiss  int `json:"hit_as_miss"`
	MissAsHit  int `json:"miss_as_hit"`
	MissAsMiss int `json:"miss_as_miss"`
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
	r.Rows = dr.Cases.KeptRight + dr.Cases.KeptWrong
	r.DRHits = dr.Cases.KeptRight
	r.DRHitRate = dr.FinalHitRate
	r.DRInterval = dr.FinalInterval
	return r
}

// rows returns how many rows of each track have an outcome that is wanted.
func (e *entry) rows(wanted func(outcome) bool) []float64 {
	byTrack := make([]float64, len(e.tracks))
	for i, counts := range e.tracks {
		for o, n := range counts {
			if wanted(o) {
				byTrack[i] += float64(n)
			}
		}
	}
	return byTrack
}

func (e *entry) score(seed uint64) Score {
	count := func(wanted func(outcome) bool) int { return int(floats.Sum(e.rows(wanted))) }
	rate := func(part, whole []float64) (float64, stats.Interval) {
		return orZero(floats.Sum(part) / floats.Sum(whole)), stats.Ratio(part, whole, seed)
	}
	headings := func(angles *stats.Angles, asked func(outcome) bool) Headings {
		right := func(o outcome) bool { return asked(o) && o.right }
		h := Headings{
			Rows: count(asked), Right: count(right),
			MeanError: angles.MeanError() * 180 / math.Pi, RelativeError: angles.RelativeError(), Correlation: angles.Correlation(),
		}
		h.Accuracy, h.Interval = rate(e.rows(right), e.rows(asked))
		return h
	}

	c := Confusion{
		HitAsHit:   count(func(o outcome) bool { return o.hit && o.likely }),
		HitAsMiss:  count(func(o outcome) bool { return o.hit && !o.likely }),
		MissAsHit:  count(func(o outcome) bool { return !o.hit && o.likely }),
		MissAsMiss: count(func(o outcome) bool { return !o.hit && !o.likely }),
	}
	matrix := evaluation.ConfusionMatrix{
		hitClass:  {hitClass: c.HitAsHit, missClass: c.HitAsMiss},
		missClass: {hitClass: c.MissAsHit, missClass: c.MissAsMiss},
	}
	s := Score{
		Phase1Score: Phase1Score{
			Model: e.Name, Confusion: c,
			MissPrecision: orZero(evaluation.GetPrecision(missClass, matrix)),
			MissRecall:    orZero(evaluation.GetRecall(missClass, matrix)),
		},
		Cases: Cases{
			KeptRight:   count(func(o outcome) bool { return o.kept && o.hit }),
			KeptWrong:   count(func(o outcome) bool { return o.kept && !o.hit }),
			PassedRight: count(func(o outcome) bool { return !o.kept && o.right }),
			PassedWrong: count(func(o outcome) bool { return !o.kept && !o.right }),
		},
	}
	all := e.rows(func(outcome) bool { return true })
	hits := e.rows(func(o outcome) bool { return o.hit })
	finalHits := e.rows(func(o outcome) bool { return o.kept && o.hit || !o.kept && o.right })
	s.Phase1Accuracy, s.Phase1Interval = rate(e.rows(func(o outcome) bool { return o.hit == o.likely }), all)
	s.AtCutOff = orZero(float64(count(func(o outcome) bool { return o.hit == o.kept })) / floats.Sum(all))
	s.FinalHitRate, s.FinalInterval = rate(finalHits, all)
	s.Gain, s.GainInterval = rate(floats.SubTo(make([]float64, len(all)), finalHits, hits), all)
	if !e.Phase1Only {
		s.OnMisses = headings(&e.onMisses, func(o outcome) bool { return !o.hit })
		s.PassedOn = headings(&e.passedOn, func(o outcome) bool { return !o.kept })
		s.Phase2Accuracy = s.OnMisses.Accuracy
	}
	return s
}

// orZero turns a share of no rows, which is NaN, into 0.
func orZero(share float64) float64 {
	if math.IsNaN(share) {
		return 0
	}
	return share
}
