package main

import (
	"context"
	"errors"
	"math"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/meta"
	"github.com/sjwhitworth/golearn/neural"
	"github.com/sjwhitworth/golearn/trees"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/models"
)

func init() {
	register("golearn", "fit three learners beside golearn's nearest", compareGolearn)
}

func compareGolearn(ctx context.Context, s *setup) ([]result, error) {
	fit, test, err := s.fitAndTest(ctx, fitRows+testRows)
	if err != nil {
		return nil, err
	}
	scaledFit, scaledTest := between(fit, 0, fit.Len()), between(test, 0, test.Len())
	standardise(datasetOf(scaledFit), datasetOf(scaledTest))
	var results []result
	for _, c := range []struct {
		result
		learner   models.Learner
		create    func() eval.Classifier
		fit, test *features.Table
	}{
		{result{work: "Fit REP tree, 20,000 rows", peer: "golearn ID3"}, models.REPTree{}, newID3, fit, test},
		{result{work: "Fit bagging, 20,000 rows", peer: "golearn bagged ID3"}, models.Bagging{}, newBaggedID3, fit, test},
		{
			result{work: "Fit MLP, 20,000 rows", peer: "golearn MLP", note: "golearn's MLP ran 5 epochs, on the numeric columns; its default is 500."},
			models.MLP{},
			newGolearnMLP, scaledFit, scaledTest,
		},
	} {
		c.target = 20
		c.theirs, err = measureGolearn(ctx, c.create, c.fit, c.test)
		if err != nil {
			return results, err
		}
		_, c.ours, err = datasetOf(fit).fit(ctx, c.learner, datasetOf(test))
		if err != nil {
			return results, err
		}
		results = append(results, c.result)
	}
	return results, nil
}

func measureGolearn(ctx context.Context, newPeer func() eval.Classifier, fit, test *features.Table) (measurement, error) {
	peer := &timedClassifier{create: newPeer}
	contestant, err := eval.Golearn("golearn", peer, fit)
	if err != nil {
		return measurement{}, err
	}
	answers, err := contestant.Answer(ctx, test)
	if err != nil {
		return measurement{}, err
	}
	return measurement{Seconds: peer.seconds, Accuracy: datasetOf(test).accuracy(func(row int) bool { return answers.Hit[row] })}, nil
}

// timedClassifier times Fit alone, without the conversion of the table.
type timedClassifier struct {
	eval.Classifier
	create  func() eval.Classifier
	seconds float64
}

func (t *timedClassifier) Fit(grid base.FixedDataGrid) (err error) {
	t.seconds, err = fastest(func() error {
		t.Classifier = t.create()
		return t.Classifier.Fit(grid)
	})
	return err
}

// newID3 prunes on a third of the rows, as a REP tree does.
func newID3() eval.Classifier { return trees.NewID3DecisionTree(1.0 / 3) }

type baggedID3 struct{ meta.BaggedModel }

func newBaggedID3() eval.Classifier {
	bag := new(baggedID3)
	for range 10 {
		bag.AddModel(trees.NewID3DecisionTree(1.0 / 3))
	}
	return bag
}

func (b *baggedID3) Fit(grid base.FixedDataGrid) error {
	b.BaggedModel.Fit(grid)
	return nil
}

// golearnMLP makes golearn's network regress on the class as 0 or 1. Given a
// categorical class, that network answers from its hidden units, not its outputs.
type golearnMLP struct {
	net    *neural.MultiLayerNet
	inputs []base.Attribute
	target base.Attribute
}

func newGolearnMLP() eval.Classifier {
	net := neural.NewMultiLayerNet([]int{16})
	net.MaxIterations = 5
	net.LearningRate = 0.1
	return &golearnMLP{net: net, target: base.NewFloatAttribute("target")}
}

// numeric copies the numeric inputs of grid, and its class as a number.
func (m *golearnMLP) numeric(grid base.FixedDataGrid) (*base.DenseInstances, error) {
	numbers := base.NewDenseInstances()
	for _, a := range m.inputs {
		numbers.AddAttribute(a)
	}
	target := numbers.AddAttribute(m.target)
	_, rows := grid.Size()
	if err := errors.Join(numbers.AddClassAttribute(m.target), numbers.Extend(rows)); err != nil {
		return nil, err
	}
	from, to := base.ResolveAttributes(grid, m.inputs), base.ResolveAttributes(numbers, m.inputs)
	class := base.ResolveAttributes(grid, grid.AllClassAttributes())[0]
	for row := range rows {
		for c := range from {
			numbers.Set(to[c], row, grid.Get(from[c], row))
		}
		numbers.Set(target, row, base.PackFloatToBytes(float64(base.UnpackBytesToU64(grid.Get(class, row)))))
	}
	return numbers, nil
}

func (m *golearnMLP) Fit(grid base.FixedDataGrid) error {
	m.inputs = base.NonClassFloatAttributes(grid)
	numbers, err := m.numeric(grid)
	if err == nil {
		m.net.Fit(numbers)
	}
	return err
}

func (m *golearnMLP) Predict(grid base.FixedDataGrid) (base.FixedDataGrid, error) {
	numbers, err := m.numeric(grid)
	if err != nil {
		return nil, err
	}
	outputs := m.net.Predict(numbers)
	classes := base.GeneratePredictionVector(grid)
	output, class := base.ResolveAllAttributes(outputs)[0], base.ResolveAllAttributes(classes)[0]
	_, rows := grid.Size()
	for row := range rows {
		answer := math.Round(base.UnpackBytesToFloat(outputs.Get(output, row)))
		classes.Set(class, row, base.PackU64ToBytes(uint64(answer)))
	}
	return classes, nil
}
