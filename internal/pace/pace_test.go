package pace_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/pace"
)

func TestAJobDoesWhatIsAllowedAndThenPauses(t *testing.T) {
	task := pace.Start(func(m *pace.Meter) {
		for _, work := range []pace.Work{4, 4, 4, 25, 1} {
			m.Spend(work)
		}
	})
	var slice []pace.Work
	for done := false; !done; {
		var did pace.Work
		did, done = task.Advance(10)
		slice = append(slice, did)
	}
	if want := []pace.Work{8, 4, 25, 1}; !slices.Equal(slice, want) {
		t.Errorf("it did %v, want %v", slice, want)
	}
	if did, done := task.Advance(10); did != 0 || !done {
		t.Errorf("after its end it did %d, and done is %v", did, done)
	}
}

// Calls from C are locked to their threads, and may come from a new one each time.
func TestATaskMovesBetweenLockedThreads(t *testing.T) {
	steps := 0
	task := pace.Start(func(m *pace.Meter) {
		for range 3 {
			m.Spend(1)
			steps++
		}
	})
	for range 3 {
		advanced := make(chan struct{})
		go func() {
			runtime.LockOSThread()
			task.Advance(1)
			close(advanced)
		}()
		<-advanced
	}
	if steps != 3 {
		t.Errorf("it took %d steps, want 3", steps)
	}
}

// If the goroutine stays, the test runs out of time.
func TestADroppedTaskEndsItsGoroutine(*testing.T) {
	ended := make(chan struct{})
	pace.Start(func(m *pace.Meter) {
		defer close(ended)
		for {
			m.Spend(1)
		}
	}).Advance(10)
	for {
		runtime.GC()
		select {
		case <-ended:
			return
		default:
		}
	}
}
