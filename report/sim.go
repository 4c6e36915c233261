package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// Simulation returns a simulation's savings over delta, its counts, and its savings over dead reckoning.
func Simulation(r *sim.Report) []Table {
	v := newSimView(r)
	return []Table{v.overDelta(), v.counts(), v.overDR()}
}

// simView lays out results, with columns for the settings that vary among them.
type simView struct {
	*sim.Report
	thresholds, latencies bool
}

func newSimView(r *sim.Report) simView {
	v := simView{Report: r}
	for _, result := range r.Results {
		v.thresholds = v.thresholds || result.Threshold != r.Results[0].Threshold
		v.latencies = v.latencies || result.LatencyMS != r.Results[0].LatencyMS
	}
	return v
}

func (v simView) table(title string, header []string, cells func(sim.Result) []string) Table {
	keys := func(name, threshold, latency string) []string {
		row := []string{name}
		if v.thresholds {
			row = append(row, threshold)
		}
		if v.latencies {
			row = append(row, latency)
		}
		return row
	}
	t := Table{Title: title + Caveat(v.Synthetic, v.InSample), Header: append(keys("predictor", "threshold", "latency"), header...)}
	for _, r := range v.Results {
		name := r.Predictor
		if r.Untuned {
			name += " (untuned)"
		} else if r.Unfit {
			name += " (as delta)"
		}
		t.Add(append(keys(name, Number(r.Threshold), Number(r.LatencyMS)+" ms"), cells(r)...)...)
	}
	return t
}

func (v simView) counts() Table {
	header := []string{"messages", "payload B", "wire B", "ack B", "B/update", "mean error", "p99", "max", "over threshold"}
	if v.LookaheadMS > 0 {
		header = append(header, "mean error, undelayed")
	}
	t := v.table("Traffic and error", header, func(r sim.Result) []string {
		return []string{
			Count(r.Messages), Count(r.PayloadBytes), Count(r.WireBytes), Count(r.AckBytes),
			fmt.Sprintf("%.2f", float64(r.PayloadBytes)/float64(max(r.Messages, 1))),
			Rounded(r.MeanError), Rounded(r.P99Error), Rounded(r.MaxError), fmt.Sprintf("%.1f%%", 100*r.OverThreshold),
			Rounded(r.PresentError),
		}[:len(header)]
	})
	t.Notes = []string{"Errors are in the trace's unit."}
	return t
}

func (v simView) overDR() Table {
	t := v.table("Traffic over dr's; under 1 is a saving",
		[]string{"messages", "whole packets", "payload", "messages at equal mean error"},
		func(r sim.Result) []string {
			equal := "-"
			if r.AtEqualError > 0 {
				equal = fmt.Sprintf("%.3f", r.AtEqualError)
			}
			return []string{ratioCell(r.OverDR.Messages), ratioCell(r.OverDR.Wire), ratioCell(r.OverDR.Payload), equal}
		})
	t.Notes = []string{"Brackets hold 95% bootstrap intervals, over files or, with under eight, over 30 s blocks."}
	if !v.Results[0].OverDR.Messages.Interval.Known() {
		t.Notes[0] = "There is too little play for intervals."
	}
	return t
}

func (v simView) overDelta() Table {
	t := v.table("Bytes over delta's, and what a player sees",
		[]string{"whole packets", "kbit/s", "payload", "bit/avatar/s", "mean error", "view delay", "pops/minute", "stalled"},
		func(r sim.Result) []string {
			seen := seenCells(v.Report, r)
			bytes := []string{ratioCell(r.OverDelta.Wire), Rounded(r.WireKbps), ratioCell(r.OverDelta.Payload), fmt.Sprintf("%.1f", r.BitsPerAvatarSecond)}
			return append(bytes, seen...)
		})
	fields := "Snapshots carry " + v.Fields + "."
	if slices.ContainsFunc(v.Results, func(r sim.Result) bool { return !r.Snapshots }) {
		fields += " Threshold updates carry less, and less exactly, so compare their error too."
	}
	t.Notes = append(v.settings(), "Under 1 is a saving. Whole packets are the wire bytes: the payload, all headers, and any model that is sent.", fields)
	if v.NoPosition {
		t.Notes = append(t.Notes, "Without the field pos, the error and pops of snapshots are not measured.")
	}
	if v.OffTick > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("In %d of %d traces the avatars are sampled at different times. A snapshot holds each one's last sample, so its error is higher than in your game.", v.OffTick, v.Files))
	}
	if note := v.entropyMismatch(); note != "" {
		t.Notes = append(t.Notes, note)
	}
	return t
}

// entropyMismatch says why the entropy model saves less than it could, if it does.
func (v simView) entropyMismatch() string {
	const noSaving = 0.99
	switch r := v.Result("entropy"); {
	case r.Unfit:
		return "" // that has a note of its own
	case v.OtherTick > 0:
		return fmt.Sprintf("The entropy model was trained at another tick or rate than that of %d of %d traces, and loses much of its saving there: train it on these.", v.OtherTick, v.Files)
	case r.OtherSettings:
		return "The entropy model was trained at another rate or other steps. It would save more if trained for these."
	case r.OverDelta.Payload.Value > noSaving:
		return "The entropy model saves next to nothing here. If it is from another game, train it on these traces."
	}
	return ""
}

