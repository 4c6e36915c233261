package page

import (
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const (
	notMeasured = "not measured"
	withHeaders = "With packet, UDP and IP headers."
)

// A kind is one kind of replication: what engines send today, and what would replace it.
type kind struct {
	Today, Rival sim.Result // the same if nothing was trained to replace it
	// Wins is set if training showed the rival to beat today's.
	Wins  bool
	Cards []card // the first is of payload
}

func (p *Page) snapshotKind() kind {
	o, names := p.outcome, train.Names(p.models("delta", "entropy"))
	k := kind{Today: o.Result("delta"), Rival: o.Result(names[len(names)-1]), Wins: o.BestSnapshots != "delta"}
	if len(names) > 1 {
		k.Cards = k.byteCards(k.Rival.OverDelta)
	}
	// Headers can undo the saving against dead reckoning, which sends fewer packets.
	trained := slices.Index(multiples, 1)
	from, to := resultOf(p.sweeps.updates[trained].Results, "dr").WireKbps, resultOf(p.sweeps.snapshots[trained].Results, k.Rival.Predictor).WireKbps
	wire := card{Title: "Wire, position alone", Against: "dr", Unit: notMeasured, Note: withHeaders}
	if from > 0 {
		wire.Ratio.Value, wire.From, wire.To, wire.Unit = to/from, rounded(from), rounded(to), "kbit/s"
	}
	alone := p.equalErrorCard("Payload, position alone", k.Rival, fmt.Sprintf("In steps of %s %s. Its mean error is %s and dr's is %s.",
		report.Number(coarsePosition(o).Step), distanceUnit, rounded(o.Choice(k.Rival.Predictor).MeanError), rounded(o.Result("dr").MeanError)))
	k.Cards = append(k.Cards, alone, wire)
	return k
}

func (p *Page) updateKind() kind {
	o := p.outcome
	k := kind{Today: o.Result("dr"), Rival: o.Result(p.rival()), Wins: o.BestUpdates != "dr"}
	drError, ownError := rounded(k.Today.MeanError), rounded(k.Rival.MeanError)
	last := p.equalErrorCard("Payload at equal error", k.Rival, fmt.Sprintf("At one threshold, its mean error is %s and dr's is %s.", ownError, drError))
	if o.Training.Rate > 0 && k.Today.MeanError > 0 {
		last = card{"Mean error", "dr", sim.Ratio{Value: k.Rival.MeanError / k.Today.MeanError}, drError, ownError, distanceUnit, "At the same rate of updates."}
	}
	k.Cards = append(k.byteCards(k.Rival.OverDR),
		card{"Messages", "dr", k.Rival.OverDR.Messages, report.Count(k.Today.Messages), report.Count(k.Rival.Messages), "", "Each is one update of one avatar."},
		last)
	return k
}

func (k *kind) byteCards(over sim.Ratios) []card {
	return []card{
		{"Payload", k.Today.Predictor, over.Payload, rounded(k.Today.PayloadKbps), rounded(k.Rival.PayloadKbps), "kbit/s", "Without any headers."},
		{"On the wire", k.Today.Predictor, over.Wire, rounded(k.Today.WireKbps), rounded(k.Rival.WireKbps), "kbit/s", withHeaders},
	}
}

func (p *Page) equalErrorCard(title string, r sim.Result, note string) card {
	c := card{Title: title, Against: "dr", Ratio: p.atEqualError(r), Unit: notMeasured, Note: note}
	if dr := p.outcome.Result("dr").BitsPerAvatarSecond; c.Ratio.Value > 0 {
		c.From, c.To, c.Unit = rounded(dr), rounded(c.Ratio.Value*dr), bitsUnit
	}
	return c
}

// atEqualError returns a predictor's payload over dead reckoning's at the same mean
// error, for the position alone. It is zero if no replay of dead reckoning had that error.
func (p *Page) atEqualError(r sim.Result) sim.Ratio {
	const nearly = 1.25 // the step was chosen on other play
	o := p.outcome
	switch dr := o.Result("dr").BitsPerAvatarSecond; {
	case r.Predictor == "dr":
		return sim.Ratio{Value: 1}
	case r.Snapshots && dr > 0 && o.Choice(r.Predictor).MeanError < nearly*o.Result("dr").MeanError:
		return sim.Ratio{Value: o.Choice(r.Predictor).BitsPerAvatarSecond / dr}
	}
	return sim.Ratio{Value: r.PayloadAtEqualError}
}

// rounded writes a headline figure: to three digits, or else as a whole number.
func rounded(v float64) string {
	if v >= 1000 {
		return report.Count(int64(math.Round(v)))
	}
	return report.Number(trace.Significant(v, 3))
}

// A card is one headline figure: a predictor's against a baseline's.
type card struct {
	Title, Against string
	Ratio          sim.Ratio // zero if unknown
	From, To       string    // the baseline's amount and the predictor's, if there are any
	Unit           string
	Note           string
}

// Change returns the ratio as a signed percentage.
func (c card) Change() string {
	if c.Ratio.Value == 0 {
		return "–"
	}
	return signed(c.Ratio.Value)
}

// Range returns the ratio's interval as percentages, if it has one.
func (c card) Range() string {
	if in := c.Ratio.Interval; in.Low < in.High {
		return signed(in.Low) + " to " + signed(in.High)
	}
	return ""
}

// Words returns the ratio as words that "bytes than" can follow.
func (c card) Words() string {
	if c.Worse() {
		return fmt.Sprintf("%.1f%% more", percent(c.Ratio.Value))
	}
	return fmt.Sprintf("%.1f%% fewer", math.Abs(percent(c.Ratio.Value)))
}

// Worse reports whether the baseline does better.
func (c card) Worse() bool { return percent(c.Ratio.Value) > 0 }

// percent is a ratio's change, rounded as it is shown, so that one too small to show has no sign or colour.
func percent(ratio float64) float64 { return math.Round(1000*(ratio-1)) / 10 }

func signed(ratio float64) string {
	switch change := percent(ratio); {
	case change > 0:
		return fmt.Sprintf("+%.1f%%", change)
	case change < 0:
		return fmt.Sprintf("−%.1f%%", -change)
	}
	return "0.0%"
}
