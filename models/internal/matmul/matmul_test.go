package matmul

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

func random(rng *rand.Rand, n int) []float32 {
	s := make([]float32, n)
	for i := range s {
		s[i] = float32(rng.NormFloat64())
	}
	return s
}

// checkAgainstPortable tries run on every mix of tile shapes and options.
func checkAgainstPortable(t *testing.T, run func(*Product)) {
	t.Helper()
	const tolerance = 1e-4
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		p := Product{Rows: 1 + rng.IntN(11), Depth: 1 + rng.IntN(40), Width: Lanes * (1 + rng.IntN(10)), ReLU: rng.IntN(2) == 0}
		p.A = random(rng, p.Rows*p.Depth)
		p.B = random(rng, p.Depth*p.Width)
		p.RowStride, p.DepthStride = p.Depth, 1
		if rng.IntN(2) == 0 {
			p.RowStride, p.DepthStride = 1, p.Rows
		}
		if rng.IntN(2) == 0 {
			p.Bias = random(rng, p.Width)
		}
		if rng.IntN(2) == 0 {
			p.Gate = random(rng, p.Rows*p.Width)
		}
		p.C = random(rng, (p.Rows+1)*p.Width) // the spare row shows an overrun
		want := p
		want.C = slices.Clone(p.C)
		want.portable()
		run(&p)
		for i, got := range p.C {
			if !(math.Abs(float64(got-want.C[i])) <= tolerance) {
				t.Fatalf("%d×%d×%d: C[%d] = %v, want %v", p.Rows, p.Depth, p.Width, i, got, want.C[i])
			}
		}
	}
}

func TestRunMatchesPortable(t *testing.T) { checkAgainstPortable(t, (*Product).Run) }

func TestKnownProduct(t *testing.T) {
	p := Product{Rows: 1, Depth: 2, Width: Lanes, A: []float32{2, -1}, DepthStride: 1, ReLU: true}
	p.B = Aligned(2 * Lanes)
	p.C = Aligned(Lanes)
	p.Bias = Aligned(Lanes)
	p.Gate = Aligned(Lanes)
	copy(p.B, []float32{3, 1, 5})
	copy(p.B[Lanes:], []float32{1, 9, 1})
	copy(p.Bias, []float32{0.5, 0.5, 0.5})
	copy(p.Gate, []float32{1, 1, 0})
	p.Run()
	if want := []float32{5.5, 0, 0}; !slices.Equal(p.C[:3], want) {
		t.Errorf("C = %v, want %v", p.C[:3], want)
	}
}

func TestShortOperandPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("Run read past the end of B")
		}
	}()
	SumRows(make([]float32, Lanes), make([]float32, 2*Lanes-1), 2)
}

func TestAligned(t *testing.T) {
	for n := 1; n < 100; n++ {
		if s := Aligned(n); len(s) != n || uintptr(unsafe.Pointer(&s[0]))%64 != 0 {
			t.Errorf("Aligned(%d) has %d values at %p", n, len(s), s)
		}
	}
}
