package pace_test

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"weak"

	"github.com/mlreckon/mlreckon/internal/pace"
)

const unlimited = math.MaxInt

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
		did, done = e.Advance(1, unlimited)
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
			if did := finish(q.Add(steps(&log, name, units))); did != units {
				t.Errorf("an owner was told of %d units of work, want %d", did, units)
			}
		})
	}
	running.Wait()
	if order := slices.Compact(log); len(order) != owners {
		t.Errorf("the jobs ran in the order %v", order)
	}
}

func TestOthersFinishTheJobOfAnOwnerThatStops(t *testing.T) {
	var q pace.Queue
	var log []int
	stopped := q.Add(steps(&log, 1, 3))
	stopped.Advance(1, unlimited)
	finish(q.Add(steps(&log, 2, 2)))
	if want := []int{1, 1, 1, 2, 2}; !slices.Equal(log, want) {
		t.Errorf("the steps were %v, want %v", log, want)
	}
	if did, done := stopped.Advance(1, unlimited); did != 2 || !done {
		t.Errorf("the owner was later told of %d units of work, and done is %v", did, done)
	}
}

func TestADroppedJobLeavesTheQueue(t *testing.T) {
	var q pace.Queue
	var log []int
	first, next := q.Add(steps(&log, 1, 3)), q.Add(steps(&log, 2, 2))
	first.Advance(1, unlimited)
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
		entries[name] = q.Add(steps(&log, name, 100))
	}
	for range rounds {
		for _, e := range entries {
			e.Advance(1, enough)
		}
	}
	if len(log) != rounds*enough {
		t.Errorf("they did %d units of work, want %d", len(log), rounds*enough)
	}
}
