// Package parallel is the one worker pool. [Map] merges results in order, and
// [For] and its variants serve loops whose calls each write their own result.
package parallel

import (
	"context"
	"runtime"
	"sync"
)

// Map runs work on every item, on all cores, and hands the results to merge
// one at a time in the items' order. So the outcome, and the error that is
// returned, do not depend on the number of cores. It holds at most one result
// more than there are cores.
func Map[Item, Result any](
	ctx context.Context,
	items []Item,
	work func(context.Context, Item) (Result, error),
	merge func(Result) error,
) error {
	type outcome struct {
		result Result
		err    error
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var pending []chan outcome
	for len(items) > 0 || len(pending) > 0 {
		for len(items) > 0 && len(pending) <= runtime.GOMAXPROCS(0) {
			item, done := items[0], make(chan outcome, 1)
			items, pending = items[1:], append(pending, done)
			running.Go(func() {
				result, err := work(ctx, item)
				done <- outcome{result, err}
			})
		}
		next := <-pending[0]
		pending = pending[1:]
		if next.err != nil {
			return next.err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := merge(next.result); err != nil {
			return err
		}
	}
	return nil
}
