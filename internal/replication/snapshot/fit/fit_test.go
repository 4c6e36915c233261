package fit_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
)

var options = fit.Options{Seed: 1, Tick: 50 * time.Millisecond}

// drive returns the rows of a synthetic car that steers at random, goes the way it faces and sometimes parks.
func drive(tb testing.TB, seed uint64, l *field.Layout, ticks int) []int32 {
	tb.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	rows := make([]int32, ticks*l.Width)
	var s field.State
	var previous []int32
	var steer float64
	for row := range slices.Chunk(rows, l.Width) {
		s.Vel.X, s.Vel.Y = 0, 0
		ticks--
		if ticks%200 > 40 {
			steer = 0.8*steer + 0.05*random.NormFloat64()
			s.Facing += steer
			s.Vel.X, s.Vel.Y = 60*math.Cos(s.Facing), 60*math.Sin(s.Facing)
		}
		s.Pos.X, s.Pos.Y = s.Pos.X+s.Vel.X, s.Pos.Y+s.Vel.Y
		s.Rotation.Z, s.Rotation.W = math.Sincos(s.Facing / 2)
		if err := l.Quantise(row, previous, &s); err != nil {
			tb.Fatal(err)
		}
		previous = row
	}
	return rows
}

func fitModel(tb testing.TB, layouts []*field.Layout, runs ...fit.Run) *entropy.Model {
	tb.Helper()
	m, err := fit.Fit(tb.Context(), layouts, runs, options)
	if err != nil {
		tb.Fatal(err)
	}
	if programs := m.Match(layouts); slices.Contains(programs, -1) {
		tb.Fatalf("the classes have the programs %v", programs)
	}
	return m
}

// overDelta checks that rows decode, and returns their size over delta's.
func overDelta(t *testing.T, m *entropy.Model, class int, l *field.Layout, rows []int32, known func(tick int) uint64) float64 {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	var coder entropy.Coder
	var w bitio.Writer
	costs, got := 0, make([]int32, l.Width)
	for tick := 4; tick < len(rows)/l.Width; tick++ {
		h, want := fieldtest.History(random, l, rows, tick, known(tick)), rows[tick*l.Width:][:l.Width]
		symbols, cost := coder.Symbols(nil, m, class, l, h, want)
		costs += cost
		delta.Write(&w, l, h, want)
		e := entropy.NewEncoder(nil)
		e.Put(symbols)
		d := entropy.NewDecoder(e.Finish())
		coder.Read(&d, m, class, l, h, got)
		if !slices.Equal(got, want) {
			t.Fatalf("tick %d: got %v, want %v", tick, got, want)
		}
	}
	return float64(costs) / entropy.CostPerBit / float64(w.Len())
}

func TestItLearnsHowACarMoves(t *testing.T) {
	for list, most := range map[string]float64{"pos=1": 0.6, "pos=1,facing=1.40625": 0.5, "pos=1,vel=1,rotation=0.25": 0.35} {
		l := fieldtest.Layout(t, list, false)
		m := fitModel(t, []*field.Layout{l}, fit.Run{Numbers: drive(t, 1, l, 3000)})
		// The fit is mostly for a lag of 1.
		for lag, most := range map[int]float64{1: most, 3: 1.15 * most} {
			known := func(tick int) uint64 { return 1<<min(tick, 48) - 1<<(lag-1) }
			if got := overDelta(t, m, 0, l, drive(t, 2, l, 600), known); got > most {
				t.Errorf("%s at a lag of %d: %.3f of delta's bits, want at most %v", list, lag, got, most)
			}
		}
	}
}

