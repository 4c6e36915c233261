package snapshot

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A View names exactly what a receiver drew: when, and from which packets.
type View struct {
	Time    time.Duration // on the sender's clock
	Newest  uint16        // the number of the newest packet that had arrived
	Arrived uint64        // bit i is set if the packet i+1 before that one had
}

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
	return nil
}

// Rewind sets e to an entity as the receiver drew it in a view. It reports false
// if the receiver did not draw it, or the view is more than a window old.
func (p *Peer) Rewind(v View, id uint64, e *Entity) bool {
	p.CatchUp()
	slot, ok := p.slots[id]
	if !ok {
		return false
	}
	var held uint64
	newest, log := p.Unwrap(v.Newest), p.log.All()
	for i, packet := range log {
		back := newest - (p.lastSeq - connection.Seq(len(log)-1-i))
		arrived := back == 0 || back > 64 && packet.acked || back > 0 && v.Arrived>>(back-1)&1 == 1
		if arrived && packet.from <= slot && slot < packet.to {
			held |= 1 << (p.tick - packet.tick)
		}
	}
	l := &p.links[slot]
	e.ID = id
	return p.sender.schema.draw(e, &p.sender.line, v.Time, &l.entity.rows, l.at(p.tick), held)
}
