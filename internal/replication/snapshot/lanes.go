package snapshot

import (
	"github.com/mlreckon/mlreckon/internal/replication/lane"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// lanes holds the reliable streams to one receiver.
type lanes struct {
	streams  [packet.Streams]lane.Sender
	transfer uint8 // of the model stream
	outbox   outbox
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
