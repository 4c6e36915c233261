// Package traffic trains the lead and path predictors: networks that choose an
// update so that the next one is needed as late as possible.
package traffic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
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

// K is a temporary knob.
func K(name string, def float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv("K_"+name), 64); err == nil {
		return v
	}
	return def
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
	d, err := newDataset(ctx, traces, &layout, t.Config())
	if err != nil {
		return nil, err
	}
	upright := t.HasZ && !t.Planar
	k := &task{data: d, upright: upright, tick: t.Tick, beat: t.Tick, oldest: t.Heartbeat - 1e-6,
		readout:   predictor.Readout{Length: t.Threshold, Climbs: upright, Falls: upright && opts.Bends},
		nearLives: K("near", 6), flat: K("flat", 0), flatOffset: K("fo", 1)}
	plan := newSchedule(d)
	if err := plan.replay(ctx, k, nil); err != nil {
		return nil, err
	}
	updates, life := plan.usual()
	if updates < 20 {
		return nil, ErrTooLittle
	}
	k.errorPrice = K("ew", 0) * updates / float64(len(d.moments)) / usualError
	even := K("even", 0.2)
	from, to := t.Latency, t.Latency+life
	if t.Rate > 0 {
		to, even = t.Latency+1/t.Rate, 1
		life = max(to/2, t.Tick)
		k.oldest = to + t.Tick
	}
	k.readout.Time, k.beat = life, t.Tick*max(math.Round(life/t.Tick/K("beats", 3)), 1)
	heads := 1
	if opts.Bends {
		heads = int(K("heads", 16))
	}
	k.shapes, k.prices = firstShapes(heads, k.life()), make([]float64, heads)
	rng := rand.New(rand.NewPCG(t.Seed, 0x7ea11))
	d.standardise(plan.draw(50_000, 0.2, rng))

	hidden := int(K("hidden", 64))
	net := nn.New([]int{d.width, hidden, int(K("hidden2", float64(hidden))), predictor.Choice(heads)}, rng)
	trainer := nn.NewTrainer(net, nn.TrainConfig{Batch: batch, WeightDecay: float32(K("wd", 0.05))})
	const rounds = 8
	steps := int(min(K("steps", 8000), max(updates*K("epochs", 100)/batch, 300))) / rounds
	peak, soft0, soft1 := float32(K("lr", 0.006)), K("soft0", 0.3), K("soft1", 0.1)
	t0, t1, explore, srate, price := K("t0", 0.03), K("t1", 0.003), K("explore", 0.3), K("srate", 0.5), K("price", 0.004)
	K0, bal := K("er", 1), K("bal", 0)
	var shapes shapeLearner
	byShape := make([][wire.MaxShapes]paces, 64)
	futures := make([]future, batch)
	picks := make([]int, batch)
	usage := slices.Repeat([]float64{1 / float64(heads)}, heads)
	for round := range rounds {
		if round%2 == 1 && round < 7 && t.Rate == 0 {
			if err := plan.replay(ctx, k, net); err != nil {
				return nil, err
			}
		}
		if round == rounds-1 {
			for i := range k.shapes {
				k.shapes[i].round()
			}
		}
		drawn := plan.draw(steps*batch, even, rng)
		for step := range steps {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			done := round*steps + step
			share := float64(done) / float64(rounds*steps)
			l := lesson{loss: k.survival(plan, soft0+(soft1-soft0)*share), temperature: t0 * math.Pow(t1/t0, share)}
			switch {
			case t.Rate > 0 || t.Latency > 0:
				l.loss = k.errorBetween(from, to)
			case round == 0:
				l.loss = k.nearness
			}
			if round < int(K0) {
				l.explore = explore
			}
			learnShapes := opts.Bends && round > 0 && round < rounds-1
			pick := func(k int) (int, bool) { return int(drawn[(step*batch+k)%len(drawn)]), k%2 == 1 }
			rate := nn.OneCycle(peak, done, rounds*steps)
			trainer.Step(rate, func(k int, x []float32) {
				i, mirrored := pick(k)
				d.fill(i, mirrored, x)
				d.scaler.Apply(x)
			}, func(row int, out, grad []float32) {
				i, mirrored := pick(row)
				f := &futures[row]
				f.reset(k, i, mirrored)
				var by *[wire.MaxShapes]paces
				if learnShapes && row%16 < 2 {
					by = &byShape[row/16*2+row%2]
				}
				k.teach(&l, f, out, grad, by)
				picks[row] = predictor.BestChoice(out)
			})
			if learnShapes {
				shapes.step(k.shapes, byShape, srate*float64(rate))
			}
			for i := range usage {
				usage[i] *= 0.98
			}
			for _, p := range picks {
				usage[p] += 0.02 / batch
			}
			for i := range usage {
				k.prices[i] = (bal*max(1-1.5*share, 0) - price*share) * math.Log2(usage[i]+0.005)
			}
			if opts.Progress != nil && step%64 == 0 {
				opts.Progress(share)
			}
		}
	}
	l := &predictor.Learned{Features: layout, Scaler: d.scaler, Net: net, Readout: k.readout}
	l.Steps.Vel, l.Steps.Beat, l.Steps.Shrink = K("qv", 0.3)/life, float32(k.beat), K("shrink", 0)
	if opts.Bends {
		order := make([]int, heads)
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(usage[b], usage[a]) })
		l.Choices = order
		for _, i := range order {
			l.Steps.Shapes = append(l.Steps.Shapes, k.shapes[i].rounded())
			if K("v", 0) > 0 {
				fmt.Fprintf(os.Stderr, "%.3f %v\n", usage[i], k.shapes[i].rounded())
			}
		}
		if k.readout.Falls {
			l.Steps.Terms[wire.AccelZ] = K("qa", 1) / (life * life)
		}
	}
	return l, nil
}
