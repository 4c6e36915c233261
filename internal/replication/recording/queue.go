package recording

import "github.com/mlreckon/mlreckon/internal/fifo"

const (
	chunkBytes = 256 << 10
	// maxChunks is 48 MiB, which holds over a million observations of position and facing.
	maxChunks = 192
	// maxSpares is enough that a tick of 100,000 such observations allocates nothing.
	maxSpares = 16
)

// A chunk is some packed observations.
type chunk struct {
	packed []byte
	count  int
}

// A queue holds packed observations until they are written. It grows a chunk at
// a time, so that a long queue is never copied. The zero value is empty.
type queue struct {
	chunks fifo.Queue[*chunk]
	spares []*chunk
}

// push copies in one packed observation, and reports false if there is no room.
func (q *queue) push(packed []byte) bool {
	c := q.newest()
	if c == nil || len(c.packed)+len(packed) > chunkBytes {
		if q.len() == maxChunks {
			return false
		}
		c = q.emptyChunk()
		q.chunks.Push(c)
	}
	c.packed = append(c.packed, packed...)
	c.count++
	return true
}

func (q *queue) newest() *chunk {
	if q.len() == 0 {
		return nil
	}
	return q.chunks.All()[q.len()-1]
}

func (q *queue) emptyChunk() *chunk {
	if len(q.spares) == 0 {
		return &chunk{packed: make([]byte, 0, chunkBytes)}
	}
	last := len(q.spares) - 1
	c := q.spares[last]
	q.spares = q.spares[:last]
	return c
}

// pop removes the oldest chunk, full or not. It returns nil if there is none.
func (q *queue) pop() *chunk {
	if q.len() == 0 {
		return nil
	}
	all := q.chunks.All()
	c := all[0]
	all[0] = nil // or the fifo's array would keep the chunk alive
	q.chunks.Pop(1)
	return c
}

// recycle takes back a chunk that pop returned.
func (q *queue) recycle(c *chunk) {
	if len(q.spares) < maxSpares {
		*c = chunk{packed: c.packed[:0]}
		q.spares = append(q.spares, c)
	}
}

// len returns the number of chunks.
func (q *queue) len() int { return q.chunks.Len() }

func (q *queue) halfEmpty() bool { return q.len() <= maxChunks/2 }
