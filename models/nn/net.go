// Package nn is a small float32 network of dense ReLU layers, with an AdamW
// trainer that takes any loss.
//
// Scale inputs with a [Standardiser], make a [Net] with [New], fit it with a
// [Trainer], and call [Net.Forward].
package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/models/internal/matmul"
)

// Net is a network of dense layers: ReLU on the hidden ones, a linear output.
// It is safe for concurrent use, except during a [Trainer.Step].
type Net struct {
	sizes  []int
	layers []layer
	params []float32
}

// layer locates one layer in a parameter vector: a row of weights for each
// input, then a row of biases. Rows are padded with zeros to width.
type layer struct {
	in, out, width int
	offset         int
}

func (l layer) row(params []float32, i int) []float32 {
	return params[l.offset+i*l.width:][:l.out]
}

func (l layer) weights(params []float32) []float32 {
	return params[l.offset:][:l.in*l.width]
}

func (l layer) biases(params []float32) []float32 {
	return params[l.offset+l.in*l.width:][:l.width]
}

// New returns a random network with the given layer sizes, inputs first and
// outputs last. Its outputs start near zero, so a network that corrects a
// guess starts as that guess. New panics unless there are at least two
// sizes, all positive.
func New(sizes []int, rng *rand.Rand) *Net {
	if len(sizes) < 2 || slices.Min(sizes) < 1 {
		panic(fmt.Sprintf("nn: bad layer sizes %v", sizes))
	}
	n := zeroNet(sizes)
	for k, l := range n.layers {
		bound := math.Sqrt(3 / float64(l.in))
		if k == len(n.layers)-1 {
			bound *= 0.01
		}
		for i := range l.in {
			row := l.row(n.params, i)
			for j := range row {
				row[j] = float32(bound * (2*rng.Float64() - 1))
			}
		}
	}
	return n
}

func zeroNet(sizes []int) *Net {
	n := &Net{sizes: slices.Clone(sizes)}
	total := 0
	for k, out := range sizes[1:] {
		l := layer{in: sizes[k], out: out, width: matmul.Pad(out), offset: total}
		n.layers = append(n.layers, l)
		total += (l.in + 1) * l.width
	}
	n.params = matmul.Aligned(total)
	return n
}

// Inputs is the length of a row of inputs.
func (n *Net) Inputs() int { return n.sizes[0] }

// Outputs is the length of a row of outputs.
func (n *Net) Outputs() int { return n.sizes[len(n.sizes)-1] }

// Clone returns a copy that further training of n leaves alone.
func (n *Net) Clone() *Net {
	c := zeroNet(n.sizes)
	copy(c.params, n.params)
	return c
}

// Scratch is the working memory of [Net.Forward], for one goroutine. It suits
// any network of the same sizes.
type Scratch struct {
	outputs [][]float32 // by layer
}

// NewScratch returns working memory for n.
func (n *Net) NewScratch() *Scratch { return &Scratch{outputs: n.layerBuffers(1)} }

func (n *Net) layerBuffers(rows int) [][]float32 {
	buffers := make([][]float32, len(n.layers))
	for k, l := range n.layers {
		buffers[k] = matmul.Aligned(rows * l.width)
	}
	return buffers
}

// Forward returns the outputs for one row of inputs, without allocating. The
// result is valid until s is used again.
func (n *Net) Forward(x []float32, s *Scratch) []float32 {
	return n.forward(x, 1, s.outputs)[:n.Outputs()]
}

// forward fills outputs for dense rows of x, and returns the last layer's.
func (n *Net) forward(x []float32, rows int, outputs [][]float32) []float32 {
	p := matmul.Product{Rows: rows, A: x, RowStride: n.Inputs(), DepthStride: 1}
	for k, l := range n.layers {
		p.Depth = l.in
		p.Width = l.width
		p.B = l.weights(n.params)
		p.Bias = l.biases(n.params)
		p.C = outputs[k]
		p.ReLU = k < len(n.layers)-1
		p.Run()
		p.A = p.C
		p.RowStride = l.width
	}
	return p.C
}
