package main

import (
	"context"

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
			result{work: "Fit MLP, 20,000 rows", peer: "golearn MLP", note: "golearn's MLP ran 5 epochs; its default is 500."},
			models.MLP{},
			newGolearnMLP, scaledFit, scaledTest,
		},
	} {
		c.target = 20
		if c.theirs, err = measureGolearn(ctx, c.create, c.fit, c.test); err != nil {
			return results, err
		}
		if _, c.ours, err = datasetOf(fit).fit(ctx, c.learner, datasetOf(test)); err != nil {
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
	return measurement{peer.seconds, datasetOf(test).accuracy(func(row int) bool { return answers.Hit[row] })}, nil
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

type golearnMLP struct{ net *neural.MultiLayerNet }

func newGolearnMLP() eval.Classifier {
	net := neural.NewMultiLayerNet([]int{16})
	net.MaxIterations, net.LearningRate = 5, 0.1
	return golearnMLP{net}
}

func (m golearnMLP) Fit(grid base.FixedDataGrid) error {
	m.net.Fit(grid)
	return nil
}

func (m golearnMLP) Predict(grid base.FixedDataGrid) (base.FixedDataGrid, error) {
	return m.net.Predict(grid), nil
}
