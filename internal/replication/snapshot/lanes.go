package snapshot

import (
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/lane"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// lanes holds the reliable streams to one receiver.
type lanes struct {
	streams  [packet.Streams]lane.Sender
	transfer uint8 // of the model stream
	outbox   outbox

	doubting bool // the ack in hand may be damaged
	doubted  []doubtedSegment
}

// An ack has no checksum, and bytes that are wrongly taken to have arrived would stop their stream for good.
// So they are kept until later acks have not said otherwise. The schema is sent again after any trouble, and need not wait.
type doubtedSegment struct {
	sentSegment
	seq           connection.Seq
	confirmations int
	lastAck       connection.Seq // the newest packet of the last ack that was counted
}

// A sentSegment is what a packet carried of one stream.
type sentSegment struct {
	lane.Span
	stream   packet.Stream
	transfer uint8
}

// of returns a segment's stream, or nil if another model has taken its place.
func (ls *lanes) of(segment sentSegment) *lane.Sender {
	if segment.stream == packet.ModelStream && segment.transfer != ls.transfer {
		return nil
	}
	return &ls.streams[segment.stream]
}

// acknowledged takes in the first ack of a segment's packet.
func (ls *lanes) acknowledged(seq connection.Seq, segment sentSegment) {
	if ls.doubting && segment.stream != packet.SchemaStream {
		ls.doubted = append(ls.doubted, doubtedSegment{sentSegment: segment, seq: seq, lastAck: seq})
		return
	}
	ls.arrived(segment)
}

// confirm holds the doubted segments against another ack.
func (ls *lanes) confirm(newest connection.Seq, runs packet.Runs) {
	const enough = 2
	left := ls.doubted[:0]
	for _, d := range ls.doubted {
		if newest > d.lastAck {
			d.lastAck = newest
			d.confirmations++
		}
		arrived, known := runs.Has(int(newest - d.seq))
		switch {
		case newest < d.seq:
			left = append(left, d)
		case known && !arrived:
			ls.lost(d.sentSegment)
		case d.confirmations == enough:
			ls.arrived(d.sentSegment)
		default:
			left = append(left, d)
		}
	}
	ls.doubted = left
}

func (ls *lanes) arrived(segment sentSegment) {
	if l := ls.of(segment); l != nil {
		l.Arrived(segment.Span)
	}
}

func (ls *lanes) lost(segment sentSegment) {
	if l := ls.of(segment); l != nil {
		l.Lost(segment.Span)
	}
}

func (ls *lanes) startFile(stream packet.Stream, file []byte) {
	ls.streams[stream] = lane.Sender{}
	ls.streams[stream].Write(packet.AppendFile(nil, file))
}

func (ls *lanes) startSchema(s *packet.Schema) { ls.startFile(packet.SchemaStream, s.File) }

func (ls *lanes) startModel(file []byte) {
	ls.transfer++
	ls.startFile(packet.ModelStream, file)
}

func (ls *lanes) hasSchema() bool { return ls.streams[packet.SchemaStream].Backlog() == 0 }

// open starts a tick. Nothing is drawn without the schema, so a small one goes on each tick until it is acknowledged.
func (ls *lanes) open(mtu int) {
	if schema := &ls.streams[packet.SchemaStream]; schema.Backlog() <= mtu && !schema.Waiting() {
		schema.Retry()
	}
}

// urgent reports whether something waits that is worth a packet of its own.
func (ls *lanes) urgent() bool {
	return ls.streams[packet.SchemaStream].Waiting() || ls.streams[packet.MessageStream].Waiting()
}

// writeLanes puts in the envelope what waits in the streams, within some room.
//
// The schema comes first. Messages and then a model take what the snapshot is not likely
// to need, and a share of the packet in any case. A model goes in one packet of each tick.
func (w *writer) writeLanes(p *Peer, room int) {
	const messageShare, modelShare = 2, 8
	w.lanes, w.messageBytes, w.modelBytes = w.lanes[:0], 0, 0
	free := room
	if p.order.left() > 0 {
		// The last snapshot is no guide if it was empty, as it is before the first.
		free -= max(2*p.extras.snapshotBytes, p.sender.widest)
	}
	w.writeStream(p, packet.SchemaStream, room)
	w.messageBytes = w.writeStream(p, packet.MessageStream, min(max(free, room/messageShare), room))
	if p.phase == opened {
		w.modelBytes = w.writeStream(p, packet.ModelStream, min(max(free, len(w.lanes)+room/modelShare), room))
	}
	if len(w.lanes) > 0 {
		packet.EndLanes(w.lanes, w.lastSegment)
	}
	w.envelope.Lanes = w.lanes
}

// writeStream adds segments until the lanes have a size, and returns the bytes that it added.
func (w *writer) writeStream(p *Peer, stream packet.Stream, limit int) int {
	l, before := &p.lanes.streams[stream], len(w.lanes)
	for l.Waiting() && len(w.lanes)+packet.SegmentOverhead < limit {
		span, data := l.Next(limit - len(w.lanes) - packet.SegmentOverhead)
		w.lastSegment = len(w.lanes)
		w.lanes = packet.AppendSegment(w.lanes, packet.Segment{Stream: stream, Transfer: p.lanes.transfer, Offset: uint32(span.From), Data: data})
		p.Record(sentSegment{span, stream, p.lanes.transfer})
	}
	return len(w.lanes) - before
}

// stopModel gives up on the model that is being sent.
func (ls *lanes) stopModel() {
	ls.transfer++
	ls.streams[packet.ModelStream] = lane.Sender{}
}
