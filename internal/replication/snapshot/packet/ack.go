package packet

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// MaxShipped is how many of the models that a receiver was given an ack can name.
const MaxShipped = 8

// An Ack tells a sender which packets arrived.
type Ack struct {
	Newest uint16
	Held   time.Duration // how long after that packet the ack was written

	// Only some acks name the receiver's models.
	NamesModels bool
	Shipped     []uint32 // the hashes of those that the game gave it
	Downloaded  bool     // it holds one that came in the stream

	Runs Runs // as read
}

const (
	heldOrder = 4
	// leastNamed is how many arrived packets an ack names at least, so that the loss of several acks costs nothing.
	leastNamed = 12
)

// Append appends the ack of a receipt. It reads only the fields that name models.
func (a *Ack) Append(buf []byte, receipt connection.Receipt) []byte {
	w := bitio.NewWriter(buf)
	w.Bits(uint64(uint16(receipt.Arrived.Newest())), 16)
	w.Number(uint64(receipt.Held.Milliseconds()), heldOrder)
	w.Bool(a.NamesModels)
	if a.NamesModels {
		w.Bool(a.Downloaded)
		w.Number(uint64(len(a.Shipped)), 0)
		for _, hash := range a.Shipped {
			w.Bits(uint64(hash), 32)
		}
	}
	writeRuns(&w, receipt.Arrived, receipt.Oldest, leastNamed, 8*(len(buf)+connection.MaxAck))
	return w.Finish()
}

// Read parses an ack.
func (a *Ack) Read(bytes []byte) error {
	r := bitio.NewReader(bytes)
	*a = Ack{Newest: uint16(r.Bits(16)), Shipped: a.Shipped[:0], Runs: a.Runs[:0]}
	a.Held = time.Duration(r.Bounded(heldOrder, 255)) * time.Millisecond
	a.NamesModels = r.Bool()
	if a.NamesModels {
		a.Downloaded = r.Bool()
		for range r.Bounded(0, MaxShipped) {
			a.Shipped = append(a.Shipped, uint32(r.Bits(32)))
		}
	}
	if r.Broken() || len(bytes) > connection.MaxAck {
		return connection.ErrMalformed
	}
	a.Runs = readRuns(&r, a.Runs)
	if len(a.Runs) == 0 {
		return connection.ErrMalformed
	}
	return nil
}
