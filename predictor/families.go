package predictor

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/mlreckon/mlreckon/predictor/baseline"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/predictor/twophase"
)

// A family is one kind of built-in predictor.
type family struct {
	name    string
	key     string // of its parameters in a model file; empty if it has none
	learned bool   // it cannot run without training
	params  func() motion.Params
}

// families is in the order in which results list them.
var families = []family{
	{name: "snapshot", params: baseline.Snapshot},
	{name: "hold", params: baseline.Hold},
	{name: "dr", params: baseline.DeadReckoning},
	{name: "dr2", params: baseline.SecondOrder},
	{name: "kinematic", key: "kinematic", params: baseline.NewKinematic},
	{name: "maadr", key: "maadr", params: baseline.NewMAADR},
	{name: "ant", key: "ant", params: baseline.NewAnt},
	{name: "reptree", key: "two_phase", learned: true, params: newTwoPhase},
	{name: "bagging", key: "two_phase", learned: true, params: newTwoPhase},
	{name: "mlp", key: "two_phase", learned: true, params: newTwoPhase},
	{name: "lwl", key: "two_phase", learned: true, params: newTwoPhase},
	{name: "lead", key: "learned", learned: true, params: newLearned},
	{name: "path", key: "learned", learned: true, params: newLearned},
}

func newTwoPhase() motion.Params { return new(twophase.Model) }
func newLearned() motion.Params  { return new(learned.Model) }

func named(name string) (family, bool) {
	for _, f := range families {
		if f.name == name {
			return f, true
		}
	}
	return family{}, false
}

// family returns the family of m's parameters. A model may have been renamed,
// so the name only chooses among those of one type.
func (m *Model) family() (match family, known bool) {
	for _, f := range families {
		if reflect.TypeOf(f.params()) != reflect.TypeOf(m.Params) {
			continue
		}
		if f.name == m.Name {
			return f, true
		}
		if f.key != "" {
			match, known = f, true
		}
	}
	return match, known
}

// Baselines returns the names of the predictors that run without training.
func Baselines() []string { return names(false) }

// Trainable returns the names of the predictors that need training.
func Trainable() []string { return names(true) }

func names(learned bool) (names []string) {
	for _, f := range families {
		if f.learned == learned {
			names = append(names, f.name)
		}
	}
	return names
}

// Baseline returns one of the [Baselines], untuned.
func Baseline(name string) (*Model, error) {
	f, known := named(name)
	if !known || f.learned {
		return nil, fmt.Errorf("no baseline is called %q; they are %s", name, strings.Join(Baselines(), ", "))
	}
	return &Model{Name: name, Params: f.params()}, nil
}
