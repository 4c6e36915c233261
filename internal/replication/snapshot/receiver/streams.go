package receiver

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/lane"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// MaxUnread is the most bytes of messages that wait for the game to read them.
const MaxUnread = 16 << 20

// ErrUnread is the error of a packet with messages, while too many wait to be read. The sender sends them again.
var ErrUnread = errors.New("wire: 16 MiB of messages have not been read: call Events")

// streams holds what has come in a connection's lanes.
type streams struct {
	schema     *packet.Schema // nil until it has arrived
	schemaLane lane.Receiver

	modelLane    lane.Receiver
	transfer     uint8 // that modelLane is for
	transferDone bool

	messages    lane.Receiver
	messageTime time.Duration // of the last one that was read
}

// takeLanes takes in the segments of the packet in hand.
func (r *Receiver) takeLanes() error {
	for segment := range r.envelope.Segments() {
		var err error
		switch segment.Stream {
		case packet.SchemaStream:
			err = r.streams.takeSchema(segment)
		case packet.ModelStream:
			err = r.takeModel(segment)
		default:
			err = r.streams.takeMessages(segment)
		}
		if err != nil {
			return err
		}
	}
	if r.streams.schema == nil {
		return nil
	}
	return r.checkViewDelay(r.streams.schema)
}

// addToFile takes in a segment of a file, and returns the file once it is whole.
func addToFile(l *lane.Receiver, segment packet.Segment) ([]byte, error) {
	if !l.Add(segment.Offset, segment.Data) {
		return nil, connection.ErrMalformed
	}
	file, err := packet.CutFile(l.Ready())
	if err != nil || file != nil {
		*l = lane.Receiver{}
	}
	return file, err
}

func (s *streams) takeSchema(segment packet.Segment) error {
	if s.schema != nil {
		return nil
	}
	file, err := addToFile(&s.schemaLane, segment)
	if file == nil {
		return err
	}
	s.schema, err = packet.ParseSchema(slices.Clone(file))
	if err != nil {
		return fmt.Errorf("wire: the sender's schema cannot be read: %w", err)
	}
	return nil
}

func (r *Receiver) takeModel(segment packet.Segment) error {
	s := &r.streams
	switch ahead := int8(segment.Transfer - s.transfer); {
	case ahead > 0:
		s.modelLane = lane.Receiver{}
		s.transfer = segment.Transfer
		s.transferDone = false
	case ahead < 0, s.transferDone:
		return nil
	}
	file, err := addToFile(&s.modelLane, segment)
	if file == nil {
		return err
	}
	if err := r.models.addDownloaded(file); err != nil {
		return fmt.Errorf("wire: the sender's model cannot be read: %w", err)
	}
	s.transferDone = true
	return nil
}

func (s *streams) takeMessages(segment packet.Segment) error {
	switch {
	case len(s.messages.Ready()) > MaxUnread:
		return ErrUnread
	case !s.messages.Add(segment.Offset, segment.Data):
		return connection.ErrMalformed
	}
	return nil
}
