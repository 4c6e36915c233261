package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/twophase"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/train"
)

// Training returns the advice of a training run, and what it was trained on. With all, every predictor's tables follow.
// The folder is where the models were saved, or empty if they were not.
func Training(o *train.Outcome, folder string, all bool) []Table {
	advice := Advise(o).table()
	advice.Notes = append(advice.Notes, howToRun(o, folder))
	tables := []Table{advice, TrainingData(o)}
	if all {
		tables = append(tables, Simulation(o.Summary)...)
	}
	return tables
}

// Demo is [Training] with the two-phase models' hit rates. The outcome's summary is that of the test hour.
func Demo(o *train.Outcome, hits eval.Result, all bool) []Table {
	twoPhase := TwoPhase(hits)
	bothPhases := twoPhase[len(twoPhase)-1]
	bothPhases.Title = "How often the two-phase models predict the heading" + Caveat(true, nil)
	next := Table{Title: "For your own game: mlreckon report YOUR-LOGS"}
	tables := Training(o, "", all)
	tables[1].Notes = append(tables[1].Notes, "The samples read are the city's hour 0, and the test set is its hour 8.")
	return append(slices.Insert(tables, 1, bothPhases), next)
}

// TrainingData returns what was read, what was derived from it and how it was split.
func TrainingData(o *train.Outcome) Table {
	s := o.Split
	how := "time"
	if s.ByFile {
		how = "file"
	}
	t := Table{Title: "Training data" + Caveat(o.Training.Synthetic, nil)}
	for _, why := range o.Skipped {
		t.Notes = append(t.Notes, "Some models were left out: "+why+".")
	}
	t.Add("samples read", Count(s.Read))
	used := fmt.Sprintf("%s to fit, %s to choose on, %s", Count(s.Fit), Count(s.Choose), Count(s.HeldOut))
	if s.Test > 0 {
		t.Add("split by "+how, used+" unused")
		t.Add("scored on", Count(s.Test)+" samples of a test set")
	} else {
		t.Add("split by "+how, used+" held out")
	}
	t.Rows = append(t.Rows, settingRows(o.Training)...)
	for _, m := range o.Models {
		if p, ok := m.Params.(*twophase.Model); ok {
			t.Add("two-phase step", fmt.Sprintf("%s s, %s features", Number(p.View.Step), cmp.Or(p.View.Inputs, features.Relative)))
			break // they all share these
		}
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
	if len(t.Classes) > 0 {
		rows = append(rows, []string{"snapshot fields", sim.Describe(t.Classes)})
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
