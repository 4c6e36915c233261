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
type Model struct{ parts parts }

// parts is also the saved form. Exactly one learner's part is set.
type parts struct {
	Attrs  []Attribute `json:"attrs"`
	Circle *circle     `json:"circle,omitempty"` // set for an angle model

	Forest     *forest     `json:"forest,omitempty"`
	Perceptron *perceptron `json:"mlp,omitempty"`
	Memory     *memory     `json:"lwl,omitempty"`
}

// Scratch is the working memory of [Model.Predict], for one model and goroutine.
type Scratch struct {
	at      []uint32  // trees: the node that each has reached
	encoded []float32 // MLP and LWL
	net     *nn.Scratch
	local   *neighbourhood
}

// Attrs returns the attributes of a row. The caller must not change them.
func (m *Model) Attrs() []Attribute { return m.parts.Attrs }

// PredictsAngle tells an angle model from a classifier.
func (m *Model) PredictsAngle() bool { return m.parts.Circle != nil }

// Leaves returns the number of leaves in all the model's trees, if it has any.
func (m *Model) Leaves() int {
	if f := m.parts.Forest; f != nil {
		return (len(f.nodes) + len(f.Roots)) / 2
	}
	return 0
}

// NewScratch returns working memory for m.
func (m *Model) NewScratch() *Scratch {
	switch p := &m.parts; {
	case p.Forest != nil:
		return &Scratch{at: make([]uint32, len(p.Forest.Roots))}
	case p.Perceptron != nil:
		return &Scratch{encoded: make([]float32, p.Perceptron.Net.Inputs()), net: p.Perceptron.Net.NewScratch()}
	default:
		return &Scratch{encoded: make([]float32, p.Memory.Encoder.width()), local: p.Memory.newNeighbourhood()}
	}
}

// Predict returns a classifier's probability of true, or an angle model's
// angle in [-π, π], and never NaN. The row has a value for each of m.Attrs().
// Predict does not allocate.
func (m *Model) Predict(row []float32, s *Scratch) float64 {
	p := &m.parts
	row = row[:len(p.Attrs)]
	var y float64
	switch {
	case p.Forest != nil:
		y = p.Forest.predict(row, p.Circle, s)
	case p.Perceptron != nil:
		y = p.Perceptron.predict(row, p.Circle, s)
	default:
		y = p.Memory.predict(row, p.Circle, s)
	}
	// Only a forged model needs these guards: its finite numbers can overflow.
	switch {
	case y-y != 0:
		return 0
	case p.Circle != nil:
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
	if err != nil {
		return nil, err
	}
	return predictions, nil
}

// MarshalJSON implements [json.Marshaler].
func (m *Model) MarshalJSON() ([]byte, error) { return json.Marshal(&m.parts) }

// UnmarshalJSON implements [json.Unmarshaler]. Whatever the bytes, it allocates
// in proportion to their length, and a model that it accepts cannot make
// [Model.Predict] panic or hang.
func (m *Model) UnmarshalJSON(data []byte) error {
	var p parts
	err := json.Unmarshal(data, &p)
	if err == nil {
		err = p.load()
	}
	if err != nil {
		return fmt.Errorf("model: %w", err)
	}
	m.parts = p
	return nil
}

// load checks the saved fields and derives the others from them.
func (p *parts) load() error {
	if err := validateAttrs(p.Attrs); err != nil {
		return err
	}
	if p.Circle != nil {
		if err := p.Circle.validate(p.Attrs); err != nil {
			return err
		}
	}
	switch learners := bit(p.Forest != nil) + bit(p.Perceptron != nil) + bit(p.Memory != nil); {
	case learners != 1:
		return fmt.Errorf("it holds %d learners, not one", learners)
	case p.Forest != nil:
		return p.Forest.load(p.Attrs, p.Circle)
	case p.Perceptron != nil:
		return p.Perceptron.validate(p.Attrs, p.Circle)
	default:
		return p.Memory.load(p.Attrs, p.Circle)
	}
}

// loaded finishes a fitted model by the same path as a decoded one, so that the
// two cannot differ.
func (m *Model) loaded() (*Model, error) {
	if err := m.parts.load(); err != nil {
		return nil, err
	}
	return m, nil
}
