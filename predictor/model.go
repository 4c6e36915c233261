package predictor

import (
	"errors"
	"fmt"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/predictor/baseline"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// A Model is a named predictor with all that it learned: what a model file holds.
// Once in use it must not be changed.
type Model struct {
	Name string
	// Training is nil for a baseline that nobody tuned.
	Training *Training
	// Params is a [motion.Params], unless the model codes snapshots.
	Params interface{ Validate() error }
}

// Custom makes a model of your own predictor, to simulate beside the built-in
// ones. Each sender calls start once, and senders may run at the same time.
func Custom(name string, start func(motion.Settings) Predictor) *Model {
	return &Model{Name: name, Params: custom{start}}
}

type custom struct{ baseline.Fixed }

// Learned reports whether m is of a family that cannot run without training.
func (m *Model) Learned() bool {
	f, _ := m.family()
	return f.role == trainedRole
}

// About says in a sentence what m's family does.
func (m *Model) About() string {
	f, _ := m.family()
	return f.about
}

// Untuned reports whether m is a baseline that training could have tuned.
func (m *Model) Untuned() bool {
	_, tunable := m.Params.(motion.Tunable)
	return tunable && m.Training == nil
}

// Config returns the configuration that m was trained for. Set Tick if the game
// ticks faster than the traces did. For an untuned baseline, set Threshold too.
func (m *Model) Config() Config {
	var cfg Config
	if m.Training != nil {
		cfg = m.Training.Config()
	}
	cfg.Model = m
	if m.Snapshots() && m.Training != nil {
		cfg.Tick = trace.SnapshotTick(m.Training.Tick)
		cfg.Classes = m.Training.Classes
		cfg.Lookahead = 0
	}
	return cfg
}

// Check reports whether m is whole, and suits a sender of this configuration.
//
// With threshold updates, a faster sender reads its history at the model's tick, and a slower one has too little.
// An entropy model suits a time between snapshots from two thirds of its own to half as much again.
func (m *Model) Check(cfg Config) error {
	if err := m.validate(); err != nil {
		return fmt.Errorf("model %s: %w", m.Name, err)
	}
	switch {
	case !m.Learned():
		return nil
	case m.Snapshots():
		return m.checkSnapshotPeriod(cfg)
	}
	return m.checkUpdateTiming(cfg)
}

// maxPeriodRatio is 1.5, with room for rounded ticks. On real games a model keeps about
// two thirds of its saving at that ratio, and about half or less at a ratio of 2 either way.
const maxPeriodRatio = 1.55

func (m *Model) checkSnapshotPeriod(cfg Config) error {
	training := m.Training.Config()
	trained := snapshot.NewSchedule(training.Tick, training.Rate).Period
	sent := snapshot.NewSchedule(cfg.Tick, cfg.Rate).Period
	if max(trained, sent).Seconds() > maxPeriodRatio*min(trained, sent).Seconds() {
		return fmt.Errorf("model %s was trained for a snapshot every %v, and would lose much of its saving with one every %v: train it at the sender's rate",
			m.Name, trained, sent)
	}
	return nil
}

func (m *Model) checkUpdateTiming(cfg Config) error {
	const jitter = 1.05
	trained := m.Training.Config()
	_, looksAhead := m.Params.(*learned.Model)
	switch {
	case cfg.Tick.Seconds() > jitter*trained.Tick.Seconds():
		return fmt.Errorf("model %s was trained at a tick of %v and cannot run at the slower tick of %v: train it on traces of that tick",
			m.Name, trained.Tick, cfg.Tick)
	case looksAhead && cfg.Lookahead < trained.Lookahead:
		return fmt.Errorf("model %s was trained with a look-ahead of %v and cannot run with %v: train it for that",
			m.Name, trained.Lookahead, cfg.Lookahead)
	}
	return nil
}

func (m *Model) validate() error {
	switch {
	case m.Params == nil:
		return errors.New("it holds no predictor")
	case m.Training != nil:
		if _, err := m.Training.Config().complete(); err != nil {
			return err
		}
	case m.Learned():
		return errors.New("it does not say how it was trained")
	}
	return m.Params.Validate()
}