func TestAProgramThatWillBeUsedLessIsSmaller(t *testing.T) {
	l := fieldtest.Layout(t, "pos=1,facing=1.40625", false)
	runs := []fit.Run{{Numbers: drive(t, 1, l, 3000)}}
	modelFor := func(uses float64) *entropy.Model {
		p, err := fit.Program(t.Context(), l, runs, options, fit.Budget{Examples: 3000, OffChain: 10, Size: 1, Uses: uses})
		if err != nil {
			t.Fatal(err)
		}
		m, err := entropy.New([]entropy.Program{p})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	small, large := modelFor(0.3), modelFor(100)
	if size := len(small.Bytes()); size > 600 || 2*size > len(large.Bytes()) {
		t.Errorf("the models have %d and %d bytes", size, len(large.Bytes()))
	}
	chain := func(tick int) uint64 { return 1<<min(tick, 48) - 1 }
	if got := overDelta(t, small, 0, l, drive(t, 2, l, 600), chain); got > 0.6 {
		t.Errorf("the small one takes %.3f of delta's bits", got)
	}
}

func TestAnyClassAndAnyRowsGiveAModel(t *testing.T) {
	var widest strings.Builder
	for i := range field.MaxFields {
		fmt.Fprintf(&widest, "r%d=rotation:%g,", i, 45/math.Pow(20, float64(i%5)))
	}
	var layouts []*field.Layout
	for i, list := range []string{fieldtest.EveryKind, fieldtest.EveryKind, "vel=1,facing=180", "facing=0.0004", "gun=discrete", "rotation=0.0001,pos=1", widest.String()} {
		layouts = append(layouts, fieldtest.Layout(t, list, i%2 == 1))
	}
	for _, ticks := range []int{0, 2, 60} {
		random := rand.New(rand.NewPCG(uint64(ticks), 0))
		var runs []fit.Run
		for class, l := range layouts {
			runs = append(runs, fit.Run{Class: class, Numbers: fieldtest.Walk(random, l, ticks, float64(class%2)/5)})
		}
		m := fitModel(t, layouts, runs...)
		for class, l := range layouts {
			overDelta(t, m, class, l, fieldtest.Walk(random, l, 60, 0.05), func(tick int) uint64 { return fieldtest.Known(random, tick) })
		}
	}
}

func TestTheModelIsTheSameOnAnyNumberOfCores(t *testing.T) {
	layouts := []*field.Layout{fieldtest.Layout(t, "pos=1,facing=1", true)}
	run := fit.Run{Numbers: drive(t, 1, layouts[0], 3000)}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := fitModel(t, layouts, run)
	runtime.GOMAXPROCS(5)
	if !bytes.Equal(one.Bytes(), fitModel(t, layouts, run).Bytes()) {
		t.Error("the models differ")
	}
}

func TestProgressAndCancelling(t *testing.T) {
	layouts := []*field.Layout{fieldtest.Layout(t, "pos=1,facing=1", false)}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls []int
	o := options
	o.Progress = func(done, total int) {
		calls = append(calls, done, total)
		if done == 2 {
			cancel()
		}
	}
	_, err := fit.Fit(ctx, layouts, []fit.Run{{Numbers: drive(t, 1, layouts[0], 100)}}, o)
	if !errors.Is(err, context.Canceled) || !slices.Equal(calls, []int{1, 4, 2, 4}) {
		t.Errorf("got %v after %v", err, calls)
	}
}

func TestBadRunsAreRefused(t *testing.T) {
	layouts := []*field.Layout{fieldtest.Layout(t, "pos=1", false)}
	for _, run := range []fit.Run{{Class: 1}, {Class: -1}, {Numbers: []int32{1, 2}}} {
		if _, err := fit.Fit(t.Context(), layouts, []fit.Run{run}, options); err == nil {
			t.Errorf("%v was accepted", run)
		}
	}
}

func BenchmarkSymbolsAndRead(b *testing.B) {
	l := fieldtest.Layout(b, "pos=1,facing=1.40625", false)
	rows := drive(b, 1, l, 20000)
	m, row := fitModel(b, []*field.Layout{l}, fit.Run{Numbers: rows}), make([]int32, l.Width)
	coder, symbols, buf := new(entropy.Coder), make([]entropy.Symbol, 0, 20), make([]byte, 0, 40)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		h := field.History{Ring: rows[i%19000*l.Width:], Stride: l.Width, Tick: 48, Known: 1<<48 - 4}
		e := entropy.NewEncoder(buf)
		symbols, _ = coder.Symbols(symbols[:0], m, 0, l, &h, h.Row(0, l.Width))
		e.Put(symbols)
		d := entropy.NewDecoder(e.Finish())
		coder.Read(&d, m, 0, l, &h, row)
	}
}
