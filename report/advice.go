package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/mlreckon/mlreckon/internal/modelfile"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/train"
)

// An Advice is the answer of a training run. The terminal and the page both show these words.
type Advice struct {
	Use      string // a predictor
	Baseline string // what it is compared with
	Saving   string // what it does, to follow "it"
	Basis    string // a sentence on what was counted, for whom and on what link
	// Shortlist compares it with the baselines, and has notes on the choice.
	Shortlist Table
}

// Advise says what to use. Every figure is from the outcome's summary.
func Advise(o *train.Outcome) Advice {
	a := Advice{
		Use: o.Recommended, Baseline: "dr",
		Basis: fmt.Sprintf("That counts whole packets, with %s, on %s.", inView(o.Summary), LinkWords(o.Scenario.Link)),
	}
	if o.ComparesSnapshots {
		a.Baseline = "delta"
	}
	a.Saving = a.saving(o) + Caveat(o.Summary.Synthetic, o.Summary.InSample)
	a.Shortlist = a.shortlist(o)
	return a
}

func (a Advice) table() Table {
	t := a.Shortlist
	t.Title = fmt.Sprintf("Use %s: it %s.\n%s", a.Use, a.Saving, a.Basis)
	return t
}

// LinkWords describes a link.
func LinkWords(l link.Config) string {
	if l.Latency == 0 && l.Jitter == 0 && l.Loss == 0 {
		return "a perfect link"
	}
	return fmt.Sprintf("a link of %s ms each way, %s ms jitter and %s%% loss",
		Number(1000*l.Latency.Seconds()), Number(1000*l.Jitter.Seconds()), Number(100*l.Loss))
}

// Over returns a result's whole packets over the baseline's.
func (a Advice) Over(r sim.Result) sim.Ratio {
	if a.Baseline == "delta" {
		return r.OverDelta.Wire
	}
	return r.OverDR.Wire
}

func (a Advice) saving(o *train.Outcome) string {
	baseline := map[string]string{"delta": "the snapshots that engines send today", "dr": "plain dead reckoning"}[a.Baseline]
	if a.Use == a.Baseline && o.Undecided {
		return "is " + baseline + ", and there is too little play to tell what beats that"
	}
	best := o.Best()
	if a.Use == a.Baseline && o.OnTimer(best) {
		return "is " + baseline + ", and nothing was shown to beat that without sending more"
	}
	if a.Use == a.Baseline {
		return "is " + baseline + ", and nothing was shown to beat that"
	}
	saving := "sends " + Change(a.Over(best).Value).Bytes(a.Baseline) + ", " + baseline
	if o.OnTimer(best) {
		saving += fmt.Sprintf(", at a mean error of %s against %s", Rounded(best.MeanError), Rounded(o.Result(a.Baseline).MeanError))
	}
	return saving
}

func (a Advice) shortlist(o *train.Outcome) Table {
	t := Table{Header: []string{"predictor", "kbit/s", "against " + a.Baseline, "mean error (game units)", "view delay", "pops/minute", "what it is"}}
	for _, name := range o.Shortlist() {
		r := o.Result(name)
		bytes := []string{name, Rounded(r.WireKbps), Change(a.Over(r).Value).String()}
		t.Add(slices.Concat(bytes, seenCells(o.Summary, r)[:3], []string{whatItIs(name)})...)
	}
	figures := strings.TrimSpace(a.certainty(o) + " " + longDelay(o))
	t.Notes = slices.DeleteFunc([]string{passedOver(o), figures}, func(note string) bool { return note == "" })
	return t
}

// longDelay explains a view delay that would look like a fault.
func longDelay(o *train.Outcome) string {
	const slowTick = 0.25 // seconds
	if !o.ComparesSnapshots || o.Training.Tick < slowTick {
		return ""
	}
	return fmt.Sprintf("The view delay is long because this play has a tick of %s s.", Number(o.Training.Tick))
}

