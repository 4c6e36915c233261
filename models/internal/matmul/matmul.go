// Package matmul is the one float32 matrix product behind the learners. On
// amd64 it runs on AVX-512 or AVX2 when the processor has them. The purego
// build tag selects the portable version everywhere.
package matmul

import (
	"math"
	"unsafe"
)

// Lanes is the multiple to which the width of a product is padded: one cache
// line, and one AVX-512 register.
const Lanes = 16

// Pad rounds n up to a multiple of Lanes.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Aligned returns n zeros that start on a cache line. A vector load that
// straddles two lines costs twice as much.
func Aligned(n int) []float32 {
	buf := make([]float32, n+Lanes)
	skip := int(-uintptr(unsafe.Pointer(&buf[0])) / 4 % Lanes)
	return buf[skip : skip+n : skip+n]
}

// Product describes C = A·B + Bias, for A of Rows×Depth and B of Depth×Width.
// B, C and Gate are row-major and dense.
type Product struct {
	Rows, Depth int // at least 1
	Width       int // a positive multiple of Lanes

	// Element (i, k) of A is A[i*RowStride+k*DepthStride]. Swapping the strides
	// transposes A, and zero strides repeat one value.
	A                      []float32
	RowStride, DepthStride int

	B, C []float32
	Bias []float32 // added to every row; may be nil
	ReLU bool      // whether negative results become zero
	Gate []float32 // C is zeroed where Gate is not positive; may be nil
}

// Run computes p.C. It panics if a slice is too short for the dimensions.
func (p *Product) Run() {
	// The assembly checks no bounds, so they are all checked here.
	if p.Rows < 1 || p.Depth < 1 || p.Width < 1 || p.Width%Lanes != 0 || p.RowStride < 0 || p.DepthStride < 0 {
		panic("matmul: bad dimensions")
	}
	_ = p.A[(p.Rows-1)*p.RowStride+(p.Depth-1)*p.DepthStride]
	_ = p.B[p.Depth*p.Width-1]
	_ = p.C[p.Rows*p.Width-1]
	if p.Bias != nil {
		_ = p.Bias[p.Width-1]
	}
	if p.Gate != nil {
		_ = p.Gate[p.Rows*p.Width-1]
	}
	p.run()
}

var one = []float32{1}

// SumRows sets dst to the sum of the first n rows of m, each as wide as dst.
func SumRows(dst, m []float32, n int) {
	p := Product{Rows: 1, Depth: n, Width: len(dst), A: one, B: m, C: dst}
	p.Run()
}

var negativeInfinity = float32(math.Inf(-1))

// floor is the least value of a result.
func (p *Product) floor() float32 {
	if p.ReLU {
		return 0
	}
	return negativeInfinity
}

func (p *Product) portable() {
	floor := p.floor()
	for i := range p.Rows {
		c := p.C[i*p.Width:][:p.Width]
		clear(c)
		copy(c, p.Bias)
		for k := range p.Depth {
			// Behind a ReLU, about half of A is zero.
			if a := p.A[i*p.RowStride+k*p.DepthStride]; a != 0 {
				for j, b := range p.B[k*p.Width:][:len(c)] {
					c[j] += a * b
				}
			}
		}
		for j := range c {
			c[j] = max(c[j], floor)
			if p.Gate != nil && !(p.Gate[i*p.Width+j] > 0) {
				c[j] = 0
			}
		}
	}
}
