//go:build !purego

package matmul

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../tiles_amd64.s -stubs ../tiles_amd64.go -pkg matmul

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ
)

func (p *Product) run() {
	if hasAVX2 {
		p.tiled(hasAVX512)
	} else {
		p.portable()
	}
}

// tiled covers C with the largest tiles that fit, a strip of columns at a
// time so that the strip of B stays in cache.
func (p *Product) tiled(avx512 bool) {
	const size = 4 // bytes in a float32
	depth := p.Depth
	floor := p.floor()
	aRow := p.RowStride * size
	aStep := p.DepthStride * size
	stride := p.Width * size
	for j := 0; j < p.Width; {
		cols := Lanes
		// AVX2 has too few registers for four wide rows.
		wide := p.Width-j >= 64 && (avx512 || p.Rows < 4)
		if wide {
			cols = 64
		}
		b := &p.B[j]
		bias := element(p.Bias, j)
		for i := 0; i < p.Rows; {
			rows := 1
			tall := p.Rows-i >= 4
			if tall {
				rows = 4
			}
			a := &p.A[i*p.RowStride]
			c := &p.C[i*p.Width+j]
			gate := element(p.Gate, i*p.Width+j)
			switch {
			case avx512 && tall && wide:
				tile4x64AVX512(c, a, b, bias, gate, depth, aRow, aStep, stride, floor)
			case avx512 && tall:
				tile4x16AVX512(c, a, b, bias, gate, depth, aRow, aStep, stride, floor)
			case avx512 && wide:
				tile1x64AVX512(c, a, b, bias, gate, depth, aRow, aStep, stride, floor)
			case avx512:
				tile1x16AVX512(c, a, b, bias, gate, depth, aRow, aStep, stride, floor)
			case tall:
				tile4x16AVX2(c, a, b, bias, gate, depth, aRow, aStep, stride, floor)
			case wide:
				tile1x64AVX2(c, a, b, bias, gate, depth, aRow, aStep, stride, floor)
			default:
				tile1x16AVX2(c, a, b, bias, gate, depth, aRow, aStep, stride, floor)
			}
			i += rows
		}
		j += cols
	}
}

// element points into an optional operand.
func element(s []float32, i int) *float32 {
	if s == nil {
		return nil
	}
	return &s[i]
}
