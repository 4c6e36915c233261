package codetree

import "github.com/mlreckon/mlreckon/internal/pool"

// A Memory lets one fit after another use the same scratch space. The zero value is ready to use.
type Memory struct {
	bins        []uint8
	nearBins    []nearBins
	rows, spare []int32
	workspaces  pool.Pool[workspace]
	histograms  pool.Pool[[][tableBins]histogram] // by question, then bin
}

// resized returns a slice of n values, which may be anything. It uses the memory of
// another if that is enough, and otherwise leaves room for the next fit to be a little wider.
func resized[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n, n+n/4)
	}
	return old[:n]
}
