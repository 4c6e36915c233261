package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dmitryikh/leaves"

	"github.com/mlreckon/mlreckon/models"
	"github.com/mlreckon/mlreckon/report"
)

func init() {
	register("forest", "fit 10 trees on 2 million rows beside LightGBM, and predict beside leaves", compareForests)
}

func compareForests(ctx context.Context, s *setup) ([]result, error) {
	const rows, trees, depth = 2_000_000, 10, 10
	fitPart, testPart, err := s.fitAndTest(ctx, 400_000)
	if err != nil {
		return nil, err
	}
	fit, test := datasetOf(fitPart).tiled(rows), datasetOf(testPart)
	if err := s.writeSplit(fit, test); err != nil {
		return nil, err
	}
	model, ours, err := fit.fit(ctx, models.Bagging{Trees: trees, Tree: models.REPTree{MaxDepth: depth}}, test)
	if err != nil {
		return nil, err
	}

	leavesEach := max(2, model.Leaves()/trees)
	args := []string{strconv.Itoa(trees), strconv.Itoa(leavesEach), strconv.Itoa(depth)}
	for c, a := range fit.Attrs {
		if a.Kind == models.Nominal {
			args = append(args, strconv.Itoa(c))
		}
	}
	theirs, err := runPython[measurement](ctx, s, pythonPackage{"lightgbm", "lightgbm"}, "forest.py", args...)
	if err != nil {
		return nil, err
	}
	results := []result{{
		work: "Fit 10 trees, 2 million rows", peer: "LightGBM", ours: ours, theirs: theirs, target: 2,
		note: fmt.Sprintf("The 2 million rows are jittered copies of %s, with %d columns. Both forests have %d leaves a tree and a depth of at most %d.",
			report.Count(fitPart.Len()), len(fit.Cols), leavesEach, depth),
	}}
	theirs, err = queryLeaves(filepath.Join(s.dir, "forest.txt"), test)
	if err != nil {
		return results, err
	}
	return append(results, result{work: "Predict one row, 10 trees", peer: "leaves", ours: test.query(model), theirs: theirs, target: 2}), nil
}

// tiled repeats d to the given rows, with each number moved by up to a tenth of
// itself so that the copies differ.
func (d dataset) tiled(rows int) dataset {
	source := make([]int, rows)
	for i := range source {
		source[i] = i % d.Len()
	}
	t := d.selected(source)
	rng := rand.New(rand.NewPCG(1, 1))
	for c, col := range t.Cols {
		if t.Attrs[c].Kind == models.Nominal {
			continue
		}
		for i := d.Len(); i < rows; i++ {
			col[i] *= 0.9 + 0.2*rng.Float32()
		}
	}
	return t
}

func queryLeaves(path string, test dataset) (measurement, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return measurement{}, err
	}
	// leaves predates version 4, and refuses it by its label alone.
	text = bytes.Replace(text, []byte("version=v4"), []byte("version=v3"), 1)
	forest, err := leaves.LGEnsembleFromReader(bufio.NewReader(bytes.NewReader(text)), false)
	if err != nil {
		return measurement{}, err
	}
	rows := make([][]float64, test.Len())
	for i, row := range test.byRow() {
		rows[i] = make([]float64, len(row))
		for c, v := range row {
			rows[i][c] = float64(v)
		}
	}
	return test.timeQueries(func(row int) bool { return forest.PredictSingle(rows[row], 0) > 0 }), nil
}
