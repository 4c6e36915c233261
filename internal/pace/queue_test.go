package pace_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/mlreckon/mlreckon/internal/pace"
)

const period = time.Second / 2

// steps returns a job of some units of work, each of which adds a name to a log.
func steps(log *[]int, name, units int) func(*pace.Meter) {
	return func(m *pace.Meter) {
		for range units {
			m.Spend(1)
			*log = append(*log, name)
		}
	}
}

func finish(e *pace.Entry) (total pace.Work) {
	for done := false; !done; {
		var did pace.Work
		did, done = e.Advance(1, period)
		total += did
		runtime.Gosched()
	}
	return total
}

func TestJobsOfOwnersOnManyGoroutinesNeverOverlap(t *testing.T) {
	const owners, units = 20, 5
	var q pace.Queue
	var log []int
	var running sync.WaitGroup
	for name := range owners {
		running.Go(func() {
			if did := finish(q.NewEntry(steps(&log, name, units))); did < units {
				t.Errorf("an owner was told of %d units of work, want %d", did, units)
			}
		})
	}
	running.Wait()
	// A job may be cut short and start again, but its last run is unbroken.
	for name := range owners {
		last := len(log) - 1
		for log[last] != name {
			last--
		}
		if run := log[last+1-units : last+1]; !slices.Equal(run, slices.Repeat([]int{name}, units)) {
			t.Errorf("job %d ended with the steps %v", name, run)
		}
	}
}

func TestAnOwnerThatStopsLosesItsPlaceAndStartsAfresh(t *testing.T) {
	var q pace.Queue
	var log []int
	stopped := q.NewEntry(steps(&log, 1, 6))
	stopped.Advance(1, period)
	stopped.Advance(1, period)
	finish(q.NewEntry(steps(&log, 2, 2)))
	finish(stopped)
	// The other owner helps for a second.
	if want := []int{1, 1, 1, 2, 2, 1, 1, 1, 1, 1, 1}; !slices.Equal(log, want) {
		t.Errorf("the steps were %v, want %v", log, want)
	}
}

func TestASlowOwnerIsNotStarved(t *testing.T) {
	const slow = 20 // periods
	var q pace.Queue
	var log []int
	patient, eager := q.NewEntry(steps(&log, 1, 100)), q.NewEntry(steps(&log, 2, 3))
	for range 50 {
		if _, done := patient.Advance(1, period); done {
			return
		}
		for range slow {
			if _, done := eager.Advance(1, period); done {
				eager = q.NewEntry(steps(&log, 2, 3))
			}
		}
	}
	t.Error("its job never ended")
}

func TestADroppedJobLeavesTheQueue(t *testing.T) {
	var q pace.Queue
	var log []int
	first, next := q.NewEntry(steps(&log, 1, 3)), q.NewEntry(steps(&log, 2, 2))
	first.Advance(1, period)
	first.Advance(1, period)
	for dropped := weak.Make(first); dropped.Value() != nil; {
		runtime.GC()
	}
	finish(next)
	if want := []int{1, 2, 2}; !slices.Equal(log, want) {
		t.Errorf("the steps were %v, want %v", log, want)
	}
}

func TestOwnersTogetherDoOnlyEnoughInARound(t *testing.T) {
	const owners, rounds, enough = 50, 10, 4
	var q pace.Queue
	var log []int
	entries := make([]*pace.Entry, owners)
	for name := range entries {
		entries[name] = q.NewEntry(steps(&log, name, 100))
	}
	for range rounds {
		for _, e := range entries {
			e.Advance(1, 10*enough)
		}
	}
	if most := rounds * enough; len(log) > most || len(log) < rounds {
		t.Errorf("they did %d units of work, want at most %d", len(log), most)
	}
}
