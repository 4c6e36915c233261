package delta_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
)

func TestBits(t *testing.T) {
	for _, c := range []struct {
		name, list string
		rows       []int32 // the last is coded
		known      uint64
		want       int
	}{
		{"still", "pos=1", []int32{4, 5, 4, 5}, 1, 1},
		{"one axis moves", "pos=1", []int32{4, 5, 4, 6}, 1, 1 + 2 + 3 + 1},
		{"steady", "hp=1", []int32{0, 10, 20, 30}, 0b111, 1},
		{"steady over holes", "hp=1", []int32{0, 10, 20, 30, 40, 50, 60, 70}, 0b1001010, 1},
		{"two rows are too few", "hp=1", []int32{10, 20, 30}, 0b11, 1 + 4 + 4},
		{"a tie stands still", "hp=1", []int32{0, 20, 30, 30}, 0b111, 1},
		{"discrete stands still", "gun=discrete", []int32{1, 2, 3, 3}, 0b111, 1},
		{"steady through north", "facing=1", []int32{345, 355, 5, 15}, 0b111, 1},
		{"the short way", "facing=1", []int32{0, 359}, 1, 1 + 3},
		{"never known", "facing=1", []int32{360, 360}, 1, 1},
		{"the last bucket", "hp=1", []int32{0, -1 << 31}, 1, 1 + 6 + 32},
	} {
		l := fieldtest.Layout(t, c.list, true)
		tick := len(c.rows)/l.Width - 1
		var w bitio.Writer
		delta.Write(&w, l, fieldtest.History(rand.New(rand.NewPCG(1, 1)), l, c.rows, tick, c.known), c.rows[tick*l.Width:])
		if w.Len() != c.want {
			t.Errorf("%s: %d bits, want %d", c.name, w.Len(), c.want)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	const ticks = 200
	l := fieldtest.Layout(t, fieldtest.EveryKind, false)
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		rows := fieldtest.Walk(random, l, ticks, float64(seed%3)/10)
		for tick := 1; tick < ticks; tick++ {
			want, known := rows[tick*l.Width:][:l.Width], fieldtest.Known(random, tick)
			var w bitio.Writer
			delta.Write(&w, l, fieldtest.History(random, l, rows, tick, known), want)
			delta.WriteWhole(&w, l, want)
			r := bitio.NewReader(w.Finish())
			got, whole := make([]int32, l.Width), make([]int32, l.Width)
			delta.Read(&r, l, fieldtest.History(random, l, rows, tick, delta.Used(known)), got)
			delta.ReadWhole(&r, l, whole)
			if !slices.Equal(got, want) || !slices.Equal(whole, want) || r.Broken() || r.Left() > 7 {
				t.Fatalf("seed %d, tick %d: got %v and %v, want %v", seed, tick, got, whole, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 3}, uint64(1))
	l := fieldtest.Layout(f, "facing=7,pos=1", false)
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := fieldtest.History(random, l, fieldtest.Walk(random, l, 50, 0.2), 50, fieldtest.Known(random, 50))
		r, row, whole := bitio.NewReader(data), make([]int32, l.Width), make([]int32, l.Width)
		delta.Read(&r, l, h, row)
		delta.ReadWhole(&r, l, whole)
		if turn := uint32(l.Spans[0].Turn); uint32(row[0]) > turn || uint32(whole[0]) > turn {
			t.Errorf("angles of %d and %d in a turn of %d", row[0], whole[0], turn)
		}
	})
}

func BenchmarkWriteAndRead(b *testing.B) {
	l := fieldtest.Layout(b, "pos=1,facing=1.40625", false)
	h := &field.History{Ring: fieldtest.Walk(rand.New(rand.NewPCG(1, 1)), l, field.Window, 0), Stride: l.Width, Known: 0b11100}
	buf, row := make([]byte, 0, 64), make([]int32, l.Width)
	b.ReportAllocs()
	for b.Loop() {
		h.Tick++
		w := bitio.NewWriter(buf)
		delta.Write(&w, l, h, h.Row(0, l.Width))
		r := bitio.NewReader(w.Finish())
		delta.Read(&r, l, h, row)
	}
}
