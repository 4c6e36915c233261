package parallel_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/mlreckon/mlreckon/internal/parallel"
)

func TestLoopsVisitEachIndexOnce(t *testing.T) {
	var rounds parallel.Rounds
	loops := map[string]func(n int, visit func(int)) error{
		"For": func(n int, visit func(int)) error { return parallel.For(t.Context(), n, visit) },
		"Chunks": func(n int, visit func(int)) error {
			return parallel.Chunks(t.Context(), n, 7, func(from, to int) {
				for i := from; i < to; i++ {
					visit(i)
				}
			})
		},
		"Rounds": func(n int, visit func(int)) error { rounds.Run(n, visit); return t.Context().Err() },
	}
	for name, loop := range loops {
		for _, n := range []int{0, 1, 7, 8, 1000} {
			visits := make([]int, n)
			err := loop(n, func(i int) { visits[i]++ })
			if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
				t.Errorf("%s of %d: got visits %v and error %v", name, n, visits, err)
			}
		}
	}
}

func TestWorkersKeepTheirScratchAndStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	const enough = 10
	var calls atomic.Int64
	err := parallel.ForScratch(ctx, 1e6, func(_ int, mine *int) {
		calls.Add(1)
		*mine++
		if *mine == enough {
			cancel()
		}
		if *mine > enough {
			t.Error("a worker went on after cancelling")
		}
	})
	if !errors.Is(err, context.Canceled) || calls.Load() > int64(enough*runtime.GOMAXPROCS(0)) {
		t.Errorf("got error %v after %d calls", err, calls.Load())
	}
}
