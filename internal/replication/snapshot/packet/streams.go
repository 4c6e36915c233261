package packet

import (
	"encoding/binary"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

const (
	// MaxFile is the size of the largest schema or model.
	MaxFile = entropy.MaxBytes
	// MaxMessage is the size of the largest message.
	MaxMessage = 16 << 10
	// MessageOverhead is the most bytes that a message adds to its data.
	MessageOverhead = 3 + binary.MaxVarintLen64

	fileHeader = 4
)

// AppendFile appends a file as a stream carries it, after its size.
func AppendFile(stream, file []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(stream, uint32(len(file))), file...)
}

// CutFile returns the file at the start of a stream, or nil if it is not all there yet.
func CutFile(stream []byte) ([]byte, error) {
	if len(stream) < fileHeader {
		return nil, nil
	}
	size := int64(binary.LittleEndian.Uint32(stream))
	switch {
	case size == 0 || size > MaxFile:
		return nil, connection.ErrMalformed
	case int64(len(stream)) < fileHeader+size:
		return nil, nil
	}
	return stream[fileHeader:][:size], nil
}

// AppendMessage appends a message to its stream. Its time is given as the time since the message before, or since 0.
func AppendMessage(stream []byte, since time.Duration, data []byte) []byte {
	stream = binary.AppendUvarint(stream, uint64(len(data)))
	stream = binary.AppendVarint(stream, since.Microseconds())
	return append(stream, data...)
}

// CutMessage returns the message at the start of a stream and its size there, which is 0 if it is not all there yet.
func CutMessage(stream []byte) (since time.Duration, data []byte, size int) {
	length, rest, ok := cutSize(stream, MaxMessage)
	if !ok {
		return 0, nil, 0
	}
	micros, n := binary.Varint(rest)
	if n <= 0 || len(rest) < n+length {
		return 0, nil, 0
	}
	return connection.Microseconds(micros), rest[n:][:length:length], len(stream) - len(rest) + n + length
}
