package replica

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A View names exactly what a receiver drew: when, and from which packets.
type View struct {
	Time    time.Duration // on the sender's clock
	Newest  uint16        // the number of the newest packet that had been decoded
	Arrived uint64        // which of the packets before it had, in the code of [packet.PackRuns]
}

// Never is the time of a view that shows nothing.
const Never = time.Duration(math.MinInt64)

// ViewSize is the bytes of an encoded [View].
const ViewSize = 18

// AppendBinary appends the view's bytes. It never fails.
func (v View) AppendBinary(buf []byte) ([]byte, error) {
	buf = binary.LittleEndian.AppendUint64(buf, uint64(v.Time.Microseconds()))
	buf = binary.LittleEndian.AppendUint16(buf, v.Newest)
	return binary.LittleEndian.AppendUint64(buf, v.Arrived), nil
}

// UnmarshalBinary reads what [View.AppendBinary] wrote.
func (v *View) UnmarshalBinary(data []byte) error {
	if len(data) != ViewSize {
		return fmt.Errorf("wire: a view has %d bytes, not %d", ViewSize, len(data))
	}
	le := binary.LittleEndian
	*v = View{connection.Microseconds(int64(le.Uint64(data))), le.Uint16(data[8:]), le.Uint64(data[10:])}
	if v.Time == Never.Truncate(time.Microsecond) {
		v.Time = Never
	}
	return nil
}
