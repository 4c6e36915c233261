package models

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/models/nn"
)

// MLP is a network with one hidden layer, trained with AdamW. It keeps the
// weights that did best on a tenth of the rows, which it holds out. A zero field
// means its default.
type MLP struct {
	Hidden  int // units in the hidden layer; 64
	Epochs  int // passes over the rows; 12, or more over a small table
	MaxRows int // a larger table is sampled; 250,000
}

// FitClassifier implements [Learner].
func (l MLP) FitClassifier(ctx context.Context, t *Table, labels []bool, seed uint64) (*Model, error) {
	return fitter(l.fit).classifier(ctx, t, labels, seed)
}

// FitAngle implements [Learner].
func (l MLP) FitAngle(ctx context.Context, t *Table, angles []float32, tolerance float64, seed uint64) (*Model, error) {
	return fitter(l.fit).angle(ctx, t, angles, tolerance, seed)
}

const mlpBatch = 256

func (l MLP) fit(ctx context.Context, p *problem, seed uint64) (*Model, error) {
	const leastSteps = 400
	err := applyDefaults(
		setting{"Hidden", &l.Hidden, 64, 4096},
		setting{"Epochs", &l.Epochs, max(12, leastSteps*mlpBatch/p.Len()), 1_000_000},
		setting{"MaxRows", &l.MaxRows, 250_000, MaxRows},
	)
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	p = p.atMost(l.MaxRows, rng)
	weights, err := relevance(ctx, p, rng)
	if err != nil {
		return nil, err
	}
	var terms []term
	for a, r := range weights {
		// A weak attribute gets a small scale, so the network is slower to fit its
		// noise. None is dropped: trees miss some interactions.
		weights[a] = max(math.Sqrt(r), 0.05)
		terms = append(terms, termsFor(p.Table, a, true)...)
	}
	e := fitEncoder(p.Table, terms, weights)
	xs, err := e.encodeAll(ctx, p.Table)
	if err != nil {
		return nil, err
	}
	training := mlpTraining{problem: p, xs: xs, net: nn.New([]int{e.width(), l.Hidden, mlpOutputs(p.circle)}, rng)}
	net, err := training.train(ctx, max(1, l.Epochs*p.Len()/mlpBatch), rng)
	if err != nil {
		return nil, err
	}
	return saved{Attrs: slices.Clone(p.Attrs), Circle: p.circle, MLP: &fittedMLP{e, net}}.load()
}

func mlpOutputs(c *circle) int {
	if c == nil {
		return 1
	}
	return peaks * outputsPerPeak
}

// mlpTraining is a network with the encoded rows that it learns from.
type mlpTraining struct {
	*problem
	xs  []float32
	net *nn.Net
}

func (t *mlpTraining) inputs(row int) []float32 { return t.xs[row*t.net.Inputs():][:t.net.Inputs()] }

// loss returns the loss of one row's outputs, and writes its gradient.
func (t *mlpTraining) loss(row int, out, grad []float32) float64 {
	if t.circle == nil {
		p := sigmoid(out[0])
		label := float64(t.class[row])
		grad[0] = float32(p - label)
		return (p - label) * (p - label) // ranks networks as the log loss does, and is quicker
	}
	var origins [maxFrames]float64
	for k, a := range t.circle.Anchors {
		origins[k+1] = origin(t.Cols[a][row])
	}
	m := newMixture(out, t.circle, &origins)
	return m.loss(float64(t.angles[row]), grad)
}

func sigmoid(x float32) float64 { return 1 / (1 + boundedExp(-x)) }

// train trains for the given steps and returns the best network seen.
func (t *mlpTraining) train(ctx context.Context, steps int, rng *rand.Rand) (*nn.Net, error) {
	const checks, rate, weightDecay = 12, 0.02, 0.15
	rows, held := holdOutRuns(t.Len())
	trainer := nn.NewTrainer(t.net, mlpBatch, weightDecay)
	var batch [mlpBatch]int
	fill := func(i int, x []float32) { copy(x, t.inputs(batch[i])) }
	loss := func(i int, out, grad []float32) { t.loss(batch[i], out, grad) }
	best := t.net.Clone()
	least := math.Inf(1)
	next := 0
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := range batch {
			if next == 0 {
				rng.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
			}
			batch[i] = rows[next]
			next = (next + 1) % len(rows)
		}
		trainer.Step(nn.OneCycle(rate, step, steps), fill, loss)
		if (step+1)*checks/steps > step*checks/steps {
			if sum := t.totalLoss(held); sum <= least {
				best = t.net.Clone()
				least = sum
			}
		}
	}
	return best, nil
}

// holdOutRuns sets a tenth of n rows aside, in runs, because neighbouring rows
// of a trace are too alike to check one another.
func holdOutRuns(n int) (rows, held []int) {
	run := max(1, n/200)
	for i := range n {
		if i/run%10 == 9 {
			held = append(held, i)
		} else {
			rows = append(rows, i)
		}
	}
	return rows, held
}

func (t *mlpTraining) totalLoss(rows []int) (sum float64) {
	s := t.net.NewScratch()
	grad := make([]float32, t.net.Outputs())
	for _, row := range rows {
		sum += t.loss(row, t.net.Forward(t.inputs(row), s), grad)
	}
	return sum
}

type fittedMLP struct {
	Encoder *encoder `json:"encoder"`
	Net     *nn.Net  `json:"net"`
}

func (p *fittedMLP) load(attrs []Attribute, c *circle) error {
	if err := p.Encoder.validate(attrs); err != nil {
		return err
	}
	if p.Net == nil || p.Net.Inputs() != p.Encoder.width() || p.Net.Outputs() != mlpOutputs(c) {
		return errors.New("the network does not fit its inputs and target")
	}
	return nil
}

func (p *fittedMLP) newScratch() *Scratch {
	return &Scratch{encoded: make([]float32, p.Net.Inputs()), net: p.Net.NewScratch()}
}

func (p *fittedMLP) predict(row []float32, c *circle, s *Scratch) float64 {
	p.Encoder.encode(row, s.encoded)
	out := p.Net.Forward(s.encoded, s.net)
	if c == nil {
		return sigmoid(out[0])
	}
	origins := c.origins(row)
	m := newMixture(out, c, &origins)
	return m.mode(c.Tolerance)
}
