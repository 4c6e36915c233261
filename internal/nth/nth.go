// Package nth finds the smallest keys of a list without sorting it.
package nth

import "slices"

// Select returns the key of rank n, and leaves the smaller keys before it.
// The keys are distinct.
func Select[Key ~uint64](keys []Key, n int) Key {
	// Sorting what is left after so many rounds bounds the time on an order
	// that defeats the pivot.
	for round := 0; round < 64 && len(keys) > 1; round++ {
		last := len(keys) - 1
		keys[last/2], keys[last] = keys[last], keys[last/2]
		pivot := keys[last]
		smaller := 0
		for i, key := range keys[:last] {
			keys[i], keys[smaller] = keys[smaller], key
			if key < pivot {
				smaller++
			}
		}
		keys[last], keys[smaller] = keys[smaller], pivot
		switch {
		case n == smaller:
			return pivot
		case n < smaller:
			keys = keys[:smaller]
		default:
			keys = keys[smaller+1:]
			n = n - smaller - 1
		}
	}
	slices.Sort(keys)
	return keys[n]
}
