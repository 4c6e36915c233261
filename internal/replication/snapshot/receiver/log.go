package receiver

import (
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// A packetLog remembers the packets that were decoded within the window. The zero value is empty.
type packetLog struct {
	ring []logged // by seq; its length is a power of two
}

type logged struct {
	seq     connection.Seq
	decoded bool
	all     bool // it covered every slot
	packet.Stamp
	listedBy connection.Seq // the last packet that named it as a base
}

// find returns a packet that was decoded, or nil.
func (l *packetLog) find(seq connection.Seq) *logged {
	if p := l.place(uint32(seq)); p.decoded && p.seq == seq {
		return p
	}
	return nil
}

func (l *packetLog) place(lowSeq uint32) *logged {
	const least = 128
	if l.ring == nil {
		l.ring = make([]logged, least)
	}
	return &l.ring[lowSeq%uint32(len(l.ring))]
}

// add notes a packet. The log grows if it would otherwise lose one that is within the window of the newest tick.
func (l *packetLog) add(p logged, newestTick uint32) {
	for len(l.ring) < 2*packet.MaxReach {
		if old := l.place(uint32(p.seq)); !old.decoded || newestTick-old.Tick >= replica.Window {
			break
		}
		l.grow()
	}
	*l.place(uint32(p.seq)) = p
}

func (l *packetLog) grow() {
	old := l.ring
	l.ring = make([]logged, 2*len(old))
	for _, p := range old {
		if p.decoded {
			*l.place(uint32(p.seq)) = p
		}
	}
}
