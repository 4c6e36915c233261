package traffic

import (
	"math"

	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/learned"
)

// An objective is what one step of training aims at.
type objective struct {
	loss loss
	// temperature is the difference in loss over which choices are still mixed.
	// Mixing keeps every shape in use until training finds what it is good for.
	temperature float64
	// explore is the share of the gradient that the choices get whatever their scores.
	explore float64
}

// gradient writes the gradient by a network's outputs of the loss that is expected
// when each choice is taken with the softmax of its score. It adds the gradient
// by the shapes to byShape, unless that is nil.
func (t *task) gradient(o *objective, f *future, out, grad []float32, byShape *[update.MaxShapes]paces) {
	const negligible = 4 // a score this far under the best is not worth following
	var (
		curves          [update.MaxShapes]curve
		chances, losses [update.MaxShapes]float64
		total, expected float64
	)
	top := out[learned.Choice(learned.BestChoice(out))+learned.ChoiceScore]
	for k := range t.shapes {
		if behind := float64(top - out[learned.Choice(k)+learned.ChoiceScore]); behind < negligible || o.explore > 0 {
			curves[k] = t.choice(out, k, f.from)
			if byShape != nil {
				curves[k].byPaces = &byShape[k]
			}
			chances[k] = math.Exp(-behind)
			losses[k] = o.loss(&curves[k], f) + t.prices[k] - o.temperature*behind
			total += chances[k]
			expected += chances[k] * losses[k]
		}
	}
	lives := 1 / t.life() // in a beat
	for k := range t.shapes {
		c := &curves[k]
		chance := chances[k] / total
		if c.shape == nil {
			continue
		}
		weight := (1-o.explore)*chance + o.explore/float64(len(t.shapes))
		own := grad[learned.Choice(k):]
		own[learned.ChoiceScore] = float32(chance * (losses[k] - expected/total))
		own[learned.ChoiceAhead] = float32(weight * real(c.byVel) * lives)
		own[learned.ChoiceLeft] = float32(weight * imag(c.byVel) * lives)
		grad[learned.OutAhead] += own[learned.ChoiceAhead]
		grad[learned.OutLeft] += own[learned.ChoiceLeft]
		grad[learned.OutClimb] += float32(weight * c.byClimb * lives)
		if t.readout.Falls {
			grad[learned.OutFall] += float32(weight * c.byFall * lives * lives)
		}
		if byShape != nil {
			for leg := range byShape[k] {
				byShape[k][leg] = scale(byShape[k][leg], weight)
			}
		}
	}
}
