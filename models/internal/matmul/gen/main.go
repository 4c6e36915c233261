// Command gen writes the assembly tiles of package matmul. It is a module of
// its own so that programs that embed mlreckon do not depend on avo.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is a vector instruction set.
type isa struct {
	name   string
	lanes  int
	vector func() reg.VecVirtual
	// gate zeroes the lanes of v where g is not above zero.
	gate func(v, zero reg.VecVirtual, g operand.Mem)
}

const lessThan = operand.U8(0x11) // VCMPPS predicate: false for NaN, and quiet

var avx2 = isa{"AVX2", 8, build.YMM, func(v, zero reg.VecVirtual, g operand.Mem) {
	open := build.YMM()
	build.VCMPPS(lessThan, g, zero, open)
	build.VANDPS(open, v, v)
}}

var avx512 = isa{"AVX512", 16, build.ZMM, func(v, zero reg.VecVirtual, g operand.Mem) {
	open := build.K()
	build.VCMPPS(lessThan, g, zero, open)
	build.VMOVAPS_Z(v, open, v)
}}

// tile is a block of C that is held in registers while it is summed.
type tile struct {
	isa
	rows, cols int
	// chains is how many partial sums each element has. Eight independent
	// registers in all hide the latency of a fused multiply-add.
	chains int
}

// block is one register for each vector of a tile, by row.
type block [][]reg.VecVirtual

func main() {
	build.ConstraintExpr("!purego")
	for _, t := range []tile{
		{avx512, 4, 64, 1},
		{avx512, 4, 16, 2},
		{avx512, 1, 64, 2},
		{avx512, 1, 16, 8},
		{avx2, 4, 16, 1},
		{avx2, 1, 64, 1},
		{avx2, 1, 16, 4},
	} {
		t.emit()
	}
	build.Generate()
}

// floorOffset is where the last argument lies, after nine words.
const floorOffset = 9 * 8

func (t tile) emit() {
	name := fmt.Sprintf("tile%dx%d%s", t.rows, t.cols, t.name)
	build.TEXT(name, build.NOSPLIT, "func(c, a, b, bias, gate *float32, depth, aRow, aStep, stride int, floor float32)")
	build.Pragma("noescape")
	build.Doc(name + " computes one tile of a Product. Strides are in bytes.")
	stride := param("stride")
	sum := t.multiply(stride)

	t.optional("bias", func(bias reg.Register) {
		t.each(sum, bias, nil, func(v reg.VecVirtual, m operand.Mem) { build.VADDPS(m, v, v) })
	})
	t.optional("gate", func(gate reg.Register) {
		zero := t.zero()
		t.each(sum, gate, stride, func(v reg.VecVirtual, m operand.Mem) { t.gate(v, zero, m) })
	})
	floor := t.vector()
	build.VBROADCASTSS(operand.NewParamAddr("floor", floorOffset), floor)
	t.each(sum, param("c"), stride, func(v reg.VecVirtual, m operand.Mem) {
		build.VMAXPS(v, floor, v) // in this order NaN stays NaN
		build.VMOVUPS(v, m)
	})
	build.VZEROUPPER()
	build.RET()
}

// multiply emits the loop over the depth and returns the registers of A·B.
func (t tile) multiply(stride reg.Register) block {
	b, depth, aStep := param("b"), param("depth"), param("aStep")
	aRows := []reg.Register{param("a")}
	for i := 1; i < t.rows; i++ {
		row := param("aRow")
		build.ADDQ(aRows[i-1], row)
		aRows = append(aRows, row)
	}
	offset := build.GP64()
	build.XORQ(offset, offset)

	step := func(sum block) {
		bs := make([]reg.VecVirtual, len(sum[0]))
		for i, row := range sum {
			a := t.vector()
			build.VBROADCASTSS(operand.Mem{Base: aRows[i], Index: offset, Scale: 1}, a)
			for j, v := range row {
				if i == 0 {
					bs[j] = t.vector()
					build.VMOVUPS(t.at(b, j), bs[j])
				}
				build.VFMADD231PS(bs[j], a, v)
			}
		}
		build.ADDQ(aStep, offset)
		build.ADDQ(stride, b)
	}
	loop := func(label string, sums []block) {
		build.Label(label)
		build.CMPQ(depth, operand.U8(len(sums)))
		build.JL(operand.LabelRef(label + "_done"))
		for _, sum := range sums {
			step(sum)
		}
		build.SUBQ(operand.U8(len(sums)), depth)
		build.JMP(operand.LabelRef(label))
		build.Label(label + "_done")
	}

	sums := make([]block, t.chains)
	for i := range sums {
		sums[i] = t.zeros()
	}
	loop("chains", sums)
	if t.chains > 1 {
		loop("rest", sums[:1])
	}
	for ; len(sums) > 1; sums = sums[:len(sums)/2] {
		for c, other := range sums[len(sums)/2:] {
			for i, row := range sums[c] {
				for j, v := range row {
					build.VADDPS(other[i][j], v, v)
				}
			}
		}
	}
	return sums[0]
}

// each pairs the registers of b with the matrix at base, which it advances. A
// nil stride repeats the first row.
func (t tile) each(b block, base, stride reg.Register, f func(reg.VecVirtual, operand.Mem)) {
	for i, row := range b {
		if i > 0 && stride != nil {
			build.ADDQ(stride, base)
		}
		for j, v := range row {
			f(v, t.at(base, j))
		}
	}
}

// optional emits body so that it runs only if the named pointer is not nil.
func (tile) optional(name string, body func(reg.Register)) {
	p := param(name)
	build.TESTQ(p, p)
	build.JZ(operand.LabelRef("no_" + name))
	body(p)
	build.Label("no_" + name)
}

func (t tile) at(base reg.Register, vector int) operand.Mem {
	return operand.Mem{Base: base, Disp: vector * t.lanes * 4}
}

func (t tile) zero() reg.VecVirtual {
	v := t.vector()
	build.VXORPS(v, v, v)
	return v
}

func (t tile) zeros() block {
	b := make(block, t.rows)
	for i := range b {
		for range t.cols / t.lanes {
			b[i] = append(b[i], t.zero())
		}
	}
	return b
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