// seenCells returns a result's mean error, view delay, pops and stalls.
func seenCells(report *sim.Report, r sim.Result) []string {
	if r.Snapshots && report.NoPosition {
		return []string{"-", "-", "-", "-"}
	}
	return []string{Rounded(r.MeanError), fmt.Sprintf("%.0f ms", r.ViewDelayMS), fmt.Sprintf("%.1f", r.PopsPerMinute), fmt.Sprintf("%.2f%%", 100*r.Stalled)}
}

func ratioCell(ratio sim.Ratio) string {
	cell := fmt.Sprintf("%.3f", ratio.Value)
	if ratio.Interval.Known() && ratio.Interval.Low < ratio.Interval.High {
		cell += fmt.Sprintf(" [%.3f, %.3f]", ratio.Interval.Low, ratio.Interval.High)
	}
	return cell
}

// inView says how many avatars a receiver was shown, on average.
func inView(r *sim.Report) string {
	mean := Number(trace.Significant(r.AvatarsInView, 2))
	if r.AvatarsInView >= 10 {
		mean = Count(int(math.Round(r.AvatarsInView)))
	}
	words := mean + " avatars in view"
	if mean == "1" {
		words = "1 avatar in view"
	}
	if r.Overlay > 0 {
		words += " (overlaid, up to " + Count(r.Overlay) + " at a time)"
	}
	return words
}

// settings says what the figures were measured under.
func (v simView) settings() []string {
	first := v.Results[0]
	words := []string{Count(first.Samples) + " samples"}
	if !v.thresholds {
		words = append(words, "threshold "+Number(first.Threshold))
	}
	words = append(words, dimensions(v.Planar))
	if v.Rate > 0 {
		words = append(words, "a timer of "+Number(v.Rate)+" Hz (snapshots round it to whole ticks, and some threshold predictors send early)")
	} else {
		words = append(words, "heartbeat "+Number(v.HeartbeatMS/1000)+" s")
	}
	words = append(words, inView(v.Report))
	if v.Reliable {
		words = append(words, "a reliable transport")
	}
	if !v.latencies {
		words = append(words, "latency "+Number(first.LatencyMS)+" ms")
	}
	for _, s := range []struct {
		value  float64
		format string
	}{
		{v.LookaheadMS, "look-ahead %s ms for every predictor"},
		{v.JitterMS, "jitter %s ms"},
		{100 * v.Loss, "loss %s%%"},
		{v.Burst, "in runs of %s"},
		{float64(v.Budget), "budget %s bytes"},
		{v.SmoothingMS, "smoothing %s ms"},
		{v.InterestRadius, "interest radius %s"},
		{v.TeleportSpeed, "teleport speed %s"},
	} {
		if s.value > 0 {
			words = append(words, fmt.Sprintf(s.format, Number(s.value)))
		}
	}
	notes := []string{strings.Join(words, ", ") + "."}
	if i := slices.IndexFunc(v.Results, func(r sim.Result) bool { return r.TrainedAt > 0 && r.TrainedAt != r.Threshold }); i >= 0 {
		notes = append(notes, "The models were trained at threshold "+Number(v.Results[i].TrainedAt)+", and not retrained for any other.")
	}
	for _, r := range v.Results {
		if f := r.Fallback; f.Share >= 0.01 && r.LatencyMS == first.LatencyMS {
			notes = append(notes, fmt.Sprintf("dr made %.0f%% of %s's updates, where %[2]s did worse. It was trained at speed %s and threshold %s; here they are %s and %s.",
				100*f.Share, r.Predictor, Number(f.TrainedSpeed), Number(r.TrainedAt), Number(f.Speed), Number(r.Threshold)))
		}
	}
	if slices.ContainsFunc(v.Results, func(r sim.Result) bool { return r.Unfit }) {
		notes = append(notes, "The entropy model was trained for other kinds of field or class, so delta stood in for it: train it for these.")
	}
	if most := slices.MaxFunc(v.Results, func(a, b sim.Result) int { return cmp.Compare(a.Unseen, b.Unseen) }); most.Unseen > 0 {
		notes = append(notes, "Up to "+Count(most.Unseen)+" samples came before their avatar's first update, and have no error. "+
			"Error is scored at samples, so a delay counts as whole ticks.")
	}
	if v.StaleVel > 0 {
		notes = append(notes, fmt.Sprintf("In %d of %d traces the velocities come from the positions, since dr sends more with the logged ones.", v.StaleVel, v.Files))
	}
	return notes
}

func dimensions(planar bool) string {
	if planar {
		return "planar"
	}
	return "3D"
}

// Caveat returns what a title must add about the data behind it, if anything.
func Caveat(synthetic bool, inSample []string) string {
	var caveat string
	if synthetic {
		caveat += " (synthetic data)"
	}
	if len(inSample) > 0 {
		caveat += " (not a test score: " + strings.Join(inSample, ", ") + " trained on this data)"
	}
	return caveat
}

// Count writes a whole number with commas between its thousands.
func Count[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Rounded writes a measured figure: to three digits, or else as a whole number.
func Rounded(v float64) string {
	if v >= 1000 && v < 1e18 {
		return Count(int64(math.Round(v)))
	}
	return Number(trace.Significant(v, 3))
}

// Number writes a value to four significant digits, with an exponent only if it is tiny.
func Number(v float64) string {
	if math.Abs(v) < 1e-4 {
		return strconv.FormatFloat(v, 'g', 2, 64)
	}
	return strconv.FormatFloat(trace.Significant(v, 4), 'f', -1, 64)
}
