package page

import (
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
)

// A card is one headline figure: a predictor's against a baseline's.
type card struct {
	Predictor, Measure string
	Ratio              sim.Ratio
	From, To           string // the baseline's amount and the predictor's
	Unit               string
	Note               string
}

// Change returns the ratio as a percentage.
func (c card) Change() report.Change { return report.Change(c.Ratio.Value) }

// Range returns the ratio's interval as percentages, if it has one.
func (c card) Range() string {
	return report.Range(c.Ratio.Interval)
}

func wireCard(r, baseline sim.Result, note string) card {
	return card{r.Predictor, "Whole packets", r.OverBaseline().Wire, report.Rounded(baseline.WireKbps), report.Rounded(r.WireKbps), "kbit/s", note}
}

func payloadCard(r, baseline sim.Result) card {
	const note = "Without headers: the saving inside packets that you send anyway."
	return card{r.Predictor, "Payload", r.OverBaseline().Payload, report.Rounded(baseline.PayloadKbps), report.Rounded(r.PayloadKbps), "kbit/s", note}
}

// snapshotCards sets each way to send snapshots against delta.
func (p *Page) snapshotCards() []card {
	o := p.outcome
	delta := o.Result("delta")
	notes := map[string]string{
		"entropy": "With a trained model that the game ships with.",
		"online":  "From a cold start, with the models that it sends to the client.",
		"chain":   "With no learning.",
	}
	var cards []card
	for _, m := range p.featuredOf("entropy", "online", "chain") {
		cards = append(cards, wireCard(o.Result(m.Name), delta, notes[m.Name]))
	}
	if len(cards) > 0 && o.BestSnapshots != "delta" {
		cards = append(cards, payloadCard(o.Result(o.BestSnapshots), delta))
	}
	return cards
}

// updateCards sets the rival against dead reckoning.
func (p *Page) updateCards() []card {
	if !p.outcome.ComparesUpdates {
		return nil
	}
	r, dr := p.outcome.Result(p.rival()), p.outcome.Result("dr")
	cards := []card{
		wireCard(r, dr, "With packet, UDP and IP headers."),
		payloadCard(r, dr),
		{r.Predictor, "Messages", r.OverDR.Messages, report.Count(dr.Messages), report.Count(r.Messages), "", "Each is one update of one avatar."},
	}
	if dr.MeanError == 0 {
		return cards
	}
	ratio := sim.Ratio{Value: r.MeanError / dr.MeanError}
	return append(cards, card{r.Predictor, "Mean error", ratio, report.Rounded(dr.MeanError), report.Rounded(r.MeanError), distanceUnit, "At the same settings."})
}
