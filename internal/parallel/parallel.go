// Package parallel is the one worker pool. [Map] merges results in order, and
// [For] and its variants serve loops whose calls each write their own result.
package parallel

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"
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
	return Stream(ctx, slices.Values(items), work, merge)
}

// Stream is [Map] for items that are made as they are needed, on the caller's goroutine.
func Stream[Item, Result any](
	ctx context.Context,
	items iter.Seq[Item],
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
	mergeUntil := func(left int) error {
		for ; len(pending) > left; pending = pending[1:] {
			next := <-pending[0]
			if err := cmp.Or(next.err, ctx.Err()); err != nil {
				return err
			}
			if err := merge(next.result); err != nil {
				return err
			}
		}
		return nil
	}
	for item := range items {
		done := make(chan outcome, 1)
		pending = append(pending, done)
		running.Go(func() {
			result, err := work(ctx, item)
			done <- outcome{result, err}
		})
		if err := mergeUntil(runtime.GOMAXPROCS(0)); err != nil {
			return err
		}
	}
	return mergeUntil(0)
}
