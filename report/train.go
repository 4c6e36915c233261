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
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/train"
)

// Training returns the summary of a training run, ending with what to use.
func Training(o *train.Outcome) []Table {
	v := newSimView(o.Summary)
	bytes := v.overDelta()
	bytes.Notes = append(v.settings(), bytes.Notes...)
	tables := []Table{bytes, v.overDR(), Choices(o)}
	for i := 0; i < len(tables) && o.Split.HeldOut > 0; i++ {
		tables[i].Title = "On the held-out part: " + tables[i].Title
	}
	return slices.Concat([]Table{TrainingData(o)}, tables, []Table{Recommendation(o)})
}

// Choices returns the predictors' costs at equal mean error.
func Choices(o *train.Outcome) Table {
	t := Table{
		Title:  "Position alone, at about dr's mean error" + Caveat(o.Summary.Synthetic, o.Summary.InSample),
		Header: []string{"predictor", "bit/avatar/s", "mean error", "view delay", "pops/minute"},
		Notes:  []string{"For this table snapshots carry " + sim.Describe(o.Coarse.Config.Classes) + "."},
	}
	if len(o.Coarse.Models) > 1 {
		t.Notes[0] += " A second entropy model is fitted to that."
	}
	for _, c := range o.Choices {
		t.Add(c.Predictor, fmt.Sprintf("%.1f", c.BitsPerAvatarSecond), Number(c.MeanError), fmt.Sprintf("%.0f ms", c.ViewDelayMS), fmt.Sprintf("%.1f", c.PopsPerMinute))
	}
	return t
}

// TrainingData returns what was read, what was derived from it and how it was split.
func TrainingData(o *train.Outcome) Table {
	s, how := o.Split, "time"
	if s.ByFile {
		how = "file"
	}
	t := Table{Title: "Training data" + Caveat(o.Training.Synthetic, nil)}
	for _, why := range o.Skipped {
		t.Notes = append(t.Notes, "Some models were left out: "+why+".")
	}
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

// Recommendation says which predictor to use and why, and then what the best of each kind saves and costs.
func Recommendation(o *train.Outcome) Table {
	why := "it needs the fewest payload bytes at equal mean error"
	if o.Undecided {
		why = "there is too little play to be sure that a model does better; train on ten minutes or more"
	} else if o.NeedsSnapshots() {
		why = "your fields are for snapshots"
	}
	kinds := []string{snapshotAdvice(o), updateAdvice(o)}
	if o.Recommended != o.BestSnapshots {
		slices.Reverse(kinds)
	} else if wire := o.Choice(o.Recommended).WireOverDR; wire > 1 {
		kinds = append(kinds, "Snapshots send a packet on every tick. With headers, that is "+change(wire)+
			" wire bytes than dr at equal error. The more avatars a client sees, the less headers count.")
	}
	if payback := Payback(o); payback != "" && o.Recommended == "entropy" {
		kinds = append(kinds, "Ship entropy.client with the game. Sending it to a client instead takes "+payback+" to pay back, on each connection.")
	}
	return Table{Title: fmt.Sprintf("Use %s: %s%s.", o.Recommended, why, Caveat(o.Summary.Synthetic, o.Summary.InSample)), Notes: kinds}
}

// Payback says how long a client of these traces takes to save as many bytes as entropy's model has.
// It returns "" if there is no such model, or no saving.
func Payback(o *train.Outcome) string {
	at := slices.Index(train.Names(o.Models), "entropy")
	if at < 0 {
		return ""
	}
	savedKbps := o.Result("delta").PayloadKbps - o.Result("entropy").PayloadKbps
	switch seconds := float64(len(o.Models[at].ClientFile())) * 8 / 1000 / savedKbps; {
	case savedKbps <= 0:
		return ""
	case seconds < 120:
		return fmt.Sprintf("%.0f s of play", math.Ceil(seconds))
	default:
		return fmt.Sprintf("%.0f minutes of play", seconds/60)
	}
}

func snapshotAdvice(o *train.Outcome) string {
	r := o.Result(o.BestSnapshots)
	saving := "no model was shown to beat delta, which draws"
	switch {
	case !slices.Contains(train.Names(o.Models), "entropy"):
		saving = "entropy was not trained, and delta draws"
	case o.Undecided:
		saving = "entropy sent " + change(o.Result("entropy").OverDelta.Payload.Value) + " payload bytes than delta, but more play is needed to confirm that. Both draw"
	case r.Predictor != "delta":
		saving = fmt.Sprintf("%s sends %s payload bytes than delta, with nothing lost, and draws", r.Predictor, change(r.OverDelta.Payload.Value))
	}
	return fmt.Sprintf("With snapshots, %s %s.", saving, cost(r))
}

func updateAdvice(o *train.Outcome) string {
	r := o.Result(o.BestUpdates)
	saving := "nothing was shown to save both messages and bytes over dr, which draws"
	if r.Predictor != "dr" {
		saving = fmt.Sprintf("%s sends %s messages and %s payload bytes than dr, at a mean error of %s against %s, and draws", r.Predictor,
			change(r.OverDR.Messages.Value), change(r.OverDR.Payload.Value), Number(r.MeanError), Number(o.Result("dr").MeanError))
	}
	return fmt.Sprintf("With threshold updates, %s %s.", saving, cost(r))
}

func cost(r sim.Result) string {
	return fmt.Sprintf("%.0f ms behind with %.1f pops a minute", r.ViewDelayMS, r.PopsPerMinute)
}

func change(ratio float64) string {
	if ratio > 1 {
		return fmt.Sprintf("%.1f%% more", 100*(ratio-1))
	}
	return fmt.Sprintf("%.1f%% fewer", 100*(1-ratio))
}

// Demo returns the demo's tables. The outcome's summary is that of the test hour.
func Demo(o *train.Outcome, hits eval.Result) []Table {
	v, twoPhase := newSimView(o.Summary), TwoPhase(hits)
	advice := Recommendation(o)
	advice.Notes = append(advice.Notes, "delta is how engines send snapshots today, and dr is dead reckoning. docs/predictors.md explains the other names.")
	next := Table{Title: "For your own game: mlreckon report YOUR-LOGS"}
	return []Table{advice, v.overDelta(), v.overDR(), Choices(o), twoPhase[len(twoPhase)-1], TrainingData(o), next}
}
