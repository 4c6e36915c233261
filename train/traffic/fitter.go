package traffic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

// The recipe. One set of values serves every game.
const (
	hidden      = 64 // units in each of two layers
	batch       = 512
	peakRate    = 0.01
	weightDecay = 0.1
	rounds      = 8 // the first gets started, and the last keeps the shapes as the wire has them

	epochs      = 100 // over dead reckoning's updates; more overfit
	fewestSteps = 800

	evenShare = 0.3 // of the rows, drawn from any moving moment and not from those that send
	shapeRows = 64  // of each batch, from which the shapes learn

	// Each of these moves from its first value to its last as training goes on.
	firstSoftness, lastSoftness       = 0.3, 0.1     // of the threshold
	firstTemperature, lastTemperature = 0.03, 0.003  // see objective
	firstBitPrice, lastBitPrice       = -0.02, 0.002 // see updatePrices
)

// A fitter is the state of one network's training.
type fitter struct {
	*task
	opts    *Options
	plan    *schedule
	rng     *rand.Rand
	net     *nn.Net
	trainer *nn.Trainer

	shapeLearner shapeLearner
	byShape      [shapeRows][update.MaxShapes]paces
	usage        []float64 // by shape: how often it is chosen of late

	futures [batch]future
	chosen  [batch]int
}

// fit trains for at most budget steps, and reports whether the data wants no more.
func fit(ctx context.Context, traces []*trace.Trace, layout features.Motion, budget int, opts *Options) (_ *learned.Model, enough bool, _ error) {
	t, plan, err := newTask(ctx, traces, &layout, opts)
	if err != nil {
		return nil, false, err
	}
	f := &fitter{task: t, opts: opts, plan: plan, rng: rand.New(rand.NewPCG(opts.Training.Seed, 0))}
	f.usage = slices.Repeat([]float64{1 / float64(len(t.shapes))}, len(t.shapes))
	t.data.standardise(plan.draw(standardiseRows, evenShare, f.rng))
	f.net = nn.New([]int{t.data.width, hidden, hidden, learned.Choice(len(t.shapes))}, f.rng)
	f.trainer = nn.NewTrainer(f.net, batch, weightDecay)

	wanted := max(int(epochs*t.updates/batch), fewestSteps)
	for round := range rounds {
		if err := f.round(ctx, round, min(wanted, budget)/rounds); err != nil {
			return nil, false, err
		}
	}
	return f.model(layout), wanted <= budget, nil
}

func (f *fitter) round(ctx context.Context, round, steps int) error {
	even := evenShare
	switch {
	case f.opts.Training.Rate > 0:
		even = 1 // a timer sends at any moment
	case round%2 == 1 && round < rounds-1:
		if err := f.plan.replay(ctx, f.task, f.net); err != nil {
			return err
		}
	}
	if round == rounds-1 {
		for k := range f.shapes {
			f.shapes[k].round()
		}
	}
	drawn := f.plan.draw(steps*batch, even, f.rng)
	for step := range steps {
		done := round*steps + step
		progress := float64(done) / float64(rounds*steps)
		if step%32 == 0 {
			f.opts.Progress(progress)
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		moveShapes := f.opts.Bends && round > 0 && round < rounds-1
		f.step(drawn[step*batch:][:batch], f.objective(round, progress), nn.OneCycle(peakRate, done, rounds*steps), moveShapes)
		f.updatePrices(progress)
	}
	return nil
}

func (f *fitter) objective(round int, progress float64) *objective {
	l := &objective{temperature: firstTemperature * math.Pow(lastTemperature/firstTemperature, progress)}
	if round == 0 {
		l.explore = 0.3
	}
	switch t := f.opts.Training; {
	case t.Rate > 0:
		l.loss = f.errorBetween(t.Latency, t.Latency+1/t.Rate)
	case t.Latency > 0:
		l.loss = f.errorBetween(t.Latency, t.Latency+f.readout.Time)
	case round == 0:
		l.loss = f.robustError
	default:
		l.loss = f.survival(firstSoftness + (lastSoftness-firstSoftness)*progress)
	}
	return l
}

// step learns from a batch of moments, every other one reflected.
func (f *fitter) step(moments []int32, l *objective, rate float32, moveShapes bool) {
	f.trainer.Step(rate, func(row int, x []float32) {
		f.data.fill(int(moments[row]), row%2 == 1, x)
		f.data.scaler.Apply(x)
		if row%16 >= 14 { // so that the model is still of use on another map
			f.data.hideGround(x)
		}
	}, func(row int, out, grad []float32) {
		future := &f.futures[row]
		future.reset(f.task, f.plan, int(moments[row]), row%2 == 1)
		var byShape *[update.MaxShapes]paces
		if every := batch / (shapeRows / 2); moveShapes && row%every < 2 {
			byShape = &f.byShape[row/every*2+row%2]
		}
		f.gradient(l, future, out, grad, byShape)
		f.chosen[row] = learned.BestChoice(out)
	})
	if moveShapes {
		f.shapeLearner.step(f.shapes, f.byShape[:], float64(rate)/3)
	}
}

// updatePrices sets what each shape costs from how often it is chosen. At first a
// rare shape is favoured, so that it gets the chance to find a use. In the end
// it pays for its longer code.
func (f *fitter) updatePrices(progress float64) {
	const memory = 50 // batches
	for k := range f.usage {
		f.usage[k] *= 1 - 1.0/memory
	}
	for _, k := range f.chosen {
		f.usage[k] += 1.0 / memory / batch
	}
	price := lastBitPrice*progress + firstBitPrice*max(1-1.5*progress, 0)
	for k, usage := range f.usage {
		f.prices[k] = -price * math.Log2(usage+0.005)
	}
}

// model returns the predictor, with its shapes in order of use.
func (f *fitter) model(layout features.Motion) *learned.Model {
	life := f.readout.Time
	l := &learned.Model{
		Features: layout, Scaler: f.data.scaler, Net: f.net, Readout: f.readout,
		// Both steps move the position by about a quarter of a threshold in a life.
		Steps: predictor.Steps{Vel: 0.2 / life, Beat: float32(f.beat)},
	}
	if f.readout.Falls {
		l.Steps.Terms[wire.AccelZ] = 0.6 / (life * life)
	}
	if !f.opts.Bends {
		return l
	}
	for k := range f.shapes {
		l.Choices = append(l.Choices, k)
	}
	slices.SortStableFunc(l.Choices, func(a, b int) int { return cmp.Compare(f.usage[b], f.usage[a]) })
	for _, k := range l.Choices {
		l.Steps.Shapes = append(l.Steps.Shapes, f.shapes[k].rounded())
	}
	return l
}
