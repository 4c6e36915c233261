package models

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomColumn(rng *rand.Rand, rows, distinct int) []float32 {
	col := make([]float32, rows)
	for i := range col {
		col[i] = float32(rng.IntN(distinct)-distinct/2) / 7
	}
	return col
}

// Trees are grown on bins and applied to values, so the two must agree.
func TestBinsHoldTheirValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		col := randomColumn(rng, 1+rng.IntN(3000), 2+rng.IntN(1<<rng.IntN(14)))
		col = append(col, missing, float32(math.Inf(-1)), math.MaxFloat32)
		c := binNumbers(Attribute{Kind: Angle}, col)
		for i, v := range col {
			if bin := c.values[i]; present(v) != (v >= c.low[bin] && v <= c.high[bin]) || present(v) == (bin == 0) {
				t.Fatalf("%v is in bin %d, from %v to %v", v, bin, c.low[bin], c.high[bin])
			}
		}
	}
}

func TestBinsAreAboutEqual(t *testing.T) {
	const rows = 100_000
	var sizes [bins]int
	for _, bin := range binNumbers(Attribute{}, randomColumn(rand.New(rand.NewPCG(1, 1)), rows, rows)).values {
		sizes[bin]++
	}
	if slices.Min(sizes[1:]) < rows/bins/2 || slices.Max(sizes[1:]) > rows/bins*2 {
		t.Errorf("the bins hold %v rows", sizes)
	}
}

// gainOf works out a span's information gain from the rows themselves. It is zero if a side is under minLeaf.
func gainOf(s span, values []uint8, samples []sample, minLeaf uint32) (gain float64, inside counts) {
	all := countClasses(samples)
	for _, x := range samples {
		if bin := values[x.row()]; s.first <= bin && bin <= s.last {
			inside[x.class()] += x.weight()
		}
	}
	outside := all.minus(inside)
	if min(inside.total(), outside.total()) < minLeaf {
		return 0, inside
	}
	entropy := func(c counts) (sum float64) {
		for _, w := range c {
			sum -= float64(w) * math.Log(float64(max(w, 1))/float64(c.total()))
		}
		return sum
	}
	return entropy(all) - entropy(inside) - entropy(outside), inside
}

func TestBestSplitEqualsBruteForce(t *testing.T) {
	const rows, minLeaf, tolerance = 1000, 2, 1e-9
	rng := rand.New(rand.NewPCG(1, 1))
	table := &Table{Attrs: []Attribute{{}, {Kind: Angle}, {Kind: Angle}}}
	for range table.Attrs {
		table.Cols = append(table.Cols, randomColumn(rng, rows, 200))
	}
	for row := 0; row < rows; row += 10 {
		table.Cols[1][row] = missing
	}
	b, err := binTable(t.Context(), table)
	if err != nil {
		t.Fatal(err)
	}
	for range 300 {
		classes := 2 + rng.IntN(angleClassCount-1)
		var samples []sample
		for _, row := range rng.Perm(rows)[:1+rng.IntN(1<<rng.IntN(9))] {
			samples = append(samples, newSample(row, uint8(rng.IntN(classes)), uint8(1+rng.IntN(3))))
		}
		h := make(histogram, pairsOf(classes)*len(b.columns))
		h.fill(b, samples)
		s := splitter{columns: b.columns, pairs: pairsOf(classes), minLeaf: minLeaf, xLogX: newXLogX(rows)}
		got := s.best(h, countClasses(samples))

		var want float64
		for _, column := range b.columns {
			for _, c := range column.candidates {
				gain, _ := gainOf(c.span, column.values, samples, minLeaf)
				want = max(want, gain)
			}
		}
		if math.Abs(got.gain-want) > tolerance {
			t.Fatalf("%d rows of %d classes: got a gain of %v, want %v", len(samples), classes, got.gain, want)
		}
		if gain, inside := gainOf(got.span, b.columns[got.column].values, samples, minLeaf); math.Abs(gain-want) > tolerance || inside != got.inside && want > 0 {
			t.Fatalf("got %+v, whose rows give a gain of %v with %v inside", got, gain, inside)
		}
	}
}

func TestWinnerEqualsBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for reach := 1; reach <= sectors/2; reach++ {
		var b sectorVotes
		for s := range b {
			b[s] = rng.Float32()
		}
		var sums [sectors]float64
		for s := range sums {
			for d := -reach; d <= reach; d++ {
				sums[s] += float64(b[(s+d+sectors)%sectors]) * (1 - math.Abs(float64(d))/float64(reach))
			}
		}
		angle, weight := b.winner(float64(reach) * sectorWidth / 2)
		if most := slices.Max(sums[:]); sums[sectorOf(angle)] != most || math.Abs(float64(weight)-most) > 1e-4 {
			t.Errorf("reach %d: sector %d wins with %v, but the most is %v", reach, sectorOf(angle), weight, most)
		}
	}
}

