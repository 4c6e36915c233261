package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/models/internal/packed"
	"github.com/mlreckon/mlreckon/models/nn"
)

// encoder turns a row into coordinates with nothing missing, for the learners
// that need distances or sums.
type encoder struct {
	Terms   []term                `json:"terms"`
	Scaling *nn.Standardiser      `json:"scaling"`
	Weights packed.Array[float32] `json:"weights"` // by term, applied after scaling
}

// term is one coordinate: a shape applied to an attribute.
type term struct {
	Attr  int     `json:"attr"`
	Shape shape   `json:"shape"`
	Param float32 `json:"param,omitempty"`
}

type shape uint8

// Squashing maps Param, a typical magnitude, to one half. It spreads out the
// many small values and shrinks the few large ones.
const (
	shapeValue     shape = iota
	shapeSquashed        // the squashed value
	shapeIsMissing       // 1 or 0
	shapeIsLevel         // 1 if the value is Param, else 0
	shapeSine            // of an angle
	shapeTurnSize        // the squashed magnitude of an angle
	shapeTurnSide        // the squashed angle, returning to zero at ±π
	shapeCount
)

func (t term) of(v float32) float32 {
	switch {
	case t.Shape == shapeIsMissing:
		return float32(bit(!present(v)))
	case t.Shape == shapeIsLevel:
		return float32(bit(v == t.Param))
	case !present(v):
		return missing
	case t.Shape == shapeValue:
		return v
	case t.Shape == shapeSquashed:
		return v / (float32(math.Abs(float64(v))) + t.Param)
	}
	angle := wrap(float64(v))
	size := math.Abs(angle)
	switch t.Shape {
	case shapeSine:
		return float32(angle * (math.Pi - size)) // a parabola serves as well as a sine, and is quicker
	case shapeTurnSize:
		return float32(size / (size + float64(t.Param)))
	default:
		return float32(angle / (size + float64(t.Param)) * min(1, math.Pi-size))
	}
}

// termsFor returns the coordinates of an attribute. With plain, they include
// the value without squashing.
func termsFor(t *Table, a int, plain bool) []term {
	const maxLevels, sampleSize = 32, 1024
	var terms []term
	if t.Attrs[a].Kind == Nominal {
		for _, level := range commonLevels(t.Attrs[a], t.Cols[a], maxLevels) {
			terms = append(terms, term{a, shapeIsLevel, level})
		}
		return terms
	}
	sample, total := samplePresent(t.Cols[a], sampleSize)
	if total == 0 {
		return nil
	}
	if total < t.Len() {
		terms = append(terms, term{Attr: a, Shape: shapeIsMissing})
	}
	shapes := []shape{shapeValue, shapeSquashed}
	if t.Attrs[a].Kind == Angle {
		shapes = []shape{shapeSine, shapeTurnSize, shapeTurnSide}
	}
	typical := typicalMagnitude(sample)
	for _, s := range shapes[bit(!plain):] {
		terms = append(terms, term{a, s, typical})
	}
	return terms
}

// typicalMagnitude returns the median size of the values that are not zero. It
// overwrites them.
func typicalMagnitude(values []float32) float32 {
	values = slices.DeleteFunc(values, func(v float32) bool { return v == 0 })
	if len(values) == 0 {
		return 1
	}
	for i, v := range values {
		values[i] = max(v, -v)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// fitEncoder scales each term to a deviation of weights[term.Attr].
func fitEncoder(t *Table, terms []term, weights []float64) *encoder {
	if len(terms) == 0 {
		terms = []term{{Shape: shapeIsMissing}} // there must be one coordinate
	}
	e := &encoder{Terms: terms}
	e.Scaling = nn.FitStandardiser(len(terms), t.Len(), func(i int, x []float32) {
		for j, term := range terms {
			x[j] = term.of(t.Cols[term.Attr][i])
		}
	})
	for _, term := range terms {
		e.Weights = append(e.Weights, float32(weights[term.Attr]))
	}
	return e
}

func (e *encoder) width() int { return len(e.Terms) }

func (e *encoder) encode(row, x []float32) {
	for j, t := range e.Terms {
		x[j] = t.of(row[t.Attr])
	}
	e.Scaling.Apply(x)
	for j, w := range e.Weights {
		x[j] *= w
	}
}

// encodeAll returns the coordinates of t, row by row.
func (e *encoder) encodeAll(ctx context.Context, t *Table) ([]float32, error) {
	xs := make([]float32, t.Len()*e.width())
	return xs, parallel.Chunks(ctx, t.Len(), chunkRows, func(from, to int) {
		var row []float32
		for i := from; i < to; i++ {
			row = t.Row(i, row)
			e.encode(row, xs[i*e.width():])
		}
	})
}

func (e *encoder) validate(attrs []Attribute) error {
	if e == nil || e.Scaling == nil || e.width() == 0 || e.Scaling.Inputs() != e.width() || len(e.Weights) != e.width() {
		return errors.New("the encoding of the inputs is incomplete")
	}
	for j, t := range e.Terms {
		if t.Attr < 0 || t.Attr >= len(attrs) || t.Shape >= shapeCount {
			return fmt.Errorf("input %d has an unknown attribute or shape", j)
		}
	}
	return nil
}
