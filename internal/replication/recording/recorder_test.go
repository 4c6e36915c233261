package recording_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/recording"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	tick     = 50 * time.Millisecond
	entities = 1000
)

// declare returns the declaration of one class.
func declare(tb testing.TB, list string) recording.Declaration {
	tb.Helper()
	fields, err := field.Parse(list)
	if err != nil {
		tb.Fatal(err)
	}
	return recording.Declaration{Classes: []field.Class{{Name: "player", Fields: fields}}}
}

// addTicks observes all the entities on each tick from one number up to another.
func addTicks(r *recording.Recorder, from, to int) {
	o := features.Observation{Values: []float64{100}}
	for n := from; n < to; n++ {
		for avatar := range int32(entities) {
			o.ID = uint64(avatar)
			r.Add(time.Duration(n)*tick, avatar, &o)
		}
		r.Flush()
	}
}

// A disk counts the observations that it is given. While it is stuck, a write waits.
type disk struct {
	unstuck chan struct{}
	lines   int
	last    []byte // the last write
	err     error  // for each write from now on
}

func stuckDisk() *disk { return &disk{unstuck: make(chan struct{})} }

func (d *disk) Write(text []byte) (int, error) {
	<-d.unstuck
	if d.err != nil {
		return 0, d.err
	}
	d.lines += bytes.Count(text, []byte("\n"))
	d.last = append(d.last[:0], text...)
	return len(text), nil
}

func (d *disk) observations() int64 {
	const headerLines = 2
	return int64(d.lines - headerLines)
}

func liveMegabytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func TestEveryNumberIsWrittenExactly(t *testing.T) {
	var file bytes.Buffer
	r := recording.Start(&file, declare(t, "pos=1,facing=1,vel=1,rotation=1,health=1"))
	rng := rand.New(rand.NewPCG(1, 1))
	var want [][]float64
	for n := range 5000 { // several chunks
		v := make([]float64, 12)
		for i := range v {
			v[i] = rng.NormFloat64() * math.Pow(10, float64(rng.IntN(25)-12))
		}
		v[3] = trace.Wrap(rng.Float64())
		o := features.Observation{
			ID: math.MaxUint64, Pos: trace.Vec{X: v[0], Y: v[1], Z: v[2]}, Facing: v[3], Vel: trace.Vec{X: v[4], Y: v[5], Z: v[6]},
			Rotation: struct{ X, Y, Z, W float64 }{v[7], v[8], v[9], v[10]}, Values: v[11:],
		}
		r.Add(time.Hour+time.Duration(n)*16667*time.Microsecond, 0, &o)
		r.Flush()
		want = append(want, append([]float64{float64(n*16667) / 1e6}, v...))
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}

	reader := csv.NewReader(&file)
	reader.FieldsPerRecord = -1
	lines, err := reader.ReadAll()
	if err != nil || len(lines) != 2+len(want) {
		t.Fatalf("read %d lines, with error %v", len(lines), err)
	}
	for n, cells := range lines[2:] {
		var got []float64
		for _, cell := range slices.Concat(cells[:1], cells[4:]) {
			v, _ := strconv.ParseFloat(cell, 64) // a failure shows as a wrong number
			got = append(got, v)
		}
		if !slices.Equal(got, want[n]) || cells[1] != "18446744073709551615" {
			t.Fatalf("observation %d is %v, want the numbers %v", n, cells, want[n])
		}
	}
}

func TestAStuckDiskCostsBoundedMemoryUntilClose(t *testing.T) {
	const ticks = 2500
	before := liveMegabytes()
	d := stuckDisk()
	r := recording.Start(d, declare(t, "pos=1,facing=1"))
	addTicks(r, 0, ticks)
	if held := liveMegabytes() - before; held > 55 {
		t.Errorf("a stuck recorder holds %.0f MB", held)
	}

	close(d.unstuck)
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	addTicks(r, ticks, ticks+100) // a sender goes on calling a closed recorder
	if held := liveMegabytes() - before; held > 1 {
		t.Errorf("a closed recorder holds %.0f MB", held)
	}
	if written := d.observations(); written < 1e6 || r.Dropped() == 0 || written+r.Dropped() != ticks*entities {
		t.Errorf("of %d observations, %d were written and %d dropped", ticks*entities, written, r.Dropped())
	}
}

func TestRecordingResumesWhenTheDiskDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := stuckDisk()
		r := recording.Start(d, declare(t, "pos=1,facing=1,vel=1,rotation=1,health=1"))
		n := 0
		for ; r.Dropped() == 0 && n < 1000; n++ {
			addTicks(r, n, n+1)
		}
		close(d.unstuck)
		synctest.Wait()
		r.Flush()
		dropped, written := r.Dropped(), d.observations()

		addTicks(r, n, n+3)
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		if dropped == 0 || r.Dropped() != dropped || d.observations() != written+3*entities {
			t.Errorf("dropped went from %d to %d, and written from %d to %d", dropped, r.Dropped(), written, d.observations())
		}
	})
}

func TestATickIsWrittenWithoutWaitingForTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := stuckDisk()
		close(d.unstuck)
		r := recording.Start(d, recording.Declaration{})
		synctest.Wait()
		// Threshold updates have no classes, so the class and the values are left out.
		r.Add(tick, 0, &features.Observation{ID: 7, Class: 3, Facing: 1, HasVel: true, Vel: trace.Vec{Y: 2}, Values: []float64{9}})
		r.Flush()
		synctest.Wait()
		if got, want := string(d.last), "0.000000,7,1,,0,0,0,1,0,2,0\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAllFromAFailedWriteOnCountsAsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := stuckDisk()
		close(d.unstuck)
		r := recording.Start(d, declare(t, "pos=1,health=1"))
		addTicks(r, 0, 2)
		synctest.Wait()
		d.err = io.ErrShortWrite
		addTicks(r, 2, 22)
		synctest.Wait()
		addTicks(r, 22, 23)
		if got := r.Dropped(); got != 21*entities {
			t.Errorf("%d were dropped, want %d", got, 21*entities)
		}
		if err := r.Close(); !errors.Is(err, d.err) {
			t.Errorf("got the error %v", err)
		}
	})
}

// BenchmarkTick times 2,000 ticks, which is long enough to fill the queue of a stuck disk.
func BenchmarkTick(b *testing.B) {
	const ticks = 2000
	for _, state := range []string{"good", "stuck"} {
		b.Run(state, func(b *testing.B) {
			var total, worst time.Duration
			for b.Loop() {
				d := stuckDisk()
				if state == "good" {
					close(d.unstuck)
				}
				r := recording.Start(d, declare(b, "pos=1,facing=1,health=1"))
				for n := range ticks {
					start := time.Now()
					addTicks(r, n, n+1)
					took := time.Since(start)
					total += took
					worst = max(worst, took)
				}
				if state == "stuck" {
					close(d.unstuck)
				}
				if err := r.Close(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(total.Nanoseconds())/float64(b.N*ticks), "ns/op")
			b.ReportMetric(float64(worst.Nanoseconds()), "worst-ns")
		})
	}
}
