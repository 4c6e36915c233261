package packet

import (
	"encoding/binary"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// Runs describes a set of packets, from its newest backwards: so many that are
// in it, then so many that are not, and so on. It says nothing of older ones.
type Runs []int

// runOrders are the orders of the lengths of runs in the set, and out of it.
var runOrders = [2]uint{2, 0}

// The acks of the last packets before an outage are likely lost with it, so those are named again after it.
const outage, namedBeforeOutage = 16, 256 // packets

// writeRuns describes a set back to its oldest packet of interest, and further until it
// has named some that are in the set. It stops early to keep the writer within a length.
func writeRuns(w *bitio.Writer, set *connection.Recent, oldest connection.Seq, least, maxLen int) {
	from := set.Newest()
	for i := 0; from >= oldest || least > 0; i++ {
		most := connection.Window
		if i%2 == 0 {
			most = max(int(from-oldest)+1, least)
		}
		n, order := set.Run(from, most), runOrders[i%2]
		if i%2 == 0 {
			least -= n
		} else if n >= outage {
			least = max(least, namedBeforeOutage)
		}
		// A run that does not fit is halved until it does, and is the last.
		whole := n
		for n > 0 && w.Len()+bitio.NumberLen(uint64(n-1), order) > maxLen {
			n /= 2
		}
		if n > 0 {
			w.Number(uint64(n-1), order)
		}
		if n == 0 || n < whole {
			return
		}
		from -= connection.Seq(n)
	}
}

// readRuns appends runs until the bits end. Padding is zeros, which make no number.
func readRuns(r *bitio.Reader, runs Runs) Runs {
	for {
		n := r.Bounded(runOrders[len(runs)%2], connection.Window)
		if r.Broken() {
			return runs
		}
		runs = append(runs, int(n)+1)
	}
}

// Has reports whether the packet some way before the newest is in the set, and whether the runs reach that far.
func (runs Runs) Has(back int) (in, known bool) {
	for i, n := range runs {
		if back < n {
			return i%2 == 0, true
		}
		back -= n
	}
	return false, false
}

// PackRuns describes as much of a set as fits in 64 bits.
func PackRuns(set *connection.Recent, scratch *[16]byte) uint64 {
	clear(scratch[:])
	w := bitio.NewWriter(scratch[:0])
	writeRuns(&w, set, set.Newest()-connection.Window+1, 0, 64)
	w.Finish()
	return binary.LittleEndian.Uint64(scratch[:])
}

// UnpackRuns appends what [PackRuns] described.
func UnpackRuns(runs Runs, packed uint64) Runs {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], packed)
	r := bitio.NewReader(bytes[:])
	return readRuns(&r, runs)
}
