package eval

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor/twophase"
)

// A Contestant is a predictor to be scored.
type Contestant struct {
	Name string
	// Answer gives phase 1's verdict and phase 2's heading for every row, whatever the verdict.
	Answer func(context.Context, *features.Table) (twophase.Answers, error)
	// Phase1Only marks a contestant that gives no headings.
	Phase1Only bool
}

// The baselines' names.
const (
	DeadReckoning = "dr"     // always keeps the previous heading
	Facing        = "facing" // always goes the way that the avatar faces
)

var baselines = []Contestant{
	{Name: DeadReckoning, Answer: keepHeading, Phase1Only: true},
	{Name: Facing, Answer: followFacing},
}

func keepHeading(_ context.Context, rows *features.Table) (twophase.Answers, error) {
	return twophase.Answers{Hit: slices.Repeat([]bool{true}, rows.Len())}, nil
}

func followFacing(_ context.Context, rows *features.Table) (twophase.Answers, error) {
	answers := twophase.Answers{Hit: make([]bool, rows.Len()), Heading: make([]float64, rows.Len())}
	for i, b := range rows.Bearing {
		answers.Heading[i] = b.Facing
		if math.IsNaN(b.Facing) {
			answers.Heading[i] = b.Reference
		}
	}
	return answers, nil
}

// check reports answers that cannot be scored.
func (c Contestant) check(answers twophase.Answers, rows *features.Table) error {
	switch {
	case len(answers.Hit) != rows.Len(), answers.Likely != nil && len(answers.Likely) != rows.Len():
		return fmt.Errorf("phase 1 gave %d answers for %d rows", len(answers.Hit), rows.Len())
	case c.Phase1Only:
		return nil
	case len(answers.Heading) != rows.Len():
		return fmt.Errorf("phase 2 gave %d answers for %d rows", len(answers.Heading), rows.Len())
	}
	for i, heading := range answers.Heading {
		if math.IsNaN(heading) || math.IsInf(heading, 0) {
			return fmt.Errorf("phase 2 gave the heading %v at time %v", heading, rows.Time[i])
		}
	}
	return nil
}
