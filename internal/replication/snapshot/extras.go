package snapshot

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// extras says when a header carries what it does not always, and holds the sizes of recent snapshots.
type extras struct {
	digest     bool // the packets of the newest snapshot have one
	lastDigest time.Duration
	saving     uint8 // as last reported

	// The bytes of the newest snapshot so far, and the same in delta's codes.
	bytes, asDelta int
	snapshotBytes  int     // of the last
	packets        int     // likewise
	deltaBytes     float64 // a running mean of asDelta
	snapshots      int
}

const (
	// digestEvery bounds for how long damage goes unnoticed. Under a budget
	// a snapshot has only some of the entities, so they come more often.
	digestEvery         = 1500 * time.Millisecond
	rationedDigestEvery = digestEvery / 8

	// The packets between two reports of the saving, and between two of the same one.
	savingEvery, sameSavingEvery = 64, 512
)

// open starts a snapshot.
func (x *extras) open(p *Peer) {
	const memory = 256 // snapshots
	if x.bytes > 0 {
		x.snapshotBytes = x.bytes
		x.packets = int(p.sent.tickFirst - p.sent.previousFirst)
		// Until an ack has come, entities are sent whole, and no model would save on them.
		if p.sent.newestArrived >= p.sent.floor {
			x.snapshots++
			x.deltaBytes += (float64(x.asDelta) - x.deltaBytes) / float64(min(x.snapshots, memory))
		}
	}
	x.bytes, x.asDelta = 0, 0

	every, now := digestEvery, p.sender.host.Now
	if p.order.rationed {
		every = rationedDigestEvery
	}
	x.digest = !p.sender.options.NoChecksum && (now-x.lastDigest >= every || now < x.lastDigest)
	if x.digest {
		x.lastDigest = now
	}
}

// reportedSaving returns what the next header says of the saving over delta's codes, which is mostly nothing.
func (p *Peer) reportedSaving() uint8 {
	packets := p.sent.last()
	if packets%savingEvery != savingEvery/4 {
		return 0
	}
	saving := uint8(min(max(math.Round(packet.SavingUnit*p.overDelta()), 1), math.MaxUint8))
	if saving == p.extras.saving && packets%sameSavingEvery >= savingEvery {
		return 0
	}
	return saving
}
