package snapshot

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// Version is the version of the packets that carry snapshots.
const Version = 2

// A kind says what follows a packet's header.
type kind uint8

const (
	deltaPacket kind = iota
	entropyPacket
	schemaPacket
	modelPacket
)

const (
	tickBits = 12
	// maxRuns bounds the runs of packets that a header lists, and so its size.
	maxRuns   = 16
	maxHeader = 128 // bytes

	sumAt, sumEnd = 3, 7 // the checksum's bytes
	savingUnit    = 128
)

// Rice orders of the numbers that frame the records.
const (
	slotOrder = 5
	runOrder  = 2
	gapOrder  = 3
	idOrder   = 6
	ageOrder  = 0
)

// A run is some packets that a packet does not build on, and then some earlier ones that it does.
type run struct{ skipped, used int }

type header struct {
	connection.Header
	kind kind

	// The rest is in packets of snapshots only.
	tick       uint32 // as read, only its low tickBits unless Hello
	from, to   int32  // the packet has the slots from one up to the other
	runs       []run  // from the packet before this one backwards
	hasChanges bool
	overDelta  uint8 // recent payload over delta's, in savingUnits; 0 if left out
}

// append writes the header up to a whole byte, with room for the checksum.
func (h *header) append(buf []byte) []byte {
	w := bitio.NewWriter(buf)
	w.Bits(uint64(h.Number), 16)
	w.Bits(Version, 3)
	w.Bool(h.Hello)
	w.Bool(h.Delay >= 0)
	w.Bits(uint64(h.kind), 2)
	w.Bool(h.hasChanges)
	w.Bits(0, 32)
	if h.WriteTimes(&w); h.kind >= schemaPacket {
		return w.Finish()
	}
	w.Wide(uint64(h.tick), h.tickWidth())
	w.Number(uint64(h.from), 0)
	w.Number(uint64(h.to-h.from), slotOrder)
	w.Number(uint64(len(h.runs)), 0)
	for _, r := range h.runs {
		w.Number(uint64(r.skipped), runOrder)
		w.Number(uint64(r.used), runOrder)
	}
	if w.Bool(h.overDelta > 0); h.overDelta > 0 {
		w.Bits(uint64(h.overDelta), 8)
	}
	return w.Finish()
}

// read parses a header, and returns what follows it.
func (h *header) read(packet []byte) ([]byte, error) {
	r := bitio.NewReader(packet)
	*h = header{runs: h.runs[:0]}
	h.Number = uint16(r.Bits(16))
	r.Bits(3) // the version
	h.Hello = r.Bool()
	hasDelay := r.Bool()
	h.kind, h.hasChanges = kind(r.Bits(2)), r.Bool()
	r.Bits(32) // the checksum
	if h.ReadTimes(&r, hasDelay); h.kind < schemaPacket {
		h.tick = uint32(r.Bits(h.tickWidth()))
		h.from = int32(r.Bounded(0, connection.MaxSlots))
		h.to = h.from + int32(r.Bounded(slotOrder, int64(connection.MaxSlots-h.from)))
		for range r.Bounded(0, maxRuns) {
			h.runs = append(h.runs, run{int(r.Bounded(runOrder, connection.Window)), int(r.Bounded(runOrder, connection.Window))})
		}
		if r.Bool() {
			h.overDelta = uint8(r.Bits(8))
		}
	}
	if r.Broken() {
		return nil, connection.ErrMalformed
	}
	return packet[len(packet)-r.Left()/8:], nil
}

func (h *header) tickWidth() uint {
	if h.Hello {
		return 32
	}
	return tickBits
}

// checksum returns the CRC-32 of all but a packet's checksum, mixed with a key.
// The key is the connection's ID and the hashes of the files that decoding needs,
// so the two ends agree on those at no cost in bytes.
func checksum(packet []byte, key uint32) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(packet[:sumAt]), crc32.IEEETable, packet[sumEnd:]) ^ key
}

func seal(packet []byte, key uint32) {
	binary.LittleEndian.PutUint32(packet[sumAt:], checksum(packet, key))
}

// keyOf returns the key that a packet was sealed with, if it is undamaged.
func keyOf(packet []byte) uint32 { return checksum(packet, binary.LittleEndian.Uint32(packet[sumAt:])) }
