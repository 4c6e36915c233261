package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/sjwhitworth/golearn/base"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor/twophase"
)

// Phase 1's classes.
const hitClass, missClass = "hit", "miss"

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

	var mu sync.Mutex // golearn promises nothing about concurrent use
	answer := func(_ context.Context, rows *features.Table) (twophase.Answers, error) {
		mu.Lock()
		defer mu.Unlock()
		hits, err := schema.classify(classifier, rows)
		return twophase.Answers{Hit: hits}, err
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
	missing   float64 // what stands for a missing value
}

func newSchema(rows *features.Table) schema {
	s := schema{class: categorical("dead_reckoning", hitClass, missClass)}
	for c, column := range rows.Columns {
		present := slices.DeleteFunc(slices.Clone(rows.Values[c]), func(v float32) bool { return math.IsNaN(float64(v)) })
		if !column.Input || len(present) == 0 {
			continue
		}
		switch lo, hi := float64(slices.Min(present)), float64(slices.Max(present)); {
		case lo == hi && len(present) == rows.Len():
		case column.Kind == features.Nominal:
			levels := append(slices.Clip(column.Levels), "(none)")
			s.inputs = append(s.inputs, input{c, categorical(column.Name, levels...), float64(len(column.Levels))})
		default:
			s.inputs = append(s.inputs, input{c, base.NewFloatAttribute(column.Name), hi + max(hi-lo, 1)/10})
		}
	}
	return s
}

func (in input) encode(v float64) []byte {
	if math.IsNaN(v) {
		v = in.missing
	}
	if in.attribute.GetType() == base.CategoricalType {
		return base.PackU64ToBytes(uint64(v)) // the level's index
	}
	return base.PackFloatToBytes(v)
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
			grid.Set(specs[i], row, in.encode(float64(v)))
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