func TestMixtureGradientMatchesFiniteDifferences(t *testing.T) {
	const h, tolerance = 1e-3, 1e-3
	c := &circle{Tolerance: 0.2, Anchors: []int{0}}
	origins := [maxFrames]float64{0, 1}
	loss := func(out, grad []float32) float64 {
		m := newMixture(out, c, &origins)
		return m.loss(0.8, grad)
	}
	out := randomColumn(rand.New(rand.NewPCG(1, 1)), mlpOutputs(c), 15)
	grad := make([]float32, len(out))
	ignored := make([]float32, len(out))
	loss(out, grad)
	for j, got := range grad {
		up, down := slices.Clone(out), slices.Clone(out)
		up[j], down[j] = up[j]+h, down[j]-h
		if want := (loss(up, ignored) - loss(down, ignored)) / (2 * h); math.Abs(float64(got)-want) > tolerance {
			t.Errorf("output %d: gradient %v, want %v", j, got, want)
		}
	}
}

func TestNearestEqualsBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		rows := 1 + rng.IntN(2000)
		distinct := 1 + rng.IntN(1<<rng.IntN(8))
		table := &Table{Attrs: make([]Attribute, 2), Cols: [][]float32{randomColumn(rng, rows, distinct), randomColumn(rng, rows, distinct)}}
		model, err := LWL{Neighbours: 1 + rng.IntN(200)}.FitClassifier(t.Context(), table, make([]bool, rows), 1)
		if err != nil {
			t.Fatal(err)
		}
		m := model.saved.LWL
		query := randomColumn(rng, 2, 20)
		distance := func(row uint32) float64 {
			return math.Hypot(float64(m.Points[2*row]-query[0]), float64(m.Points[2*row+1]-query[1]))
		}
		var all []float64
		for row := range uint32(rows) {
			all = append(all, distance(row))
		}
		slices.Sort(all)
		near := m.nearest(query, m.newScratch().local)
		slices.SortFunc(near, func(a, b neighbour) int { return cmp.Compare(b.weight, a.weight) })
		for i, n := range near {
			if math.Abs(distance(n.row)-all[i]) > 2e-3 || n.weight <= 0 {
				t.Fatalf("neighbour %d is %v away with weight %v, want %v away", i, distance(n.row), n.weight, all[i])
			}
		}
	}
}

func TestOneSplitCutsAnArcRoundZero(t *testing.T) {
	table := &Table{Attrs: []Attribute{{Kind: Angle}}, Cols: make([][]float32, 1)}
	var straight []bool
	for i := range 3000 {
		angle := float32(i%61-30) / 10
		table.Cols[0] = append(table.Cols[0], angle)
		straight = append(straight, angle*angle < 1)
	}
	m, err := REPTree{MaxDepth: 1}.FitClassifier(t.Context(), table, straight, 1)
	if err != nil {
		t.Fatal(err)
	}
	for angle, want := range map[float32]float64{-2: 0, 0: 1, 2: 0} {
		if got := m.Predict([]float32{angle}, m.NewScratch()); math.Abs(got-want) > 0.1 {
			t.Errorf("at %v the chance is %v, want %v", angle, got, want)
		}
	}
}

func TestHeldOutRowsPruneATreeAndFillItsLeaves(t *testing.T) {
	// The label follows the value on the rows to grow on, and is true on the others.
	p := &problem{Table: &Table{Attrs: []Attribute{{}}, Cols: make([][]float32, 1)}, classes: 2}
	for i := range 400 {
		p.Cols[0] = append(p.Cols[0], float32(i%2))
		p.class = append(p.class, uint8(max(i%2, i/200)))
	}
	firstHalf := func(weights []uint8, _ *rand.PCG) { copy(weights, slices.Repeat([]uint8{1}, 200)) }
	m, err := treeConfig{trees: 1, draw: firstHalf}.fit(t.Context(), p, 1)
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Predict([]float32{0}, m.NewScratch()); m.Leaves() != 1 || math.Abs(got-0.75) > 0.02 {
		t.Errorf("got %d leaves and a chance of %v, want one leaf and 0.75", m.Leaves(), got)
	}
}

func TestTheStumpSharpensABoundary(t *testing.T) {
	table := &Table{Attrs: []Attribute{{}}, Cols: make([][]float32, 1)}
	var labels []bool
	for i := range 200 {
		table.Cols[0] = append(table.Cols[0], float32(i-100))
		labels = append(labels, i >= 100)
	}
	m, err := LWL{Neighbours: 200}.FitClassifier(t.Context(), table, labels, 1)
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Predict([]float32{15}, m.NewScratch()); got < 0.95 {
		t.Errorf("just past the boundary the chance is %v", got)
	}
}
