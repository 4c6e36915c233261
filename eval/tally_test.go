package eval_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor/twophase"
)

const degree = math.Pi / 180

// A step is a row whose previous heading is 0, and a contestant's answers to it.
type step struct {
	track           int32
	heading, facing float64 // degrees
	saysHit         bool
	says            float64
}

var steps = []step{
	{0, 5, 0, true, 90},       // kept, right
	{0, -10, 40, true, 0},     // kept, right
	{0, 90, 80, true, 100},    // kept, wrong, though phase 2 knew
	{0, 175, 0, false, -175},  // passed, right across the seam
	{1, 0, 0, false, 10},      // passed for nothing, and still right
	{1, 0, 0, false, 20},      // passed for nothing, and wrong
	{1, -60, -50, false, -20}, // passed, wrong
	{1, 30, 0, false, 30},     // passed, right
}

// tableOf keeps the answers in the table's two columns, for [scripted] to read.
func tableOf(steps []step) *features.Table {
	rows := &features.Table{Values: make([][]float32, 2)}
	for i, s := range steps {
		var saysHit float32
		if s.saysHit {
			saysHit = 1
		}
		rows.Values[0] = append(rows.Values[0], saysHit)
		rows.Values[1] = append(rows.Values[1], float32(s.says))
		rows.Track = append(rows.Track, s.track)
		rows.Time = append(rows.Time, float64(i))
		rows.Bearing = append(rows.Bearing, features.Bearing{Facing: s.facing * degree})
		rows.Heading = append(rows.Heading, s.heading*degree)
		rows.Hit = append(rows.Hit, math.Abs(s.heading) < 15)
	}
	return rows
}

var scripted = eval.Contestant{
	Name: "scripted",
	Answer: func(_ context.Context, rows *features.Table) (answers twophase.Answers, _ error) {
		for i := range rows.Len() {
			answers.Hit = append(answers.Hit, rows.Values[0][i] == 1)
			answers.Heading = append(answers.Heading, float64(rows.Values[1][i])*degree)
		}
		return answers, nil
	},
}

func tallyOf(t *testing.T, steps []step) *eval.Tally {
	t.Helper()
	tally := eval.NewTally(scripted)
	if err := tally.Add(t.Context(), tableOf(steps)); err != nil {
		t.Fatal(err)
	}
	return tally
}

var nearly = cmpopts.EquateApprox(0, 1e-9)

func TestTallyCountsEveryCase(t *testing.T) {
	got := tallyOf(t, steps).Result(1)
	want := eval.Score{
		Phase1Score: eval.Phase1Score{
			Model: "scripted", Phase1Accuracy: 5.0 / 8, AtCutOff: 5.0 / 8, Phase1Interval: stats.Interval{Low: 0.5, High: 0.75},
			Confusion:     eval.Confusion{HitAsHit: 2, HitAsMiss: 2, MissAsHit: 1, MissAsMiss: 3},
			MissPrecision: 3.0 / 5, MissRecall: 3.0 / 4,
		},
		Phase2Accuracy: 3.0 / 4,
		OnMisses:       eval.Headings{Rows: 4, Right: 3, Accuracy: 3.0 / 4, Interval: stats.Interval{Low: 0.5, High: 1}, MeanError: 15},
		PassedOn:       eval.Headings{Rows: 5, Right: 3, Accuracy: 3.0 / 5, Interval: stats.Interval{Low: 0.5, High: 1}, MeanError: 16},
		Cases:          eval.Cases{KeptRight: 2, KeptWrong: 1, PassedRight: 3, PassedWrong: 2},
		FinalHitRate:   5.0 / 8, FinalInterval: stats.Interval{Low: 0.5, High: 0.75},
		Gain: 1.0 / 8, GainInterval: stats.Interval{High: 0.25},
	}
	circular := cmpopts.IgnoreFields(eval.Headings{}, "RelativeError", "Correlation") // package stats tests these
	if diff := cmp.Diff([]eval.Score{want}, got.Models, nearly, circular); diff != "" {
		t.Error(diff)
	}
	if got.Rows != 8 || got.DRHitRate != 0.5 {
		t.Errorf("dead reckoning hits %v of %d rows, want half of 8", got.DRHitRate, got.Rows)
	}
	if facing := got.Baselines[1]; facing.Model != eval.Facing || facing.Phase2Accuracy != 0.5 || facing.FinalHitRate != 5.0/8 {
		t.Errorf("the facing baseline has %+v", facing)
	}
}

func TestMergingKeepsTracksApart(t *testing.T) {
	second := append([]step(nil), steps[4:]...)
	for i := range second {
		second[i].track = 0 // as if from another trace
	}
	merged := tallyOf(t, steps[:4])
	merged.Merge(tallyOf(t, second))
	if diff := cmp.Diff(tallyOf(t, steps).Result(1), merged.Result(1), nearly); diff != "" {
		t.Error(diff)
	}
}

func TestNoRowIsLostAmongManyTracks(t *testing.T) {
	const traces = stats.MaxClusters + 10
	total := eval.NewTally(scripted)
	one := tallyOf(t, steps)
	for range traces {
		total.Merge(one)
	}
	if got := total.Result(1); got.Rows != traces*len(steps) || got.Models[0].FinalHitRate != 5.0/8 {
		t.Errorf("got %d rows and a final hit rate of %v", got.Rows, got.Models[0].FinalHitRate)
	}
}

func TestFewRowsStillMakeJSON(t *testing.T) {
	for n := range 3 {
		text, err := json.Marshal(tallyOf(t, steps[:n]).Result(1))
		if err != nil || strings.Contains(string(text), "interval") {
			t.Errorf("%d rows of one track gave %s, %v", n, text, err)
		}
	}
}

func TestBadAnswersAreRefused(t *testing.T) {
	hit := []bool{true}
	for _, c := range []struct {
		answers twophase.Answers
		err     error
		want    string
	}{
		{twophase.Answers{}, nil, "bad: phase 1 gave 0 answers for 1 rows"},
		{twophase.Answers{Hit: hit}, nil, "bad: phase 2 gave 0 answers for 1 rows"},
		{twophase.Answers{Hit: hit, Heading: []float64{math.NaN()}}, nil, "bad: phase 2 gave the heading NaN at time 0"},
		{twophase.Answers{}, errors.New("out of order"), "bad: out of order"},
	} {
		answer := func(context.Context, *features.Table) (twophase.Answers, error) { return c.answers, c.err }
		err := eval.NewTally(eval.Contestant{Name: "bad", Answer: answer}).Add(t.Context(), tableOf(steps[:1]))
		if err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestPhase1IsScoredAtEvenOddsAndAtItsCutOff(t *testing.T) {
	answer := func(ctx context.Context, rows *features.Table) (twophase.Answers, error) {
		answers, err := scripted.Answer(ctx, rows)
		answers.Likely = rows.Hit
		return answers, err
	}
	tally := eval.NewTally(eval.Contestant{Answer: answer})
	if err := tally.Add(t.Context(), tableOf(steps)); err != nil {
		t.Fatal(err)
	}
	if got := tally.Result(1).Models[0]; got.Phase1Accuracy != 1 || got.Confusion.MissAsMiss != 4 || got.AtCutOff != 5.0/8 {
		t.Errorf("got %+v", got.Phase1Score)
	}
}

func TestFacingKeepsTheHeadingWhereThereIsNoFacing(t *testing.T) {
	if got := tallyOf(t, []step{{heading: 5, facing: math.NaN()}}).Result(1).Baselines[1]; got.FinalHitRate != 1 {
		t.Errorf("got %+v", got)
	}
}
