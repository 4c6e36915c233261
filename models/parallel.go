package models

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel runs tasks 0 to n-1 on all cores, until ctx is cancelled. Each
// goroutine calls newWorker once, and so can keep working memory.
func inParallel(ctx context.Context, n int, newWorker func() func(task int)) error {
	var next atomic.Int64
	work := func() {
		do := newWorker()
		for task := int(next.Add(1)) - 1; task < n && ctx.Err() == nil; task = int(next.Add(1)) - 1 {
			do(task)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return ctx.Err()
}

// inChunks is inParallel over runs of rows that fit in cache.
func inChunks(ctx context.Context, rows int, newWorker func() func(from, to int)) error {
	const chunk = 1024
	return inParallel(ctx, (rows+chunk-1)/chunk, func() func(int) {
		do := newWorker()
		return func(task int) { do(task*chunk, min(rows, (task+1)*chunk)) }
	})
}
