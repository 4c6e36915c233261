package models

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Learner fits models to tables. It leaves its arguments unchanged.
type Learner interface {
	// FitClassifier returns a model of the probability that a row's label is true.
	FitClassifier(ctx context.Context, t *Table, labels []bool, seed uint64) (*Model, error)
	// FitAngle returns a model of the angle most likely to lie within
	// tolerance of a row's angle. Both are in radians.
	FitAngle(ctx context.Context, t *Table, angles []float32, tolerance float64, seed uint64) (*Model, error)
}

// MaxRows is the most rows that a learner accepts, about 67 million.
const MaxRows = 1 << 26

// problem is a checked table with its target.
type problem struct {
	*Table
	// Splits are chosen by class: the label, or a coarse sector of the angle.
	classes int
	class   []uint8

	circle *circle // nil for a classifier
	angles []float32
}

// fitter is the part of a Learner that serves both kinds of target.
type fitter func(ctx context.Context, p *problem, seed uint64) (*Model, error)

func (fit fitter) classifier(ctx context.Context, t *Table, labels []bool, seed uint64) (*Model, error) {
	if err := checkRows(t, len(labels)); err != nil {
		return nil, err
	}
	p := &problem{Table: t, classes: 2, class: make([]uint8, len(labels))}
	for i, label := range labels {
		p.class[i] = uint8(bit(label))
	}
	return fit(ctx, p, seed)
}

func (fit fitter) angle(ctx context.Context, t *Table, angles []float32, tolerance float64, seed uint64) (*Model, error) {
	if err := checkRows(t, len(angles)); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(angles, func(a float32) bool { return !present(a) }); i >= 0 {
		return nil, fmt.Errorf("the angle of row %d is %v", i, angles[i])
	}
	c := &circle{Tolerance: tolerance}
	if err := c.validate(t.Attrs); err != nil {
		return nil, err
	}
	c.chooseAnchors(t, angles)
	p := &problem{Table: t, circle: c, angles: angles}
	p.classes = angleClassCount
	p.class = angleClasses(p)
	return fit(ctx, p, seed)
}

func checkRows(t *Table, targets int) error {
	switch err := t.validate(); {
	case err != nil:
		return err
	case t.Len() != targets:
		return fmt.Errorf("the table has %d rows but %d targets", t.Len(), targets)
	case targets == 0:
		return errors.New("there are no rows to learn from")
	case targets > MaxRows:
		return fmt.Errorf("the table has %d rows, and the limit is %d", targets, MaxRows)
	}
	return nil
}

// atMost returns p, or limit of its rows drawn at random if it has more.
func (p *problem) atMost(limit int, rng *rand.Rand) *problem {
	if p.Len() <= limit {
		return p
	}
	rows := make([]int, 0, limit)
	for i, n := 0, p.Len(); len(rows) < limit; i++ {
		if rng.IntN(n-i) < limit-len(rows) {
			rows = append(rows, i)
		}
	}
	q := &problem{Table: p.Select(rows), classes: p.classes, class: pick(p.class, rows), circle: p.circle}
	if p.circle != nil {
		q.angles = pick(p.angles, rows)
	}
	return q
}

// setting is one field of a learner, for which zero means the default.
type setting struct {
	name          string
	value         *int
	fallback, max int
}

// applyDefaults fills in the settings that are zero and checks the others.
func applyDefaults(settings ...setting) error {
	for _, s := range settings {
		if *s.value == 0 {
			*s.value = s.fallback
		}
		if *s.value < 1 || *s.value > s.max {
			return fmt.Errorf("%s is %d, and must be from 1 to %d", s.name, *s.value, s.max)
		}
	}
	return nil
}
