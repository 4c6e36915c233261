// Package traffic trains the lead and path predictors: networks that choose an
// update so that the next one is needed as late as possible.
package traffic

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

// ErrTooLittle is returned for traces with too little movement to learn from.
var ErrTooLittle = errors.New("too little movement to learn from")

// Options says what to train for.
type Options struct {
	Training *predictor.Training
	Bends    bool // path, and not lead
	// Progress, if set, is told the share of the work that is done.
	Progress func(share float64)
}

type settings struct {
	errorWeight, logLife, flat, rate float64
	smooth                           int
}

// K is a temporary knob.
func K(name string, def float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv("K_"+name), 64); err == nil {
		return v
	}
	return def
}

type fitter struct {
	cfg       predictor.Config
	data      *dataset
	curves    predictor.Curves
	objective objective
	settings  *settings
}

const batch = 512

// Fit trains a predictor on traces.
func Fit(ctx context.Context, traces []*trace.Trace, opts Options) (*predictor.Learned, error) {
	t := opts.Training
	layout := features.Motion{
		Tick: t.Tick, Lookahead: t.Lookahead, Spans: []int{1, 2, 3, 4, 6, 8, 12, 16, 24, 32},
		Facing: t.HasFacing, Height: t.HasZ, Velocity: t.HasVel, Place: K("place", 0) > 0, Crowd: K("crowd", 0) * t.Speed,
	}
	layout.Diff, layout.Turns, layout.Soft = K("diff", 0) > 0, K("turns", 0) > 0, K("soft", 0)*t.Speed
	n := 0.0
	for _, tr := range traces {
		for _, k := range tr.Tracks {
			for _, s := range k.Samples {
				layout.Centre = layout.Centre.Add(s.Pos)
				n++
			}
		}
	}
	layout.Centre = layout.Centre.Scale(1 / n)
	f := &fitter{cfg: t.Config(), objective: objective{t.Threshold, t.Heartbeat - 1e-6}}
	f.settings = &settings{errorWeight: K("ew", 0), logLife: K("log", 0), flat: K("flat", 0), smooth: int(K("smooth", 0))}
	var err error
	if f.data, err = newDataset(ctx, traces, &layout, f.cfg); err != nil {
		return nil, err
	}
	d, plan := f.data, newSchedule(f.data)
	if err := plan.replay(ctx, f, nil); err != nil {
		return nil, err
	}
	updates, life := plan.usual(d)
	if updates < 50 {
		return nil, ErrTooLittle
	}
	f.settings.rate = t.Tick / life
	plan.value(d, f.settings)
	f.curves = predictor.Curves{Length: t.Threshold, Time: life, Bends: opts.Bends, Climbs: t.HasZ && !t.Planar}
	rng := rand.New(rand.NewPCG(t.Seed, 0x7ea11))
	d.standardise(plan.draw(d, 50_000, 0.2, rng))

	heads, hidden := int(K("heads", 1)), int(K("hidden", 64))
	net := nn.New([]int{d.width, hidden, int(K("hidden2", float64(hidden))), heads * predictor.CurveOutputs}, rng)
	trainer := nn.NewTrainer(net, nn.TrainConfig{Batch: batch, WeightDecay: float32(K("wd", 0.05))})
	const rounds = 5
	steps := int(min(K("steps", 8000), max(updates*K("epochs", 100)/batch, 300))) / rounds
	even, peak, soft0, soft1, eps := K("even", 0.2), float32(K("lr", 0.004)), K("soft0", 0.3), K("soft1", 0.1), K("eps", 0.1)
	l1, stopw := K("l1", 0), K("stopw", 0)
	from, to := t.Latency, t.Latency+life
	if t.Rate > 0 {
		to, even = t.Latency+1/t.Rate, 1
	}
	for round := range rounds {
		if round > 0 && t.Rate == 0 {
			if err := plan.replay(ctx, f, net); err != nil {
				return nil, err
			}
		}
		drawn := plan.draw(d, steps*batch, even, rng)
		for step := range steps {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			done := round*steps + step
			share := float64(done) / float64(rounds*steps)
			softness := soft0 + (soft1-soft0)*(share-0.2)/0.8
			pick := func(k int) (int, bool) { return int(drawn[(step*batch+k)%len(drawn)]), k%2 == 1 }
			trainer.Step(nn.OneCycle(peak, done, rounds*steps), func(k int, x []float32) {
				i, mirrored := pick(k)
				d.fill(i, mirrored, x)
				d.scaler.Apply(x)
			}, func(k int, out, grad []float32) {
				i, mirrored := pick(k)
				future := d.future(i, mirrored, t.Planar)
				var losses, chances [8]float64
				var grads [8]gradient
				var total, mean float64
				top := predictor.Best(out)[0]
				for h := range heads {
					o := out[h*predictor.CurveOutputs:]
					c := newCurve(&f.curves, o, future.from.frame.Vel)
					switch {
					case t.Rate > 0 || t.Latency > 0:
						losses[h] = f.objective.errorBetween(from, to, &c, &future, &grads[h])
					case round == 0:
						losses[h] = f.objective.nearness(&c, &future, &grads[h])
					default:
						losses[h] = f.objective.survival(softness, plan.worth[i+1:], &c, &future, &grads[h], f.settings)
						if opts.Bends {
							for _, j := range [...]int{predictor.OutGain, predictor.OutTurn, predictor.OutFall} {
								grads[h][j] += math.Copysign(l1, float64(o[j]))
							}
							if o[predictor.OutStop] < 1 {
								grads[h][predictor.OutStop] -= stopw
							}
						}
					}
					chances[h] = math.Exp(float64(o[0] - top))
					total += chances[h]
				}
				var wta [8]float64
				var wt float64
				for h := range heads {
					chances[h] /= total
					mean += chances[h] * losses[h]
					wta[h] = math.Exp(max(min((losses[0]-losses[h])*5, 20), -20))
					wt += wta[h]
				}
				for h := range heads {
					e := eps * (1 - share)
					if round == 0 {
						e = 1
					}
					w := (1-e)*chances[h] + e*wta[h]/wt
					for j, g := range grads[h] {
						grad[h*predictor.CurveOutputs+j] = float32(w * max(min(g, 20), -20))
					}
					grad[h*predictor.CurveOutputs] = float32((1-e)*chances[h]*(losses[h]-mean) + e*(chances[h]-wta[h]/wt))
				}
			})
			if opts.Progress != nil && step%64 == 0 {
				opts.Progress(share)
			}
		}
	}
	l := &predictor.Learned{Features: layout, Scaler: d.scaler, Net: net, Curves: f.curves}
	l.Steps.Vel = K("qv", 0.2) / life
	if opts.Bends {
		q := K("qa", 0.3) / (life * life)
		l.Steps.Terms[wire.Thrust], l.Steps.Terms[wire.Turn], l.Steps.Terms[wire.Stop] = q, q, K("qs", 0.3)*life
		if f.curves.Climbs {
			l.Steps.Terms[wire.AccelZ] = q
		}
	}
	return l, nil
}
