package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/models"
	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor/twophase"
)

// The usual table: its first rows are fitted, and those after them scored.
const (
	fitRows  = 20_000
	testRows = 10_000
)

// dataset is rows of phase 1: whether dead reckoning's heading holds.
type dataset struct {
	*models.Table
	hit []bool
}

func datasetOf(rows *features.Table) dataset { return dataset{twophase.Inputs(rows), rows.Hit} }

// rows returns the first feature rows of the traces, at least least and at most
// most, and how many of the sources they come from.
func (s *setup) rows(ctx context.Context, least, most int) (all *features.Table, sources int, err error) {
	all = &features.Table{}
	enough := errors.New("enough rows")
	for ; sources < len(s.sources) && all.Len() < most; sources++ {
		tr, err := s.sources[sources].Load(ctx)
		if err != nil {
			return nil, 0, err
		}
		err = features.Batches(ctx, tr, s.view, func(batch *features.Table) error {
			all.Append(batch)
			if all.Len() >= most {
				return enough
			}
			return nil
		})
		if err != nil && !errors.Is(err, enough) {
			return nil, 0, err
		}
	}
	if all.Len() < least {
		return nil, 0, fmt.Errorf("the traces give %d rows, and this needs %d", all.Len(), least)
	}
	return between(all, 0, most), sources, nil
}

// between returns a copy of some consecutive rows.
func between(rows *features.Table, from, to int) *features.Table {
	part := &features.Table{}
	part.Append(rows)
	part.Keep(func(row int) bool { return row >= from && row < to })
	return part
}

// fitAndTest returns the usual table, or a larger one of up to most rows whose
// last testRows are for scoring. Columns with no value at all are dropped: they
// would cost a peer more than they cost us.
func (s *setup) fitAndTest(ctx context.Context, most int) (fit, test *features.Table, err error) {
	all, _, err := s.rows(ctx, fitRows+testRows, most)
	if err != nil {
		return nil, nil, err
	}
	all.Columns = slices.Clone(all.Columns)
	for c, values := range all.Values {
		if !slices.ContainsFunc(values, isFinite) {
			all.Columns[c].Input = false
		}
	}
	cut := all.Len() - testRows
	return between(all, 0, cut), between(all, cut, all.Len()), nil
}

func isFinite(v float32) bool { return math.Abs(float64(v)) <= math.MaxFloat32 }

// fit times a learner, and scores its model on test.
func (d dataset) fit(ctx context.Context, learner models.Learner, test dataset) (model *models.Model, m measurement, err error) {
	m.Seconds, err = fastest(func() (err error) {
		model, err = learner.FitClassifier(ctx, d.Table, d.hit, 1)
		return err
	})
	if err != nil {
		return nil, m, err
	}
	chances, err := model.PredictAll(ctx, test.Table)
	if err != nil {
		return nil, m, err
	}
	m.Accuracy = test.accuracy(func(row int) bool { return chances[row] > 0.5 })
	return model, m, nil
}

func (d dataset) accuracy(predict func(row int) bool) float64 {
	right := 0
	for row, hit := range d.hit {
		if predict(row) == hit {
			right++
		}
	}
	return float64(right) / float64(len(d.hit))
}

// byRow returns the values row by row.
func (d dataset) byRow() [][]float32 {
	width := len(d.Cols)
	rows := make([][]float32, d.Len())
	cells := make([]float32, d.Len()*width)
	for i := range rows {
		rows[i] = d.Row(i, cells[i*width:][:0:width])
	}
	return rows
}

func (d dataset) selected(rows []int) dataset {
	hit := make([]bool, len(rows))
	for i, row := range rows {
		hit[i] = d.hit[row]
	}
	return dataset{d.Select(rows), hit}
}

// standardise scales the numbers of both sets in place, by those of fit.
func standardise(fit, test dataset) {
	for c, a := range fit.Attrs {
		if a.Kind == models.Nominal {
			continue
		}
		scaling := nn.FitStandardiser(1, fit.Len(), func(i int, x []float32) { x[0] = fit.Cols[c][i] })
		for _, col := range [][]float32{fit.Cols[c], test.Cols[c]} {
			for i := range col {
				scaling.Apply(col[i:])
			}
		}
	}
}

// writeSplit saves both sets for peers/exchange.py to load.
func (s *setup) writeSplit(fit, test dataset) error {
	for name, d := range map[string]dataset{"fit": fit, "test": test} {
		x, errX := binary.Append(nil, binary.LittleEndian, slices.Concat(d.byRow()...))
		y, errY := binary.Append(nil, binary.LittleEndian, d.hit)
		path := filepath.Join(s.dir, name)
		if err := errors.Join(errX, errY, os.WriteFile(path+".x", x, 0o600), os.WriteFile(path+".y", y, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// query measures a model on one row at a time, on one core.
func (d dataset) query(model *models.Model) measurement {
	rows := d.byRow()
	scratch := model.NewScratch()
	return d.timeQueries(func(row int) bool { return model.Predict(rows[row], scratch) > 0.5 })
}

func (d dataset) timeQueries(predict func(row int) bool) (m measurement) {
	answers := make([]bool, d.Len())
	m.Seconds, _ = fastest(func() error { // this work cannot fail
		for row := range answers {
			answers[row] = predict(row)
		}
		return nil
	})
	return measurement{Seconds: m.Seconds / float64(d.Len()), Accuracy: d.accuracy(func(row int) bool { return answers[row] })}
}
