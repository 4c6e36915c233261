// Package fifo is a queue that reuses its memory.
package fifo

// A Queue gives its items back in the order in which they came. The zero value is empty.
type Queue[T any] struct {
	items []T
	head  int
}

// All returns the items, oldest first. It is valid until the next push.
func (q *Queue[T]) All() []T { return q.items[q.head:] }

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.items) - q.head }

// Push adds an item at the back.
func (q *Queue[T]) Push(item T) {
	if len(q.items) == cap(q.items) && q.head >= len(q.items)/2 {
		q.items = q.items[:copy(q.items, q.All())]
		q.head = 0
	}
	q.items = append(q.items, item)
}

// Pop drops the n oldest items.
func (q *Queue[T]) Pop(n int) {
	q.head += n
	if q.head == len(q.items) {
		q.items = q.items[:0]
		q.head = 0
	}
}
