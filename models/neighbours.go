package models

import (
	"math"

	"github.com/mlreckon/mlreckon/internal/nth"
	"github.com/mlreckon/mlreckon/models/internal/matmul"
)

// stumpSteps is how many values a coordinate is rounded to for the stump.
const stumpSteps = 16

// neighbour is a kept row near a query.
type neighbour struct {
	row    uint32
	weight float32
}

// neighbourhood is the working memory of an LWL query.
type neighbourhood struct {
	distances []float32 // by row: squared, less the query's own square
	keys      []uint64
	near      []neighbour
	weights   [angleClassCount][lwlDimensions][stumpSteps]float32
}

func (m *fittedLWL) newScratch() *Scratch {
	return &Scratch{encoded: make([]float32, m.Encoder.width()), local: &neighbourhood{
		distances: matmul.Aligned(len(m.norms)),
		keys:      make([]uint64, len(m.Classes)),
		near:      make([]neighbour, m.Neighbours),
	}}
}

// nearest returns the query's neighbours, with weights that fall linearly from
// one at the query to nearly zero at the furthest.
func (m *fittedLWL) nearest(query []float32, s *neighbourhood) []neighbour {
	p := matmul.Product{Rows: 1, Depth: len(query), Width: len(m.norms), A: query, DepthStride: 1, B: m.columns, Bias: m.norms, C: s.distances}
	p.Run()
	var own float32
	for _, x := range query {
		own += x * x
	}
	distances := s.distances[:len(m.Classes)]
	k := m.Neighbours
	// A key sorts by distance and then by row, so no two are equal.
	key := func(row int) uint64 {
		return uint64(math.Float32bits(distances[row]+own)&^(1<<31))<<32 | uint64(row)
	}
	// Every sixteenth row gives a radius that nearly always holds a few more
	// than k, which leaves little to select from.
	const stride = 16
	keys := s.keys
	n := 0
	if rank := k/stride*5/4 + 4; rank < len(distances)/stride {
		for ; n < len(distances)/stride; n++ {
			keys[n] = key(n * stride)
		}
		radius := distances[uint32(nth.Select(keys[:n], rank))]
		n = 0
		for row, d := range distances {
			if d <= radius {
				keys[n] = uint64(row)
				n++
			}
		}
	}
	if n < k {
		n = len(distances)
		for row := range n {
			keys[row] = uint64(row)
		}
	}
	for i, row := range keys[:n] {
		keys[i] = key(int(row))
	}
	distance := func(key uint64) float32 { return float32(math.Sqrt(float64(math.Float32frombits(uint32(key >> 32))))) }
	// The margin keeps a weight for the furthest, and for all when they coincide.
	perDistance := 1 / (distance(nth.Select(keys[:n], k-1))*1.001 + 1e-3)
	for i, key := range keys[:k] {
		s.near[i] = neighbour{uint32(key), 1 - distance(key)*perDistance}
	}
	return s.near
}

// round places each coordinate among stumpSteps, a quarter of a deviation apart.
func (m *fittedLWL) round(point []float32) (steps [lwlDimensions]uint8) {
	for j, w := range m.Encoder.Weights {
		steps[j] = uint8(min(max(int(point[j]/w*4+stumpSteps/2), 0), stumpSteps-1))
	}
	return steps
}

// querySide fits a stump to the neighbours, by weighted variance of the class,
// and returns those that fall on the same side of it as the query.
func (m *fittedLWL) querySide(near []neighbour, query [lwlDimensions]uint8, s *neighbourhood) []neighbour {
	var all [angleClassCount]float32
	var total float32
	classes := 1
	clear(s.weights[:])
	for _, n := range near {
		class := m.Classes[n.row]
		all[class] += n.weight
		total += n.weight
		classes = max(classes, int(class)+1)
		byDimension := &s.weights[class]
		for j, step := range &m.steps[n.row] {
			byDimension[j][step%stumpSteps] += n.weight
		}
	}
	// A side with few neighbours would give a confident answer on little evidence.
	least := total / 5
	dimension := -1
	cut := uint8(0)
	best := float32(0)
	for j := range m.Encoder.width() {
		var left [angleClassCount]float32
		var size float32
		for step := range uint8(stumpSteps - 1) {
			before := size
			for k := range classes {
				w := s.weights[k][j][step]
				left[k] += w
				size += w
			}
			if size == before || size < least || total-size < least {
				continue
			}
			var a, b float32
			for k, w := range left[:classes] {
				a += w * w
				b += (all[k] - w) * (all[k] - w)
			}
			if purity := a/size + b/(total-size); purity > best {
				dimension = j
				cut = step
				best = purity
			}
		}
	}
	if dimension < 0 {
		return near
	}
	kept := 0
	for _, n := range near {
		near[kept] = n
		kept += bit((m.steps[n.row][dimension] <= cut) == (query[dimension] <= cut))
	}
	return near[:kept]
}
