package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// A Trial is a simulation as a user asks for it. What is left nil or zero comes
// from the models' training, or else from the traces.
type Trial struct {
	Folder     Folder   // empty for [DefaultFolder], which need not exist
	Predictors []string // none means every baseline and every model in the folder

	Thresholds    []float64
	Latencies     []time.Duration
	Planar        *bool
	Lookahead     *time.Duration
	Heartbeat     *time.Duration
	Rate          *float64
	TeleportSpeed float64

	AngleThreshold float64
	InterestRadius float64
	Network        sim.Network
}

// Models loads the trial's predictors, and returns the training that its
// defaults come from, if any. If none of them was trained, that is the training
// of the folder's other models, provided the user named the folder or wants it.
func (t *Trial) Models(wantTraining bool) ([]*predictor.Model, *predictor.Training, error) {
	folder := cmp.Or(t.Folder, DefaultFolder)
	stored, err := folder.Names()
	if err != nil && (t.Folder != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, nil, err
	}
	names := t.Predictors
	if len(names) == 0 {
		names = append(predictor.Baselines(), stored...)
	}
	models, err := folder.Load(names)
	if err != nil {
		return nil, nil, err
	}
	training, err := agreed(models, t.unsettled)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w: choose with flags, or with --predictor", folder, err)
	}
	if training == nil && len(stored) > 0 && (wantTraining || t.Folder != "") {
		other, err := folder.Load(stored[:1])
		if err != nil {
			return nil, nil, err
		}
		training = other[0].Training
	}
	return models, training, nil
}

// unsettled describes the settings of a training that the trial does not override.
func (t *Trial) unsettled(training *predictor.Training) string {
	var words []string
	describe := func(overridden bool, word string) {
		if !overridden {
			words = append(words, word)
		}
	}
	describe(len(t.Thresholds) > 0, fmt.Sprint("--threshold=", training.Threshold))
	describe(t.Planar != nil, fmt.Sprint("--planar=", training.Planar))
	describe(t.Lookahead != nil, fmt.Sprint("--lookahead=", predictor.Duration(training.Lookahead)))
	describe(t.Heartbeat != nil, fmt.Sprint("--heartbeat=", predictor.Duration(training.Heartbeat)))
	describe(t.Rate != nil, fmt.Sprint("--rate=", training.Rate))
	return fmt.Sprint(words)
}

// Plan settles every default, and returns the simulation to run. Without a
// training it surveys the sources.
func (t *Trial) Plan(ctx context.Context, models []*predictor.Model, training *predictor.Training, sources []trace.Source) (*sim.Plan, error) {
	if training == nil {
		game, err := features.Survey(ctx, sources)
		if errors.Is(err, features.ErrNoMovement) && len(t.Thresholds) == 0 {
			return nil, fmt.Errorf("%s: %w: give --threshold", sources[0].Name, err)
		}
		if err != nil && !errors.Is(err, features.ErrNoMovement) {
			return nil, err
		}
		training = (&Options{}).training(game)
	}
	plan := planFor(training, models...)
	plan.Network = t.Network
	if len(t.Thresholds) > 0 {
		plan.Thresholds = slices.Compact(slices.Clone(t.Thresholds))
	}
	if len(t.Latencies) > 0 {
		plan.Latencies = t.Latencies
	}
	cfg := &plan.Config
	cfg.Tick = 0 // each trace's own
	override(&cfg.Planar, t.Planar)
	override(&cfg.Heartbeat, t.Heartbeat)
	override(&cfg.Rate, t.Rate)
	if t.Lookahead != nil {
		cfg.Lookahead = predictor.Duration(training.WholeTicks(t.Lookahead.Seconds()))
	}
	cfg.TeleportSpeed = cmp.Or(t.TeleportSpeed, cfg.TeleportSpeed)
	cfg.AngleThreshold, cfg.InterestRadius = t.AngleThreshold, t.InterestRadius
	return plan, plan.Validate()
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

// agreed returns the settings that the models were trained under, or nil if
// none was trained. Models that learned come before tuned baselines. The error
// names two models whose settings differ, as setting describes them.
func agreed(models []*predictor.Model, setting func(*predictor.Training) string) (*predictor.Training, error) {
	trained := slices.DeleteFunc(slices.Clone(models), func(m *predictor.Model) bool { return m.Training == nil })
	if len(trained) == 0 {
		return nil, nil
	}
	first := slices.MaxFunc(trained, func(a, b *predictor.Model) int { return byRank(a.Name, b.Name) })
	for _, m := range trained {
		if a, b := setting(first.Training), setting(m.Training); a != b {
			return nil, fmt.Errorf("%s was trained with %s, and %s with %s", first.Name, a, m.Name, b)
		}
	}
	return first.Training, nil
}