func whatItIs(name string) string {
	switch name {
	case "entropy":
		return "snapshots, with a trained model that you ship"
	case "online":
		return "snapshots that learn in play; nothing to ship"
	case "chain":
		return "snapshots with learning turned off"
	case "delta":
		return "snapshots as engines send them"
	case "dr":
		return "dead reckoning"
	case "hold":
		return "the last position sent, with no prediction"
	}
	if slices.Contains(predictor.Trainable(), name) {
		return "dead reckoning, with a trained model"
	}
	return "dead reckoning, with another rule"
}

// passedOver says why the shortlist's predictors that sent less than the recommended one, or on a timer had less error, were not chosen.
func passedOver(o *train.Outcome) string {
	const clearly = 0.97
	best := o.Best()
	var dearer, jumpy, rough, looser, unusable, unproven, slight []string
	for _, name := range o.Shortlist() {
		r := o.Result(name)
		timed := o.OnTimer(r) && o.OnTimer(best)
		switch {
		case timed && r.WireBytes > best.WireBytes && r.MeanError < clearly*best.MeanError:
			dearer = append(dearer, name)
		case r.WireBytes >= best.WireBytes:
		case !r.Snapshots && !o.ComparesUpdates:
			unusable = append(unusable, name)
		case !r.Snapshots && best.Snapshots && !train.IsSmooth(r, o.Result("delta")):
			jumpy = append(jumpy, name)
		case !r.Snapshots && train.IsRough(r, o.Result("dr")):
			rough = append(rough, name)
		case timed && r.MeanError > best.MeanError:
			looser = append(looser, name)
		case float64(r.WireBytes) < clearly*float64(best.WireBytes):
			unproven = append(unproven, name)
		case slices.Contains(train.Names(o.Models), name) && !slices.Contains(train.Names(o.Models), best.Predictor):
			slight = append(slight, name)
		}
	}
	var sentences []string
	say := func(format string, names []string) {
		if len(names) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, english.WordSeries(names, "and")))
		}
	}
	say("Smaller, but ruled out by pops (jumps that players see): %s.", jumpy)
	say("Smaller, but ruled out since your game needs snapshots: %s.", unusable)
	say("Smaller, but ruled out by more error or pops than dr: %s.", rough)
	say("Smaller, but with more error, which a timer does not bound: %s.", looser)
	say("Less error, but more bytes at this rate: %s.", dearer)
	if o.Undecided {
		say("Smaller here, but not clearly enough for so little play: %s.", slices.Concat(unproven, slight))
	} else {
		say("Ahead on this play, but not on the other play that the choice was made on: %s.", unproven)
		say("Smaller, but by too little to be worth a trained model: %s.", slight)
	}
	return strings.Join(sentences, " ")
}

func (a Advice) certainty(o *train.Outcome) string {
	if o.Undecided {
		return "The choice rests on a simulation too short for a confidence interval."
	}
	interval := Range(a.Over(o.Best()).Interval)
	if interval == "" {
		return ""
	}
	return fmt.Sprintf("The 95%% interval of %s against %s is %s.", a.Use, a.Baseline, interval)
}

// howToRun says how to use the recommended predictor. The folder is empty if the models were not saved.
func howToRun(o *train.Outcome, folder string) string {
	at := slices.Index(train.Names(o.Models), o.Recommended)
	switch {
	case o.Recommended == "online":
		return "To run it, give the sender no model."
	case at < 0:
		return fmt.Sprintf("To run it, give the sender predictor.Baseline(%q).", o.Recommended)
	}
	file := filepath.Join(folder, o.Recommended+modelfile.Ext)
	steps := "load " + file + " on the server"
	if folder == "" {
		steps = "make " + file + " with mlreckon train, then load it on the server"
	}
	if o.Best().Snapshots {
		kilobytes := float64(len(o.Models[at].ClientFile())) / 1000
		steps += fmt.Sprintf(", and ship entropy.client (%s kB) with the game", Rounded(kilobytes))
	}
	return "To run it, " + steps + "."
}
