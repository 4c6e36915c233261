package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/twophase"
	"github.com/mlreckon/mlreckon/train"
)

// Training returns the summary of a training run, ending with what to use.
func Training(o *train.Outcome) []Table {
	v := newSimView(o.Summary)
	savings := v.overDR()
	if o.Split.HeldOut > 0 {
		savings.Title = "On the held-out part: " + savings.Title
	}
	savings.Notes = append(v.settings(), savings.Notes...)
	return []Table{TrainingData(o), savings, {Title: Recommendation(o)}}
}

// TrainingData returns what was read, what was derived from it and how it was split.
func TrainingData(o *train.Outcome) Table {
	s, how := o.Split, "time"
	if s.ByFile {
		how = "file"
	}
	t := Table{Title: "Training data" + Caveat(o.Training.Synthetic, nil)}
	t.Add("samples read", Count(s.Read))
	t.Add("split by "+how, fmt.Sprintf("%s to fit, %s to choose on, %s held out", Count(s.Fit), Count(s.Choose), Count(s.HeldOut)))
	t.Rows = append(t.Rows, settingRows(o.Training)...)
	// The two-phase models come first, and share one view.
	if p, ok := o.Models[0].Params.(*twophase.Model); ok {
		t.Add("two-phase step", fmt.Sprintf("%s s, %s features", Number(p.View.Step), cmp.Or(p.View.Inputs, features.Relative)))
	}
	return t
}

func settingRows(t *predictor.Training) [][]string {
	rows := [][]string{
		{"files", strconv.Itoa(len(t.Files))},
		{"tick", Number(t.Tick) + " s"},
		{"usual speed", Number(t.Speed)},
		{"threshold", Number(t.Threshold) + ", " + dimensions(t.Planar)},
		{"teleport speed", Number(t.TeleportSpeed)},
		{"view radius", Number(t.ViewRadius)},
		{"heartbeat", Number(t.Heartbeat) + " s"},
	}
	for _, optional := range []struct {
		name  string
		value float64
		unit  string
	}{{"look-ahead", t.Lookahead, " s"}, {"rate", t.Rate, " a second"}, {"latency", t.Latency, " s"}} {
		if optional.value > 0 {
			rows = append(rows, []string{optional.name, Number(optional.value) + optional.unit})
		}
	}
	return rows
}

// Recommendation says in a sentence or two which predictor to use, and what it saves.
func Recommendation(o *train.Outcome) string {
	best, caveat := o.Best(), Caveat(o.Summary.Synthetic, o.Summary.InSample)
	text := "Use " + best.Predictor
	if slices.Contains(predictor.Baselines(), best.Predictor) {
		text = "Learning did not beat the simple rules. " + text
	}
	if best.Predictor == "dr" {
		return text + caveat + "."
	}
	if o.Training.Rate > 0 || o.Training.Latency > 0 {
		dr := o.Result("dr")
		text += fmt.Sprintf(": its mean error is %s against dead reckoning's %s, and", Number(best.MeanError), Number(dr.MeanError))
	} else {
		text += ": against dead reckoning"
	}
	over := best.OverDR
	return fmt.Sprintf("%s it sends %s messages, %s payload bytes and %s wire bytes%s.",
		text, change(over.Messages.Value), change(over.Payload.Value), change(over.Wire.Value), caveat)
}

func change(ratio float64) string {
	if math.Abs(ratio-1) < 0.0005 {
		return "as many"
	}
	if ratio > 1 {
		return fmt.Sprintf("%.1f%% more", 100*(ratio-1))
	}
	return fmt.Sprintf("%.1f%% fewer", 100*(1-ratio))
}

// Demo returns the demo's tables. The outcome's summary is that of the test hour.
func Demo(o *train.Outcome, hits eval.Result) []Table {
	v, twoPhase := newSimView(o.Summary), TwoPhase(hits)
	return []Table{
		TrainingData(o), twoPhase[len(twoPhase)-1], v.counts(), v.overDR(),
		{Title: Recommendation(o), Notes: []string{"For your own game: mlreckon report YOUR-LOGS"}},
	}
}
