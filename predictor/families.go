package predictor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/predictor/baseline"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/predictor/twophase"
)

// A family is one kind of built-in predictor.
type family struct {
	name  string
	about string
	role  role
	key   string // of its parameters in a model file; empty if it has none

	newParams func() params
	accepts   func(params) bool // whether some parameters are of the family's type
}

type params = interface{ Validate() error }

// A role says which list of names a family is in.
type role uint8

const (
	baselineRole  role = iota // runs without training, and is among the Baselines
	untrainedRole             // runs without training, but only when asked for by name
	trainedRole               // cannot run without training
)

// families is in the order in which results list them.
var families = []family{
	rule("snapshot", baseline.Snapshot, "Sends the position on every tick on which it changes."),
	rule("hold", baseline.Hold, "Sends the position alone, when the replica is past the threshold."),
	rule("dr", baseline.DeadReckoning, "Dead reckoning: sends the position and the velocity, and the client goes straight on."),
	rule("dr2", baseline.SecondOrder, "Dead reckoning that sends the acceleration too."),
	rule("kinematic", baseline.NewKinematic, "The best of some simple rules, such as a steady turn or damping."),
	rule("maadr", baseline.NewMAADR, "Classes the motion as still, uniform or accelerated, and sends only that pattern's terms."),
	rule("ant", baseline.NewAnt, "Dead reckoning that is drawn towards where others have been."),
	scheme("delta", baselineRole, snapshot.EngineDeltas, "Snapshots as engines send them: every field on every tick, as a difference from what the client has."),
	scheme("chain", untrainedRole, snapshot.Chain, "The codes of delta against the snapshots just sent, with parity to rebuild a lost packet. It learns nothing."),
	scheme("online", untrainedRole, snapshot.Learning, "A sender with no model, which learns how players move while it runs."),
	trained[twophase.Model]("reptree", "two_phase", "The published two-phase model, with a pruned tree."),
	trained[twophase.Model]("bagging", "two_phase", "The published two-phase model, with bagged trees."),
	trained[twophase.Model]("mlp", "two_phase", "The published two-phase model, with a neural network."),
	trained[twophase.Model]("lwl", "two_phase", "The published two-phase model, with locally weighted learning."),
	trained[learned.Model]("lead", "learned", "A network chooses the velocity to send. A dead-reckoning client needs no change."),
	trained[learned.Model]("path", "learned", "A network chooses the velocity and one of 16 learned curves."),
	{
		name:      "entropy",
		about:     "The same snapshots as delta, with nothing lost, coded with a learned model of how players move.",
		role:      trainedRole,
		key:       "entropy",
		newParams: func() params { return new(snapshot.Params) },
		accepts:   hasEntropyModel,
	},
}

// rule returns the family of a baseline for threshold updates. One that can be tuned is stored under its name.
func rule[P motion.Params](name string, untuned func() P, about string) family {
	f := family{name: name, about: about, role: baselineRole, accepts: isA[P]}
	f.newParams = func() params { return untuned() }
	if isA[motion.Tunable](untuned()) {
		f.key = name
	}
	return f
}

// scheme returns a family that codes snapshots with no trained model.
func scheme(name string, r role, s snapshot.Scheme, about string) family {
	f := family{name: name, about: about, role: r}
	f.newParams = func() params { return &snapshot.Params{Scheme: s} }
	f.accepts = func(p params) bool {
		coder, ok := p.(*snapshot.Params)
		return ok && coder.Entropy == nil && coder.Scheme == s
	}
	return f
}

// trained returns a family whose parameters are a *T, stored under key.
func trained[T any, P interface {
	*T
	params
}](name, key, about string) family {
	f := family{name: name, about: about, role: trainedRole, key: key, accepts: isA[P]}
	f.newParams = func() params { return P(new(T)) }
	return f
}

func isA[P params](p params) bool {
	_, ok := p.(P)
	return ok
}

func hasEntropyModel(p params) bool {
	coder, ok := p.(*snapshot.Params)
	return ok && coder.Entropy != nil
}

func named(name string) (family, bool) {
	for _, f := range families {
		if f.name == name {
			return f, true
		}
	}
	return family{}, false
}

// family returns the family of m's parameters. A model that was read from a file
// may have been renamed, so the name only chooses among families of one type.
func (m *Model) family() (family, bool) {
	if f, known := named(m.Name); known && f.accepts(m.Params) {
		return f, true
	}
	for _, f := range slices.Backward(families) {
		if f.key != "" && f.accepts(m.Params) {
			return f, true
		}
	}
	return family{}, false
}

// Baselines returns the names of the predictors that learned ones are compared with. They run without training.
func Baselines() []string { return names(baselineRole) }

// Trainable returns the names of the predictors that need training.
func Trainable() []string { return names(trainedRole) }

func names(roles ...role) []string {
	var found []string
	for _, f := range families {
		if slices.Contains(roles, f.role) {
			found = append(found, f.name)
		}
	}
	return found
}

// Baseline returns a predictor that runs without training: one of the
// [Baselines], untuned, or "chain" or "online".
func Baseline(name string) (*Model, error) {
	f, known := named(name)
	if !known || f.role == trainedRole {
		return nil, fmt.Errorf("no baseline is called %q; they are %s", name, strings.Join(names(baselineRole, untrainedRole), ", "))
	}
	return &Model{Name: name, Params: f.newParams()}, nil
}
