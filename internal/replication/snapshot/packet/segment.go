package packet

import (
	"encoding/binary"
	"iter"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/lane"
)

// A Stream is one of the reliable streams inside the packets. None waits for another.
type Stream uint8

// The streams.
const (
	SchemaStream  Stream = iota // one file
	ModelStream                 // one file for each transfer
	MessageStream               // see [AppendMessage]
	Streams
)

// A Segment is some bytes of a stream.
type Segment struct {
	Stream Stream
	// Transfer counts the models that were started, and wraps. Each has a stream of its own, from offset 0.
	Transfer uint8
	Offset   uint32 // only its lowest [lane.OffsetBits] travel
	Data     []byte
}

// SegmentOverhead is the most bytes that a segment adds to its data.
const SegmentOverhead = 7

// A segment starts with three bytes: its stream, whether it is the last, and its offset.
const (
	streamMask  = 3
	lastSegment = 1 << 2
	offsetShift = 3
)

// AppendSegment adds a segment to a packet's lanes. When all are there, call [EndLanes].
func AppendSegment(lanes []byte, s Segment) []byte {
	head := uint32(s.Stream) | s.Offset%(1<<lane.OffsetBits)<<offsetShift
	lanes = append(lanes, byte(head), byte(head>>8), byte(head>>16))
	if s.Stream == ModelStream {
		lanes = append(lanes, s.Transfer)
	}
	lanes = binary.AppendUvarint(lanes, uint64(len(s.Data)))
	return append(lanes, s.Data...)
}

// EndLanes marks the segment that starts at lanes[lastAt] as the last.
func EndLanes(lanes []byte, lastAt int) { lanes[lastAt] |= lastSegment }

func cutSegment(bytes []byte) (s Segment, rest []byte, ok bool) {
	if len(bytes) < 4 {
		return s, nil, false
	}
	head := uint32(bytes[0]) | uint32(bytes[1])<<8 | uint32(bytes[2])<<16
	s.Stream, s.Offset = Stream(head&streamMask), head>>offsetShift
	rest = bytes[3:]
	if s.Stream == ModelStream {
		s.Transfer, rest = rest[0], rest[1:]
	}
	size, rest, ok := cutSize(rest, connection.MaxPacket)
	if !ok || size > len(rest) || s.Stream >= Streams {
		return s, nil, false
	}
	s.Data = rest[:size]
	return s, rest[size:], true
}

// lanesSize returns the size of the segments at the start of some bytes.
func lanesSize(bytes []byte) (int, bool) {
	for rest := bytes; ; {
		_, after, ok := cutSegment(rest)
		if !ok {
			return 0, false
		}
		if rest[0]&lastSegment != 0 {
			return len(bytes) - len(after), true
		}
		rest = after
	}
}

// Segments yields the segments of an opened packet.
func (e *Envelope) Segments() iter.Seq[Segment] {
	return func(yield func(Segment) bool) {
		for rest := e.Lanes; len(rest) > 0; {
			var s Segment
			s, rest, _ = cutSegment(rest)
			if !yield(s) {
				return
			}
		}
	}
}
