package models

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/models/nn"
)

// Model is a fitted classifier or angle model from any [Learner]. It is safe
// for concurrent use, with a [Scratch] for each goroutine.
type Model struct {
	saved  saved
	fitted fitted // the one learner's part of saved
}

// saved is a model as JSON. Exactly one learner's part is set.
type saved struct {
	Attrs  []Attribute `json:"attrs"`
	Circle *circle     `json:"circle,omitempty"` // set for an angle model

	Forest *forest    `json:"forest,omitempty"`
	MLP    *fittedMLP `json:"mlp,omitempty"`
	LWL    *fittedLWL `json:"lwl,omitempty"`
}

// fitted is what one kind of learner makes.
type fitted interface {
	// load checks the saved fields and derives the others from them.
	load(attrs []Attribute, c *circle) error
	newScratch() *Scratch
	predict(row []float32, c *circle, s *Scratch) float64
}

// Scratch is the working memory of [Model.Predict], for one model and goroutine.
type Scratch struct {
	at      []uint32  // trees: the node that each has reached
	encoded []float32 // MLP and LWL
	net     *nn.Scratch
	local   *neighbourhood
}

// Attrs returns the attributes of a row. The caller must not change them.
func (m *Model) Attrs() []Attribute { return m.saved.Attrs }

// PredictsAngle tells an angle model from a classifier.
func (m *Model) PredictsAngle() bool { return m.saved.Circle != nil }

// Leaves returns the number of leaves in all the model's trees, if it has any.
func (m *Model) Leaves() int {
	if f := m.saved.Forest; f != nil {
		return (len(f.nodes) + len(f.Roots)) / 2
	}
	return 0
}

// NewScratch returns working memory for m.
func (m *Model) NewScratch() *Scratch { return m.fitted.newScratch() }

// Predict returns a classifier's probability of true, or an angle model's
// angle in [-π, π], and never NaN. The row has a value for each of m.Attrs().
// Predict does not allocate.
func (m *Model) Predict(row []float32, s *Scratch) float64 {
	y := m.fitted.predict(row[:len(m.saved.Attrs)], m.saved.Circle, s)
	// Only a forged model needs these guards: its finite numbers can overflow.
	switch {
	case y-y != 0:
		return 0
	case m.PredictsAngle():
		return wrap(y)
	}
	return min(max(y, 0), 1)
}

// PredictAll predicts every row of t on all cores. The table must have the
// model's attributes.
func (m *Model) PredictAll(ctx context.Context, t *Table) ([]float64, error) {
	if err := t.validate(); err != nil {
		return nil, err
	}
	sameColumn := func(a, b Attribute) bool { return a.Name == b.Name && a.Kind == b.Kind }
	if !slices.EqualFunc(t.Attrs, m.Attrs(), sameColumn) {
		return nil, errors.New("the table's attributes are not those that the model was fitted on")
	}
	predictions := make([]float64, t.Len())
	err := parallel.Chunks(ctx, t.Len(), chunkRows, func(from, to int) {
		var row []float32
		s := m.NewScratch()
		for i := from; i < to; i++ {
			row = t.Row(i, row)
			predictions[i] = m.Predict(row, s)
		}
	})
	return predictions, err
}

// MarshalJSON implements [json.Marshaler].
func (m *Model) MarshalJSON() ([]byte, error) { return json.Marshal(&m.saved) }

// UnmarshalJSON implements [json.Unmarshaler]. Whatever the bytes, it allocates
// in proportion to their length, and a model that it accepts cannot make
// [Model.Predict] panic or hang.
func (m *Model) UnmarshalJSON(data []byte) error {
	var s saved
	if err := json.Unmarshal(data, &s); err != nil {
		return fmt.Errorf("model: %w", err)
	}
	loaded, err := s.load()
	if err != nil {
		return fmt.Errorf("model: %w", err)
	}
	*m = *loaded
	return nil
}

// load finishes a model that was decoded or just fitted, so the two cannot differ.
func (s saved) load() (*Model, error) {
	if err := validateAttrs(s.Attrs); err != nil {
		return nil, err
	}
	if s.Circle != nil {
		if err := s.Circle.validate(s.Attrs); err != nil {
			return nil, err
		}
	}
	m := &Model{s, s.LWL}
	switch learners := bit(s.Forest != nil) + bit(s.MLP != nil) + bit(s.LWL != nil); {
	case learners != 1:
		return nil, fmt.Errorf("it holds %d learners, not one", learners)
	case s.Forest != nil:
		m.fitted = s.Forest
	case s.MLP != nil:
		m.fitted = s.MLP
	}
	return m, m.fitted.load(s.Attrs, s.Circle)
}
