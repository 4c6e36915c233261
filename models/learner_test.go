package models_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/models"
)

const tolerance = 15 * math.Pi / 180

var nan = float32(math.NaN())

var learners = map[string]models.Learner{
	"reptree": models.REPTree{},
	"bagging": models.Bagging{},
	"mlp":     models.MLP{},
	"lwl":     models.LWL{},
}

// The columns of a walkers table.
const (
	speed = iota
	facing
	role
	gap
	noise
)

// walkers returns independent random columns of every kind.
func walkers(rows int, seed uint64) *models.Table {
	t := &models.Table{Attrs: []models.Attribute{
		speed:  {Name: "speed"},
		facing: {Name: "facing", Kind: models.Angle},
		role:   {Name: "role", Kind: models.Nominal, Levels: []string{"tank", "healer", "scout", "unseen"}},
		gap:    {Name: "gap"},
		noise:  {Name: "noise"},
		{Name: "absent"},
		{Name: "constant"},
	}}
	t.Cols = make([][]float32, len(t.Attrs))
	rng := rand.New(rand.NewPCG(seed, 0))
	for range rows {
		row := []float32{10 * rng.Float32(), (2*rng.Float32() - 1) * math.Pi, float32(rng.IntN(3)), rng.Float32(), rng.Float32(), nan, 7}
		if rng.IntN(2) == 0 {
			row[gap] = nan
		}
		for c, v := range row {
			t.Cols[c] = append(t.Cols[c], v)
		}
	}
	return t
}

