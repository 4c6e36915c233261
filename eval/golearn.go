package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/sjwhitworth/golearn/base"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
)

// A Classifier is the part of golearn's [base.Classifier] that scoring needs.
type Classifier interface {
	Fit(base.FixedDataGrid) error
	Predict(base.FixedDataGrid) (base.FixedDataGrid, error)
}

// Golearn fits a classifier to tell the hits in rows from the misses, and
// returns it as a contestant in phase 1. It gets the columns that the built-in
// learners get, less those that never vary.
//
// Golearn has no missing values. So a missing number becomes one above all that
// its column has in rows, and a missing level becomes a level of its own.
func Golearn(name string, classifier Classifier, rows *features.Table) (Contestant, error) {
	schema := newSchema(rows)
	if len(schema.inputs) == 0 {
		return Contestant{}, errors.New(name + ": no column varies, so there is nothing to fit")
	}
	grid, err := schema.grid(rows, rows.Hit)
	if err == nil {
		err = classifier.Fit(grid)
	}
	if err != nil {
		return Contestant{}, fmt.Errorf("%s: %w", name, err)
	}

	var turn sync.Mutex // golearn promises nothing about concurrent use
	answer := func(_ context.Context, rows *features.Table) (predictor.Answers, error) {
		turn.Lock()
		defer turn.Unlock()
		hits, err := schema.classify(classifier, rows)
		return predictor.Answers{Hit: hits}, err
	}
	return Contestant{Name: name, Answer: answer, Phase1Only: true}, nil
}

// A schema maps a feature table's columns to golearn's attributes.
type schema struct {
	inputs []input
	class  *base.CategoricalAttribute
}

type input struct {
	column    int
	attribute base.Attribute
	encode    func(float32) []byte
}

func newSchema(rows *features.Table) schema {
	s := schema{class: categorical("dead_reckoning", hitClass, missClass)}
	for c, column := range rows.Columns {
		lo, hi, missing := extent(rows.Values[c])
		if varies := lo < hi || lo == hi && missing; !column.Input || !varies {
			continue
		}
		if column.Kind == features.Nominal {
			s.inputs = append(s.inputs, nominalInput(c, column))
		} else {
			s.inputs = append(s.inputs, numericInput(c, column, hi+max(hi-lo, 1)/10))
		}
	}
	return s
}

// extent returns the least and greatest of values, and whether any is missing.
func extent(values []float32) (lo, hi float64, missing bool) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v := float64(v); math.IsNaN(v) {
			missing = true
		} else {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return lo, hi, missing
}

func numericInput(c int, column features.Column, standIn float64) input {
	return input{c, base.NewFloatAttribute(column.Name), func(v float32) []byte {
		if math.IsNaN(float64(v)) {
			return base.PackFloatToBytes(standIn)
		}
		return base.PackFloatToBytes(float64(v))
	}}
}

func nominalInput(c int, column features.Column) input {
	attribute := categorical(column.Name, column.Levels...)
	none := attribute.GetSysValFromString("(none)")
	return input{c, attribute, func(v float32) []byte {
		if math.IsNaN(float64(v)) {
			return none
		}
		return attribute.GetSysValFromString(column.Levels[int(v)])
	}}
}

func categorical(name string, levels ...string) *base.CategoricalAttribute {
	attribute := base.NewCategoricalAttribute()
	attribute.SetName(name)
	for _, level := range levels {
		attribute.GetSysValFromString(level) // adds the level
	}
	return attribute
}

func (s schema) grid(rows *features.Table, hits []bool) (*base.DenseInstances, error) {
	grid := base.NewDenseInstances()
	specs := make([]base.AttributeSpec, len(s.inputs))
	for i, in := range s.inputs {
		specs[i] = grid.AddAttribute(in.attribute)
	}
	classSpec := grid.AddAttribute(s.class)
	if err := errors.Join(grid.AddClassAttribute(s.class), grid.Extend(rows.Len())); err != nil {
		return nil, err
	}
	for i, in := range s.inputs {
		for row, v := range rows.Values[in.column] {
			grid.Set(specs[i], row, in.encode(v))
		}
	}
	for row, hit := range hits {
		class := missClass
		if hit {
			class = hitClass
		}
		grid.Set(classSpec, row, s.class.GetSysValFromString(class))
	}
	return grid, nil
}

func (s schema) classify(classifier Classifier, rows *features.Table) ([]bool, error) {
	hits := make([]bool, rows.Len())
	grid, err := s.grid(rows, hits) // blank labels: the classifier must not see the true ones
	if err != nil {
		return nil, err
	}
	classes, err := classifier.Predict(grid)
	if err != nil {
		return nil, err
	}
	for i := range hits {
		hits[i] = base.GetClass(classes, i) == hitClass
	}
	return hits, nil
}
