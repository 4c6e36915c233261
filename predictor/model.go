package predictor

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Model is a named predictor with all that it learned: what a model file holds.
// Which of the parts at the end it has depends on its name. Once in use it must not be changed.
type Model struct {
	Name string `json:"name"`
	// Training is nil for a baseline that nobody tuned.
	Training *Training `json:"training,omitempty"`

	TwoPhase  *TwoPhase  `json:"two_phase,omitempty"`
	Learned   *Learned   `json:"learned,omitempty"`
	Kinematic *Kinematic `json:"kinematic,omitempty"`
	MAADR     *MAADR     `json:"maadr,omitempty"`
	Ant       *Ant       `json:"ant,omitempty"`
}

// Baselines returns the names of the predictors that run without training.
func Baselines() []string {
	return []string{"snapshot", "hold", "dr", "dr2", "kinematic", "maadr", "ant"}
}

// Baseline returns one of the [Baselines], untuned.
func Baseline(name string) (*Model, error) {
	m := &Model{Name: name}
	switch {
	case name == "kinematic":
		m.Kinematic = &Kinematic{Turn: 1}
	case name == "maadr":
		m.MAADR = defaultMAADR()
	case name == "ant":
		m.Ant = defaultAnt()
	case !slices.Contains(Baselines(), name):
		return nil, fmt.Errorf("no baseline is called %q; they are %s", name, strings.Join(Baselines(), ", "))
	}
	return m, nil
}

// Untuned reports whether m is a baseline that training could have tuned.
func (m *Model) Untuned() bool {
	return m.Training == nil && (m.Kinematic != nil || m.MAADR != nil || m.Ant != nil)
}

// Config returns the configuration that m was trained for. Set Tick if the game
// ticks faster than the traces did. For an untuned baseline, set Threshold too.
func (m *Model) Config() Config {
	var cfg Config
	if m.Training != nil {
		cfg = m.Training.Config()
	}
	cfg.Model = m
	return cfg
}

// A part is the piece of a model that predicts.
type part interface {
	validate() error
	start(Config) Predictor
}

// fixed is a part with nothing to store.
type fixed func(Config) Predictor

func (fixed) validate() error              { return nil }
func (f fixed) start(cfg Config) Predictor { return f(cfg) }

func (m *Model) part() (part, error) {
	switch {
	case m.TwoPhase != nil:
		return m.TwoPhase, nil
	case m.Learned != nil:
		return m.Learned, nil
	case m.Kinematic != nil:
		return m.Kinematic, nil
	case m.MAADR != nil:
		return m.MAADR, nil
	case m.Ant != nil:
		return m.Ant, nil
	}
	switch m.Name {
	case "snapshot":
		return fixed(newSnapshot), nil
	case "hold":
		return fixed(func(Config) Predictor { return hold{} }), nil
	case "dr":
		return fixed(func(Config) Predictor { return deadReckoning{} }), nil
	case "dr2":
		return fixed(func(Config) Predictor { return secondOrder{} }), nil
	}
	return nil, errors.New("it holds no predictor")
}

// Validate reports whether the model is whole and consistent.
func (m *Model) Validate() error {
	p, err := m.part()
	switch {
	case err != nil:
		return err
	case m.Training != nil:
		if _, err := m.Training.Config().complete(); err != nil {
			return err
		}
	case m.learns():
		return errors.New("it does not say how it was trained")
	}
	return p.validate()
}

// learns reports whether m reads features at the tick that it was trained at.
func (m *Model) learns() bool { return m.TwoPhase != nil || m.Learned != nil }

// CheckTick reports whether m can serve a sender with the given tick. A faster
// sender reads its history at the model's tick; a slower one has too little.
func (m *Model) CheckTick(tick time.Duration) error {
	const jitter = 1.05
	if m.learns() && m.Training != nil && tick.Seconds() > jitter*m.Training.Tick {
		return fmt.Errorf("model %s was trained at a tick of %v and cannot run at the slower tick of %v: train it on traces of that tick",
			m.Name, Duration(m.Training.Tick), tick)
	}
	return nil
}

func (m *Model) start(cfg Config) (Predictor, error) {
	if err := m.Validate(); err != nil {
		return nil, fmt.Errorf("model %s: %w", m.Name, err)
	}
	if err := m.CheckTick(cfg.Tick); err != nil {
		return nil, err
	}
	if m.Learned != nil && cfg.Lookahead < Duration(m.Training.Lookahead) {
		return nil, fmt.Errorf("model %s was trained with a look-ahead of %v and cannot run with %v: train it for that",
			m.Name, Duration(m.Training.Lookahead), cfg.Lookahead)
	}
	p, err := m.part()
	if err != nil {
		return nil, err
	}
	return p.start(cfg), nil
}

type ranged struct {
	name             string
	value, low, high float64
}

func checkRanges(values ...ranged) error {
	for _, v := range values {
		if !(v.value >= v.low && v.value <= v.high) {
			return fmt.Errorf("its %s is %g, outside %g to %g", v.name, v.value, v.low, v.high)
		}
	}
	return nil
}
