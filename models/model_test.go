package models_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/models"
)

func TestFittedModels(t *testing.T) {
	test := walkers(200, 2)
	eachLearner(t, func(t *testing.T, l models.Learner) {
		t.Helper()
		for _, m := range fitBoth(t.Context(), l, walkers(1000, 1)) {
			var loaded models.Model
			if err := json.Unmarshal(must(json.Marshal(m)), &loaded); err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(must(loaded.PredictAll(t.Context(), test)), must(m.PredictAll(t.Context(), test))) {
				t.Error("predictions changed on saving")
			}

			s := m.NewScratch()
			row := test.Row(0, nil)
			if allocs := testing.AllocsPerRun(5, func() { m.Predict(row, s) }); allocs != 0 {
				t.Errorf("Predict makes %v allocations", allocs)
			}

			row[role] = nan
			row[speed] = nan
			want := m.Predict(row, s)
			for _, level := range []float32{3, 99, -1, 0.5} {
				row[role] = level
				row[speed] = float32(math.Inf(1))
				if got := m.Predict(row, s); got != want {
					t.Errorf("level %v and an infinity give %v, and missing values %v", level, got, want)
				}
			}

			if _, err := m.PredictAll(t.Context(), &models.Table{Attrs: test.Attrs[1:], Cols: test.Cols[1:]}); err == nil {
				t.Error("a table with other attributes was accepted")
			}
		}
	})
}

// stump sends 0 ≤ x ≤ 1 to a leaf of probability 1, and the rest to one of 0.
const stump = `{"attrs":[{"name":"x"}],"forest":{"roots":"AAAAAA==",
	"lows":"AAAAAAAAAAAAAIA/","highs":"AACAPwAAgL8AAIC/","attrs":"AAAAAAAAAAAAAAAA","children":"AQAAAAEAAAACAAAA"}}`

func TestSavedFormIsStable(t *testing.T) {
	var m models.Model
	if err := json.Unmarshal([]byte(stump), &m); err != nil {
		t.Fatal(err)
	}
	got := must(m.PredictAll(t.Context(), &models.Table{Attrs: m.Attrs(), Cols: [][]float32{{0.5, 2, nan}}}))
	if want := []float64{1, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDamagedModelIsRefused(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{`"forest"`, `"jungle"`, "0 learners"},
		{`{"name":"x"}`, ``, "no attributes"},
		{`"AAAAAA=="`, `"AwAAAA=="`, "root 3"},
		{`"AQAAAAEAAAACAAAA"`, `"AQAAAAAAAAACAAAA"`, "node 1 has misplaced children"},
		{`"AQAAAAEAAAACAAAA"`, `"AgAAAAEAAAACAAAA"`, "node 0 has misplaced children"},
		{`"AAAAAAAAAAAAAAAA"`, `"AQAAAAAAAAAAAAAA"`, "attribute that does not exist"},
		{`"AAAAAAAAAAAAAIA/"`, `"AADAfwAAAAAAAIA/"`, "NaN"},
		{`"AAAAAAAAAAAAAIA/"`, `"AAAAAA=="`, "differ in length"},
		{`"forest"`, `"circle":{"tolerance":1},"forest"`, "votes"},
		{`"forest"`, `"circle":{"tolerance":1,"anchors":[1]},"forest"`, "anchor 1"},
		{`"forest"`, `"mlp"`, "encoding"},
		{`"forest"`, `"lwl"`, "encoding"},
	} {
		err := json.Unmarshal([]byte(strings.Replace(stump, c.old, c.with, 1)), new(models.Model))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got error %v, want one about %q", c.with, err, c.want)
		}
	}
}

func FuzzModel(f *testing.F) {
	f.Add([]byte(stump), float32(0.5))
	table := walkers(40, 1)
	for _, l := range []models.Learner{models.Bagging{Trees: 2}, models.MLP{Hidden: 1, Epochs: 1}, models.LWL{MaxRows: 6}} {
		for _, m := range fitBoth(f.Context(), l, table) {
			f.Add(must(json.Marshal(m)), float32(1))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, value float32) {
		var m models.Model
		if json.Unmarshal(data, &m) != nil {
			return
		}
		low, high := 0.0, 1.0
		if m.PredictsAngle() {
			low, high = -math.Pi, math.Pi
		}
		s := m.NewScratch()
		for _, v := range []float32{value, nan, math.MaxFloat32} {
			if y := m.Predict(slices.Repeat([]float32{v}, len(m.Attrs())), s); !(y >= low && y <= high) {
				t.Errorf("predicted %v", y)
			}
		}
	})
}

func BenchmarkPredict(b *testing.B) {
	table := walkers(20_000, 1)
	rows := mapRows(table, slices.Clone)
	for name, l := range learners {
		for phase, m := range fitBoth(b.Context(), l, table) {
			b.Run(name+[]string{"/classifier", "/angle"}[phase], func(b *testing.B) {
				s := m.NewScratch()
				for i := 0; b.Loop(); i++ {
					m.Predict(rows[i%len(rows)], s)
				}
			})
		}
	}
}
