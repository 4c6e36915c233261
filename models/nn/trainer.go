package nn

import (
	"math"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/models/internal/matmul"
)

// shardRows is the unit of parallel work. It is fixed, so the order of every
// sum is the same on any number of cores, and small enough to stay in cache.
const shardRows = 64

// Trainer fits a [Net] in place with AdamW. It is for one goroutine, and needs
// no closing.
type Trainer struct {
	net         *Net
	batch       int
	weightDecay float32
	shards      []shard
	workers     parallel.Rounds

	fill func(i int, x []float32)
	loss func(i int, out, grad []float32)

	transposed [][]float32 // weights by layer, a row an output; nil for the first
	shardGrads []float32   // one parameter vector a shard
	grad       []float32
	mean       []float32 // Adam's first moment
	square     []float32 // Adam's second moment
	steps      int
}

// shard is a run of a batch's rows, with its working memory.
type shard struct {
	first, rows int
	x           []float32
	outputs     [][]float32 // by layer
	deltas      [][]float32 // the loss's gradient by each layer's sums
	grad        []float32
}

// NewTrainer returns a trainer that changes n, learning from batch rows a step.
// Each step removes weightDecay times the rate from every weight, as a share.
func NewTrainer(n *Net, batch int, weightDecay float32) *Trainer {
	size := len(n.params)
	t := &Trainer{
		net: n, batch: batch, weightDecay: weightDecay,
		shards:     make([]shard, (batch+shardRows-1)/shardRows),
		transposed: make([][]float32, len(n.layers)),
		grad:       matmul.Aligned(size), mean: matmul.Aligned(size), square: matmul.Aligned(size),
	}
	t.shardGrads = matmul.Aligned(len(t.shards) * size)
	for i := range t.shards {
		rows := min(shardRows, batch-i*shardRows)
		t.shards[i] = shard{
			first: i * shardRows, rows: rows,
			x:       matmul.Aligned(rows * n.Inputs()),
			outputs: n.layerBuffers(rows), deltas: n.layerBuffers(rows),
			grad: t.shardGrads[i*size:][:size],
		}
	}
	for k, l := range n.layers[1:] {
		t.transposed[k+1] = matmul.Aligned(l.out * matmul.Pad(l.in))
	}
	return t
}

// Step learns from one batch at the given learning rate. For each row i of the
// batch, fill writes all its inputs to x, and later loss reads the network's
// outputs and writes the loss's gradient by them to grad, which starts as
// zeros. Both are called concurrently for different rows. Gradients are
// averaged over the batch, and the result does not depend on GOMAXPROCS.
func (t *Trainer) Step(rate float32, fill func(i int, x []float32), loss func(i int, out, grad []float32)) {
	t.fill = fill
	t.loss = loss
	t.transpose()
	t.workers.Run(len(t.shards), t.backpropagate)
	matmul.SumRows(t.grad, t.shardGrads, len(t.shards))
	t.update(rate)
}

func (t *Trainer) transpose() {
	for k, l := range t.net.layers[1:] {
		dst := t.transposed[k+1]
		width := matmul.Pad(l.in)
		for i := range l.in {
			for j, w := range l.row(t.net.params, i) {
				dst[j*width+i] = w
			}
		}
	}
}

// backpropagate computes the gradient of one shard.
func (t *Trainer) backpropagate(index int) {
	n := t.net
	s := &t.shards[index]
	inputs := n.Inputs()
	last := len(n.layers) - 1
	for r := range s.rows {
		t.fill(s.first+r, s.x[r*inputs:][:inputs:inputs])
	}
	out := n.forward(s.x, s.rows, s.outputs)
	top := n.layers[last]
	clear(s.deltas[last])
	for r := range s.rows {
		from, to := r*top.width, r*top.width+top.out
		t.loss(s.first+r, out[from:to:to], s.deltas[last][from:to:to])
	}
	for k := last; k >= 0; k-- {
		l := n.layers[k]
		x := s.x
		stride := inputs
		if k > 0 {
			x = s.outputs[k-1]
			stride = n.layers[k-1].width
			below := matmul.Product{
				Rows: s.rows, Depth: l.out, Width: stride,
				A: s.deltas[k], RowStride: l.width, DepthStride: 1,
				B: t.transposed[k], C: s.deltas[k-1], Gate: x,
			}
			below.Run()
		}
		weights := matmul.Product{
			Rows: l.in, Depth: s.rows, Width: l.width,
			A: x, RowStride: 1, DepthStride: stride,
			B: s.deltas[k], C: l.weights(s.grad),
		}
		weights.Run()
		matmul.SumRows(l.biases(s.grad), s.deltas[k], s.rows)
	}
}

// update takes one AdamW step (Loshchilov and Hutter, 2019) along t.grad.
func (t *Trainer) update(rate float32) {
	const (
		beta1, beta2 = 0.9, 0.999
		epsilon      = 1e-8
		// tiny keeps the moments of a dead unit from decaying into subnormal
		// numbers, which some processors handle a hundred times slower.
		tiny = 1e-25
	)
	t.steps++
	correction := math.Sqrt(1-math.Pow(beta2, float64(t.steps))) / (1 - math.Pow(beta1, float64(t.steps)))
	step := rate * float32(correction)
	perRow := 1 / float32(t.batch)
	for _, l := range t.net.layers {
		for i := range l.in + 1 {
			keep := 1 - rate*t.weightDecay
			if i == l.in {
				keep = 1 // biases do not decay
			}
			params, mean, square := l.row(t.net.params, i), l.row(t.mean, i), l.row(t.square, i)
			for j, g := range l.row(t.grad, i) {
				g *= perRow
				m := beta1*mean[j] + ((1-beta1)*g + tiny)
				v := beta2*square[j] + ((1-beta2)*g*g + tiny)
				mean[j] = m
				square[j] = v
				params[j] = keep*params[j] - step*m/(float32(math.Sqrt(float64(v)))+epsilon)
			}
		}
	}
}

// OneCycle is the learning rate for step, counted from 0, of steps. It climbs
// to peak over the first tenth, and falls along a cosine to nearly zero.
func OneCycle(peak float32, step, steps int) float32 {
	const warmUp, start, end = 0.1, 0.04, 0.001
	progress := min(float64(step)/float64(max(steps, 1)), 1)
	if progress < warmUp {
		return peak * float32(start+(1-start)*progress/warmUp)
	}
	fall := (1 + math.Cos(math.Pi*(progress-warmUp)/(1-warmUp))) / 2
	return peak * float32(end+(1-end)*fall)
}
