package pace_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/mlreckon/mlreckon/internal/pace"
)

const period = time.Second / 2

// steps returns a job of some units of work, which it counts.
func steps(count *atomic.Int32, units int) func(*pace.Meter) {
	return func(m *pace.Meter) {
		for range units {
			m.Spend(1)
			count.Add(1)
		}
	}
}

// finish returns how many calls an entry took.
func finish(e *pace.Entry) (calls int) {
	for done := false; !done; calls++ {
		_, done = e.Advance(1, period)
		runtime.Gosched()
	}
	return calls
}

// fill starts as many jobs of some units as a queue runs at once.
func fill(q *pace.Queue, count *atomic.Int32, units int) (entries []*pace.Entry) {
	for range pace.AtOnce {
		e := q.NewEntry(steps(count, units))
		e.Advance(1, period)
		entries = append(entries, e)
	}
	return entries
}

func TestOnlyAFewJobsAreUnderWayAndThoseNeverWait(t *testing.T) {
	const owners, units = 3 * pace.AtOnce, 5
	var q pace.Queue
	counts, entries := make([]atomic.Int32, owners), make([]*pace.Entry, owners)
	for i := range entries {
		entries[i] = q.NewEntry(steps(&counts[i], units))
	}
	for range units - 1 {
		for _, e := range entries {
			e.Advance(1, period)
		}
	}
	for i := range counts {
		if got, underWay := counts[i].Load(), i < pace.AtOnce; underWay && got != units-1 || !underWay && got != 0 {
			t.Errorf("job %d has done %d units", i, got)
		}
	}
}

func TestOwnersOnManyGoroutinesAllFinish(t *testing.T) {
	const owners, units = 40, 5
	var q pace.Queue
	var running sync.WaitGroup
	for range owners {
		running.Go(func() {
			var count atomic.Int32
			finish(q.NewEntry(steps(&count, units)))
			if count.Load() < units {
				t.Errorf("a job ended after %d units, want %d", count.Load(), units)
			}
		})
	}
	running.Wait()
}

func TestAnOwnerThatStopsLosesItsPlaceAndStartsAfresh(t *testing.T) {
	var q pace.Queue
	var count atomic.Int32
	stopped := fill(&q, &count, 6)
	// It waits for over a second, and then does its two units.
	if calls := finish(q.NewEntry(steps(&count, 2))); calls != 5 {
		t.Errorf("the next job took %d calls", calls)
	}
	if calls := finish(stopped[0]); calls != 6 {
		t.Errorf("a job that lost its place took %d more calls", calls)
	}
	runtime.KeepAlive(stopped)
}

func TestASlowOwnerIsNotStarved(t *testing.T) {
	const slow = 20 // periods
	var q pace.Queue
	var count atomic.Int32
	patient, eager := q.NewEntry(steps(&count, 10)), fill(&q, &count, 3)
	for range 100 {
		if _, done := patient.Advance(1, period); done {
			return
		}
		for call := range slow * len(eager) {
			e := &eager[call%len(eager)]
			if _, done := (*e).Advance(1, period); done {
				*e = q.NewEntry(steps(&count, 3))
			}
		}
	}
	t.Error("its job never ended")
}

func TestADroppedJobLeavesTheQueue(t *testing.T) {
	var q pace.Queue
	var count atomic.Int32
	for dropped := weak.Make(fill(&q, &count, 3)[0]); dropped.Value() != nil; {
		runtime.GC()
	}
	if calls := finish(q.NewEntry(steps(&count, 2))); calls != 2 {
		t.Errorf("the next job took %d calls", calls)
	}
}
