package nn

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func randomRows(rows, inputs int) [][]float32 {
	rng := seeded()
	xs := make([][]float32, rows)
	for i := range xs {
		for range inputs {
			xs[i] = append(xs[i], float32(rng.NormFloat64()))
		}
	}
	return xs
}

// fitProduct teaches n the product of its first two inputs.
func fitProduct(n *Net, xs [][]float32, steps int) *Trainer {
	trainer := NewTrainer(n, len(xs), 0)
	for step := range steps {
		trainer.Step(OneCycle(0.02, step, steps),
			func(i int, x []float32) { copy(x, xs[i]) },
			func(i int, out, grad []float32) { grad[0] = 2 * (out[0] - xs[i][0]*xs[i][1]) })
	}
	return trainer
}

func productError(n *Net, xs [][]float32) (sum float64) {
	s := n.NewScratch()
	for _, x := range xs {
		sum += math.Pow(float64(n.Forward(x, s)[0]-x[0]*x[1]), 2)
	}
	return sum
}

func TestLearnsANonlinearFunction(t *testing.T) {
	n := New([]int{2, 32, 20, 1}, seeded())
	xs := randomRows(300, 2)
	untrained := n.Clone()
	fitProduct(n, xs, 300)
	if before, after := productError(untrained, xs), productError(n, xs); !(after < before/100) {
		t.Errorf("squared error went from %v to %v", before, after)
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const h, tolerance = 1e-3, 0.05
	n := New([]int{3, 7, 5, 2}, seeded())
	xs := randomRows(70, 3)
	fitProduct(n, xs, 10)
	grad := fitProduct(n.Clone(), xs, 1).grad
	for k, l := range n.layers {
		for i := range l.in + 1 {
			for j, got := range l.row(grad, i) {
				up, down := n.Clone(), n.Clone()
				l.row(up.params, i)[j] += h
				l.row(down.params, i)[j] -= h
				want := (productError(up, xs) - productError(down, xs)) / (2 * h)
				if math.Abs(float64(got)-want) > tolerance*(1+math.Abs(want)) {
					t.Errorf("layer %d, weight (%d, %d): gradient %v, want %v", k, i, j, got, want)
				}
			}
		}
	}
}

func TestTrainingIgnoresGOMAXPROCS(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	fit := func(procs int) []float32 {
		runtime.GOMAXPROCS(procs)
		n := New([]int{4, 64, 1}, seeded())
		fitProduct(n, randomRows(500, 4), 50)
		return n.params
	}
	if !slices.Equal(fit(1), fit(5)) {
		t.Error("weights differ between 1 and 5 threads")
	}
}

func TestSavedNetPredictsTheSame(t *testing.T) {
	n := New([]int{5, 17, 3}, seeded())
	xs := randomRows(20, 5)
	fitProduct(n, xs, 5)
	data, err := json.Marshal(n)
	if err != nil {
		t.Fatal(err)
	}
	var loaded Net
	if err := json.Unmarshal(data, &loaded); err != nil {
		t.Fatal(err)
	}
	for _, x := range xs {
		if got, want := loaded.Forward(x, loaded.NewScratch()), n.Forward(x, n.NewScratch()); !slices.Equal(got, want) {
			t.Errorf("loaded network gives %v, want %v", got, want)
		}
	}
}

func TestDamagedNetIsRefused(t *testing.T) {
	for name, data := range map[string]string{
		"empty":          `{}`,
		"one size":       `{"sizes":[1],"params":""}`,
		"too few":        `{"sizes":[2,1],"params":"AAAAAAAAAAA="}`,
		"too many":       `{"sizes":[1,1],"params":"AAAAAAAAAAAAAAAA"}`,
		"ragged":         `{"sizes":[1,1],"params":"AAAAAAAAAAAA"}`,
		"NaN":            `{"sizes":[1,1],"params":"AADAfwAAAAA="}`,
		"zero size":      `{"sizes":[1,0],"params":""}`,
		"size overflows": `{"sizes":[4294967295,4294967296],"params":""}`,
	} {
		if err := json.Unmarshal([]byte(data), new(Net)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestStandardiser(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	rows := [][]float32{{1e6 - 2, 7, nan}, {1e6 + 2, 7, nan}, {nan, inf, nan}}
	data, err := json.Marshal(FitStandardiser(3, len(rows), func(i int, x []float32) { copy(x, rows[i]) }))
	if err != nil {
		t.Fatal(err)
	}
	var s Standardiser
	if err := json.Unmarshal(data, &s); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ x, want []float32 }{
		{[]float32{1e6 + 1, 9, 4}, []float32{0.5, 0, 0}},
		{[]float32{0, inf, nan}, []float32{-Clip, 0, 0}},
		{[]float32{inf, 7, 0}, []float32{Clip, 0, 0}},
	} {
		s.Apply(c.x)
		if !slices.Equal(c.x, c.want) {
			t.Errorf("got %v, want %v", c.x, c.want)
		}
	}
}

func TestForwardDoesNotAllocate(t *testing.T) {
	n := New([]int{5, 64, 3}, seeded())
	x := make([]float32, 5)
	s := n.NewScratch()
	if allocs := testing.AllocsPerRun(10, func() { n.Forward(x, s) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func BenchmarkForward(b *testing.B) {
	n := New([]int{64, 64, 64, 8}, seeded())
	x := randomRows(1, 64)[0]
	s := n.NewScratch()
	for b.Loop() {
		n.Forward(x, s)
	}
}

func BenchmarkStep(b *testing.B) {
	n := New([]int{50, 64, 64, 2}, seeded())
	xs := randomRows(512, 50)
	b.ResetTimer()
	fitProduct(n, xs, b.N)
	b.ReportMetric(float64(b.N*len(xs))/b.Elapsed().Seconds(), "rows/s")
}

func TestWeightsDecayAndBiasesDoNot(t *testing.T) {
	n := zeroNet([]int{1, 1})
	l := n.layers[0]
	l.weights(n.params)[0] = 8
	l.biases(n.params)[0] = 1
	NewTrainer(n, 1, 0.5).Step(0.5, func(int, []float32) {}, func(int, []float32, []float32) {})
	if got := n.Forward([]float32{1}, n.NewScratch())[0]; math.Abs(float64(got)-7) > 1e-6 {
		t.Errorf("got %v, want three quarters of the weight and all of the bias", got)
	}
}
