package train

import (
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// A Choice is what one predictor costs when it replicates the position alone, at
// about the mean error that dead reckoning has at the threshold. Where no
// replay came near that error, MeanError says what the bits are for.
type Choice struct {
	Predictor string `json:"predictor"`
	// Fields is what snapshots carry at that error; empty for threshold updates.
	Fields              string  `json:"fields,omitempty"`
	BitsPerAvatarSecond float64 `json:"bits_per_avatar_second"`
	MeanError           float64 `json:"mean_error"`
	ViewDelayMS         float64 `json:"view_delay_ms"`
	PopsPerMinute       float64 `json:"pops_per_minute"`
	// WireOverDR is for snapshots, whose packet on every tick costs most among few avatars.
	WireOverDR float64 `json:"wire_bytes_over_dr,omitempty"`
}

// cost ranks choices. Bytes are taken to fall as the error rises, but a smaller
// error earns nothing unless training aims for that.
func (c Choice) cost(t *predictor.Training, dr sim.Result) float64 {
	if dr.MeanError == 0 || c.MeanError < dr.MeanError && t.Rate == 0 && t.Latency == 0 {
		return c.BitsPerAvatarSecond
	}
	return c.BitsPerAvatarSecond * c.MeanError / dr.MeanError
}

// coarseSamples is how many samples the entropy model for that error is fitted on.
const coarseSamples = 150_000

// recommend chooses on the part for choices, and simulates the summary on the held-out part.
func (o *Outcome) recommend(ctx context.Context, p *parts, opts *Options) error {
	opts.report("validating", 0)
	validation, err := o.Plan().Run(ctx, sourcesOf(p.choose))
	if err != nil {
		return err
	}
	if err := o.matchError(ctx, p, resultOf(validation, "dr").MeanError); err != nil {
		return err
	}
	opts.report("validating", 0.4)
	choices, err := o.choices(ctx, validation, sourcesOf(p.choose))
	if err != nil {
		return err
	}
	o.choose(validation, choices)

	opts.report("validating", 0.6)
	if len(p.held) > 0 {
		err = o.Score(ctx, sourcesOf(p.held))
	} else {
		o.Summary, o.Choices = validation, choices
		o.Summary.InSample = Names(o.Models)
	}
	opts.report("validating", 1)
	return err
}

// Score sets the summary and the choices to those on some traces.
func (o *Outcome) Score(ctx context.Context, sources []trace.Source) (err error) {
	if o.Summary, err = o.Plan().Run(ctx, sources); err == nil {
		o.Choices, err = o.choices(ctx, o.Summary, sources)
	}
	return err
}

// matchError makes the plan in which snapshots of the position alone have about a given mean error.
func (o *Outcome) matchError(ctx context.Context, p *parts, meanError float64) error {
	const errorPerStep = 0.4 // of rounding, in the plane
	t, step := o.Training, max(meanError/errorPerStep, o.Training.Threshold/16, o.Training.Extent/(1<<28))
	o.Coarse = planFor(t, mustBaseline("delta"))
	setStep := func(step float64) {
		pos := predictor.Field{Name: field.PosName, Kind: predictor.Vector, Step: trace.Significant(step, 2)}
		o.Coarse.Config.Classes = sim.DefaultClasses(t.Game, []predictor.Field{pos})
	}
	setStep(step)
	trial, err := o.Coarse.Run(ctx, sourcesOf(p.choose))
	if err != nil {
		return err
	}
	if got := trial.Results[0].MeanError; got > 0 {
		setStep(step * min(max(meanError/got, 0.25), 2))
	}
	if !slices.Contains(Names(o.Models), "entropy") {
		return nil
	}
	m, err := fitEntropy(ctx, t, o.Coarse.Config.Classes, starts(p.fit, coarseSamples), func(float64) {})
	o.Coarse.Models = append(o.Coarse.Models, m)
	return err
}

// choices returns those of a report's threshold predictors, and of snapshots on the same traces.
func (o *Outcome) choices(ctx context.Context, report *sim.Report, sources []trace.Source) ([]Choice, error) {
	coarse, err := o.Coarse.Run(ctx, sources)
	if err != nil {
		return nil, err
	}
	dr := resultOf(report, "dr")
	var choices []Choice
	for _, r := range report.Results {
		c := Choice{Predictor: r.Predictor}
		if r.Snapshots {
			r = resultOf(coarse, r.Predictor)
			c.Fields, c.WireOverDR = coarse.Fields, r.OverDR.Wire.Value
		}
		c.BitsPerAvatarSecond, c.MeanError, c.ViewDelayMS, c.PopsPerMinute = r.BitsPerAvatarSecond, r.MeanError, r.ViewDelayMS, r.PopsPerMinute
		if r.PayloadAtEqualError > 0 {
			c.BitsPerAvatarSecond, c.MeanError = r.PayloadAtEqualError*dr.BitsPerAvatarSecond, dr.MeanError
		}
		choices = append(choices, c)
	}
	return choices, nil
}

// Choice returns the choice of one of [Outcome.Predictors].
func (o *Outcome) Choice(name string) Choice { return choiceOf(o.Choices, name) }

func choiceOf(choices []Choice, name string) Choice {
	return choices[slices.IndexFunc(choices, func(c Choice) bool { return c.Predictor == name })]
}

// choose picks the best of each kind of replication, and then the kind. Nothing
// takes the place of dr or delta unless its whole interval is below theirs.
func (o *Outcome) choose(validation *sim.Report, choices []Choice) {
	const clearly = 0.99 // of a baseline's bytes, for a model to be worth embedding
	dr, best := resultOf(validation, "dr"), 1.0
	cost := func(name string) float64 { return choiceOf(choices, name).cost(o.Training, dr) }
	o.BestUpdates, o.BestSnapshots = "dr", "delta"
	o.Undecided = !dr.OverDelta.Payload.Interval.Known()
	mostMessages := 1.0
	if o.Training.Rate > 0 {
		mostMessages = 1.1 // some send ahead of the timer
	}
	for _, r := range validation.Results {
		if r.Snapshots {
			if over := r.OverDelta.Payload.Interval; over.Known() && over.High < 1 {
				o.BestSnapshots = r.Predictor
			}
			continue
		}
		ratio, payload := cost(r.Predictor)/cost("dr"), r.OverDR.Payload
		clears := payload.Interval.Known() && payload.Interval.High*ratio/payload.Value < 1
		if slices.Contains(predictor.Trainable(), r.Predictor) {
			ratio /= clearly
		}
		if clears && ratio < best && r.OverDR.Messages.Value <= mostMessages {
			o.BestUpdates, best = r.Predictor, ratio
		}
	}
	if o.Recommended = o.BestUpdates; o.NeedsSnapshots() || cost(o.BestSnapshots) < cost(o.BestUpdates) {
		o.Recommended = o.BestSnapshots
	}
}

// NeedsSnapshots reports whether the game already sends snapshots, or has a field that threshold updates cannot carry.
func (o *Outcome) NeedsSnapshots() bool {
	return o.declared || slices.ContainsFunc(o.Training.Classes, func(c predictor.Class) bool {
		return slices.ContainsFunc(c.Fields, func(f predictor.Field) bool { return f.Name != field.PosName && f.Name != field.FacingName })
	})
}

func resultOf(report *sim.Report, name string) sim.Result {
	return report.Results[slices.IndexFunc(report.Results, func(r sim.Result) bool { return r.Predictor == name })]
}