func mapRows[T any](t *models.Table, f func(row []float32) T) []T {
	values := make([]T, t.Len())
	for i := range values {
		values[i] = f(t.Row(i, nil))
	}
	return values
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func isFast(row []float32) bool       { return row[speed] > 4 }
func turnsLeft(row []float32) float32 { return row[facing] + 1 }

// fitBoth returns a classifier and an angle model.
func fitBoth(ctx context.Context, l models.Learner, t *models.Table) []*models.Model {
	return []*models.Model{
		must(l.FitClassifier(ctx, t, mapRows(t, isFast), 1)),
		must(l.FitAngle(ctx, t, mapRows(t, turnsLeft), tolerance, 1)),
	}
}

func eachLearner(t *testing.T, test func(*testing.T, models.Learner)) {
	t.Helper()
	for name, l := range learners {
		t.Run(name, func(t *testing.T) { test(t, l) })
	}
}

// checkShare fails unless nine rows in ten are right.
func checkShare(t *testing.T, what string, predictions []float64, right func(i int, y float64) bool) {
	t.Helper()
	n := 0
	for i, y := range predictions {
		if right(i, y) {
			n++
		}
	}
	if n < len(predictions)*9/10 {
		t.Errorf("%s: %d of %d rows are right", what, n, len(predictions))
	}
}

func near(a, b float64) bool { return math.Abs(math.Remainder(a-b, 2*math.Pi)) < tolerance }

func TestClassifiersLearnEveryKindOfAttribute(t *testing.T) {
	train, test := walkers(2000, 1), walkers(300, 2)
	eachLearner(t, func(t *testing.T, l models.Learner) {
		t.Helper()
		for what, rule := range map[string]func(row []float32) bool{
			"threshold":     isFast,
			"arc across ±π": func(r []float32) bool { return r[facing] > 2 || r[facing] < -2 },
			"middle level":  func(r []float32) bool { return r[role] == 1 },
			"missing":       func(r []float32) bool { return math.IsNaN(float64(r[gap])) },
			"conjunction":   func(r []float32) bool { return isFast(r) && r[role] != 0 },
		} {
			m := must(l.FitClassifier(t.Context(), train, mapRows(train, rule), 1))
			want := mapRows(test, rule)
			checkShare(t, what, must(m.PredictAll(t.Context(), test)), func(i int, p float64) bool { return p > 0.5 == want[i] })
		}
	})
}

func TestAngleModelsRespectTheCircle(t *testing.T) {
	train, test := walkers(2000, 1), walkers(300, 2)
	eachLearner(t, func(t *testing.T, l models.Learner) {
		t.Helper()
		for what, rule := range map[string]func(row []float32) float32{
			"follows an attribute": turnsLeft,
			"straddles ±π":         func(r []float32) float32 { return float32(math.Copysign(3.1, float64(r[noise]-0.5))) },
			"follows when fast": func(r []float32) float32 {
				if isFast(r) {
					return r[facing]
				}
				return -2
			},
		} {
			m := must(l.FitAngle(t.Context(), train, mapRows(train, rule), tolerance, 1))
			want := mapRows(test, rule)
			checkShare(t, what, must(m.PredictAll(t.Context(), test)), func(i int, y float64) bool {
				return near(y, float64(want[i])) && math.Abs(y) <= math.Pi
			})
		}
	})
}

func TestAForkIsNotAveraged(t *testing.T) {
	table := walkers(2000, 1)
	rng := rand.New(rand.NewPCG(3, 3))
	angles := mapRows(table, func([]float32) float32 { return float32(2*rng.IntN(2) - 1) })
	eachLearner(t, func(t *testing.T, l models.Learner) {
		t.Helper()
		m := must(l.FitAngle(t.Context(), table, angles, tolerance, 1))
		checkShare(t, "left or right", must(m.PredictAll(t.Context(), walkers(300, 2))), func(_ int, y float64) bool { return near(math.Abs(y), 1) })
	})
}

func TestPruningLeavesLittleOfATreeOnNoise(t *testing.T) {
	table := walkers(5000, 1)
	rng := rand.New(rand.NewPCG(3, 3))
	labels := mapRows(table, func([]float32) bool { return rng.IntN(2) == 0 })
	if m := must(models.REPTree{}.FitClassifier(t.Context(), table, labels, 1)); m.Leaves() > 3 {
		t.Errorf("the tree has %d leaves", m.Leaves())
	}
}

func TestModelsIgnoreGOMAXPROCS(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	table := walkers(2500, 1)
	eachLearner(t, func(t *testing.T, l models.Learner) {
		t.Helper()
		fit := func(procs int) []byte {
			runtime.GOMAXPROCS(procs)
			return must(json.Marshal(fitBoth(t.Context(), l, table)))
		}
		if !bytes.Equal(fit(1), fit(3)) {
			t.Error("models differ between 1 and 3 threads")
		}
	})
}

func TestTinyAndDegenerateTablesFit(t *testing.T) {
	blank := &models.Table{Attrs: []models.Attribute{{Name: "absent"}}, Cols: [][]float32{{nan, nan, nan}}}
	extreme := &models.Table{Attrs: blank.Attrs, Cols: [][]float32{{-math.MaxFloat32, math.MaxFloat32, float32(math.Inf(1)), 1e-45}}}
	eachLearner(t, func(t *testing.T, l models.Learner) {
		t.Helper()
		for _, table := range []*models.Table{walkers(1, 1), walkers(12, 1), blank, extreme} {
			classifier := must(l.FitClassifier(t.Context(), table, mapRows(table, func([]float32) bool { return true }), 1))
			checkShare(t, "always true", must(classifier.PredictAll(t.Context(), table)), func(_ int, p float64) bool { return p > 0.5 })
			angle := must(l.FitAngle(t.Context(), table, mapRows(table, func([]float32) float32 { return 2 }), tolerance, 1))
			checkShare(t, "always 2", must(angle.PredictAll(t.Context(), table)), func(_ int, y float64) bool { return near(y, 2) })
		}
	})
}

func TestBadArgumentsAreRefused(t *testing.T) {
	good, ragged := walkers(2, 1), walkers(2, 1)
	ragged.Cols[role] = nil
	for _, c := range []struct {
		learner   models.Learner
		table     *models.Table
		angles    []float32
		tolerance float64
		want      string
	}{
		{models.REPTree{}, walkers(0, 1), nil, 1, "no rows"},
		{models.REPTree{}, &models.Table{}, nil, 1, "no attributes"},
		{models.REPTree{}, ragged, []float32{0, 0}, 1, `column "role" has 0 rows`},
		{models.REPTree{}, good, []float32{0}, 1, "2 rows but 1 targets"},
		{models.REPTree{}, good, []float32{0, nan}, 1, "row 1 is NaN"},
		{models.REPTree{}, good, []float32{0, 0}, math.NaN(), "tolerance"},
		{models.REPTree{MaxDepth: 65}, good, []float32{0, 0}, 1, "MaxDepth is 65"},
		{models.Bagging{Trees: -1}, good, []float32{0, 0}, 1, "Trees is -1"},
		{models.MLP{Hidden: 1e6}, good, []float32{0, 0}, 1, "Hidden is 1000000"},
		{models.LWL{Neighbours: -1}, good, []float32{0, 0}, 1, "Neighbours is -1"},
	} {
		_, err := c.learner.FitAngle(t.Context(), c.table, c.angles, c.tolerance, 1)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got error %v, want one about %q", err, c.want)
		}
	}
}

func TestFittingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	table := walkers(100, 1)
	for name, l := range learners {
		if _, err := l.FitClassifier(ctx, table, mapRows(table, isFast), 1); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got error %v", name, err)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	table := walkers(20_000, 1)
	for name, l := range learners {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fitBoth(b.Context(), l, table)
			}
		})
	}
}
