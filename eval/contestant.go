package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/features"
)

// A Contestant is a predictor to be scored.
type Contestant struct {
	Name string
	// Phase1 says for each row whether dead reckoning will hit.
	Phase1 func(*features.Table) ([]bool, error)
	// Phase2 gives a compass heading for each row, whatever phase 1 says.
	// It is nil for a contestant that takes part in phase 1 alone.
	Phase2 func(*features.Table) ([]float64, error)
}

// The baselines' names.
const (
	DeadReckoning = "dr"     // always keeps the previous heading
	Facing        = "facing" // always goes the way that the avatar faces
)

func baselines() []Contestant {
	always := func(hit bool) func(*features.Table) ([]bool, error) {
		return func(rows *features.Table) ([]bool, error) { return slices.Repeat([]bool{hit}, rows.Len()), nil }
	}
	return []Contestant{
		{Name: DeadReckoning, Phase1: always(true)},
		{Name: Facing, Phase1: always(false), Phase2: facings},
	}
}

func facings(rows *features.Table) ([]float64, error) {
	headings := make([]float64, rows.Len())
	for i, b := range rows.Bearing {
		if headings[i] = b.Facing; math.IsNaN(b.Facing) {
			headings[i] = b.Reference
		}
	}
	return headings, nil
}

// answer asks both phases, and checks what they say. The headings are nil if
// there is no phase 2.
func (c Contestant) answer(rows *features.Table) (hits []bool, headings []float64, err error) {
	if hits, err = c.Phase1(rows); err != nil {
		return nil, nil, err
	}
	if len(hits) != rows.Len() {
		return nil, nil, fmt.Errorf("phase 1 gave %d answers for %d rows", len(hits), rows.Len())
	}
	if c.Phase2 == nil {
		return hits, nil, nil
	}
	if headings, err = c.Phase2(rows); err != nil {
		return nil, nil, err
	}
	if len(headings) != rows.Len() {
		return nil, nil, fmt.Errorf("phase 2 gave %d answers for %d rows", len(headings), rows.Len())
	}
	if i := slices.IndexFunc(headings, func(h float64) bool { return math.IsNaN(h) || math.IsInf(h, 0) }); i >= 0 {
		return nil, nil, fmt.Errorf("phase 2 gave the heading %v at time %v", headings[i], rows.Time[i])
	}
	return hits, headings, nil
}
