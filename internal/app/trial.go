package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// A Trial is a simulation as a user asks for it. What it leaves open comes from
// the models' training, or else from the traces.
type Trial struct {
	Folder     Folder   // empty for [DefaultFolder], which need not exist
	Predictors []string // none means every baseline and every model in the folder

	// Plan has no models. A zero in its Config is left open, unless Given says otherwise.
	Plan sim.Plan
	// Fields is what snapshots carry of every class.
	Fields []predictor.Field
	// Given, if set, reports whether the user gave a flag.
	Given func(flag string) bool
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
	training, err := t.agreed(models)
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

// inherit returns the trial's Config with what it leaves open as in a training,
// and the flags that would say what was taken from there.
func (t *Trial) inherit(training *predictor.Training) (cfg predictor.Config, taken []string) {
	cfg = t.Plan.Config
	trained := training.Config()
	if len(t.Plan.Thresholds) == 0 {
		taken = append(taken, fmt.Sprint("--threshold=", trained.Threshold))
	}
	cfg.Lookahead = trace.Duration(training.WholeTicks(cfg.Lookahead.Seconds()))
	cfg.TeleportSpeed = cmp.Or(cfg.TeleportSpeed, trained.TeleportSpeed)
	taken = slices.Concat(taken,
		fill(t, "planar", &cfg.Planar, trained.Planar),
		fill(t, "lookahead", &cfg.Lookahead, trained.Lookahead),
		fill(t, "heartbeat", &cfg.Heartbeat, trained.Heartbeat),
		fill(t, "rate", &cfg.Rate, trained.Rate))
	return cfg, taken
}

// classes returns what snapshots carry: the trial's fields, or else its Config's, or else
// those of its entropy model, or else the defaults. The training may be nil.
func (t *Trial) classes(models []*predictor.Model, training *predictor.Training) []predictor.Class {
	if len(t.Plan.Config.Classes) > 0 {
		return t.Plan.Config.Classes
	}
	var game features.Game
	if training != nil {
		game = training.Game
	}
	for _, m := range models {
		if !m.Snapshots() || m.Training == nil {
			continue
		}
		if len(t.Fields) == 0 {
			return m.Training.Classes
		}
		game.ClassNames = nil
		for _, class := range m.Training.Classes {
			game.ClassNames = append(game.ClassNames, class.Name)
		}
	}
	return sim.DefaultClasses(game, t.Fields)
}

// Reading returns how to read the traces of the trial: as in training, and with the columns of its fields.
func (t *Trial) Reading(layout ingest.Options, models []*predictor.Model, training *predictor.Training) (ingest.Options, error) {
	layout, err := Layout(training, layout)
	layout.NeedFacing = field.Has(t.Fields, field.FacingName)
	return WithColumns(layout, t.classes(models, training)), err
}

func fill[T comparable](t *Trial, flag string, setting *T, trained T) (taken []string) {
	var zero T
	if *setting != zero || t.Given != nil && t.Given(flag) {
		return nil
	}
	*setting = trained
	return []string{fmt.Sprintf("--%s=%v", flag, trained)}
}

// Settle fixes every default, and returns the simulation to run. Without a
// training it surveys the sources.
func (t *Trial) Settle(ctx context.Context, models []*predictor.Model, training *predictor.Training, sources []trace.Source) (*sim.Plan, error) {
	plan := t.Plan
	if training == nil {
		game, err := features.Survey(ctx, sources)
		if errors.Is(err, features.ErrNoMovement) && len(plan.Thresholds) == 0 {
			return nil, fmt.Errorf("%s: %w: give --threshold", sources[0].Name, err)
		}
		if err != nil && !errors.Is(err, features.ErrNoMovement) {
			return nil, err
		}
		training = (&train.Options{}).Training(game)
	}
	plan.Models = models
	plan.Thresholds = slices.Compact(slices.Clone(plan.Thresholds))
	if len(plan.Thresholds) == 0 {
		plan.Thresholds = []float64{training.Threshold}
	}
	if len(plan.Latencies) == 0 {
		plan.Latencies = []time.Duration{trace.Duration(training.Latency)}
	}
	plan.Config, _ = t.inherit(training)
	plan.Config.Classes = t.classes(models, training)
	plan.Speed = training.Speed
	return &plan, plan.Validate()
}

// agreed returns the settings that the models were trained under, or nil if
// none was trained. Models that learned come before tuned baselines. The error
// names two models whose settings differ, where the trial leaves them open.
func (t *Trial) agreed(models []*predictor.Model) (*predictor.Training, error) {
	trained := slices.DeleteFunc(slices.Clone(models), func(m *predictor.Model) bool { return m.Training == nil })
	if len(trained) == 0 {
		return nil, nil
	}
	first := slices.MaxFunc(trained, func(a, b *predictor.Model) int { return train.ByOrder(a.Name, b.Name) })
	_, a := t.inherit(first.Training)
	for _, m := range trained {
		if _, b := t.inherit(m.Training); !slices.Equal(a, b) {
			return nil, fmt.Errorf("%s was trained with %s, and %s with %s", first.Name, a, m.Name, b)
		}
	}
	return first.Training, nil
}
