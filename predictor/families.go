package predictor

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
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
	params  func() params
	about   string
}

type params = interface{ Validate() error }

// families is in the order in which results list them.
var families = []family{
	rule("snapshot", baseline.Snapshot, "Sends the position on every tick on which it changes."),
	rule("hold", baseline.Hold, "Sends the position alone, when the replica is past the threshold."),
	rule("dr", baseline.DeadReckoning, "Dead reckoning: sends the position and the velocity, and the client goes straight on."),
	rule("dr2", baseline.SecondOrder, "Dead reckoning that sends the acceleration too."),
	rule("kinematic", baseline.NewKinematic, "The best of some simple rules, such as a steady turn or damping."),
	rule("maadr", baseline.NewMAADR, "Classes the motion as still, uniform or accelerated, and sends only that pattern's terms."),
	rule("ant", baseline.NewAnt, "Dead reckoning that is drawn towards where others have been."),
	{name: "delta", params: zero[snapshot.Params], about: "Snapshots as engines send them: every field on every tick, as a difference from what the client has."},
	{"reptree", "two_phase", true, zero[twophase.Model], "The published two-phase model, with a pruned tree."},
	{"bagging", "two_phase", true, zero[twophase.Model], "The published two-phase model, with bagged trees."},
	{"mlp", "two_phase", true, zero[twophase.Model], "The published two-phase model, with a neural network."},
	{"lwl", "two_phase", true, zero[twophase.Model], "The published two-phase model, with locally weighted learning."},
	{"lead", "learned", true, zero[learned.Model], "A network chooses the velocity to send. A dead-reckoning client needs no change."},
	{"path", "learned", true, zero[learned.Model], "A network chooses the velocity and one of 16 learned curves."},
	{"entropy", "entropy", true, zero[snapshot.Params], "The same snapshots as delta, with nothing lost, coded with a learned model of how players move."},
}

// rule returns the family of a baseline for threshold updates. One that can be tuned is stored under its name.
func rule(name string, start func() motion.Params, about string) family {
	f := family{name: name, params: func() params { return start() }, about: about}
	if _, tunable := start().(motion.Tunable); tunable {
		f.key = name
	}
	return f
}

func zero[T any, P interface {
	*T
	params
}]() params {
	return P(new(T))
}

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
