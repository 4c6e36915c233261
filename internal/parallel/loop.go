package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work for 0 to n-1, on all cores and in any order. Once ctx is
// cancelled it starts no more calls, and returns the context's error.
func For(ctx context.Context, n int, work func(i int)) error {
	return ForScratch(ctx, n, func(i int, _ *struct{}) { work(i) })
}

// ForScratch is [For] with working memory. Each worker passes its own Scratch,
// zero at first, to all its calls.
func ForScratch[Scratch any](ctx context.Context, n int, work func(i int, scratch *Scratch)) error {
	var taken atomic.Int64
	worker := func() {
		var scratch Scratch
		for i := int(taken.Add(1)); i <= n && ctx.Err() == nil; i = int(taken.Add(1)) {
			work(i-1, &scratch)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
	return ctx.Err()
}

// Chunks is [For] over the ranges [from, to) that cut 0 to n-1 into runs of
// the given size. The ranges do not depend on the number of cores.
func Chunks(ctx context.Context, n, size int, work func(from, to int)) error {
	return For(ctx, (n+size-1)/size, func(i int) { work(i*size, min(n, (i+1)*size)) })
}
