package lane

import (
	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// OffsetBits is how many of an offset's lowest bits a packet carries. They span several windows.
const OffsetBits = 21

// A Receiver puts a stream's bytes back in order. The zero value is at offset 0.
type Receiver struct {
	data fifo.Queue[byte] // the ready bytes, and then those that came early, with gaps
	has  fifo.Queue[bool] // for each byte past the ready ones
	next int64            // the offset of the first byte that has not arrived
}

// Add takes in bytes at an offset, given by its lowest bits. It reports false,
// and takes nothing, if they lie past the window, where no sender goes.
func (r *Receiver) Add(lowOffset uint32, data []byte) bool {
	ahead := int(connection.Unwrap(int64(lowOffset), r.next, OffsetBits) - r.next)
	if ahead+len(data) > Window {
		return false
	}
	for r.has.Len() < ahead+len(data) {
		r.data.Push(0)
		r.has.Push(false)
	}
	early, has := r.data.All()[len(r.Ready()):], r.has.All()
	for i := max(-ahead, 0); i < len(data); i++ {
		early[ahead+i] = data[i]
		has[ahead+i] = true
	}
	joined := 0
	for joined < len(has) && has[joined] {
		joined++
	}
	r.has.Pop(joined)
	r.next += int64(joined)
	return true
}

// Ready returns the bytes that have arrived in order and are not consumed. They are valid until the next Add.
func (r *Receiver) Ready() []byte { return r.data.All()[:r.data.Len()-r.has.Len()] }

// Consume drops the first n ready bytes.
func (r *Receiver) Consume(n int) { r.data.Pop(n) }
