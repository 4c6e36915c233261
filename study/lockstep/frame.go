package lockstep

import (
	"encoding/binary"
	"fmt"
)

// A frame is a header and then its commands, big-endian:
//
//	header   magic (1)  kind (1)  seat (1)  zero (1)  number (4)  commands (2)
//	command  seat (1)   order (9)
//
// So an empty frame has the paper's 10 bytes, and one with a command its 20.
const (
	headerSize  = 10
	commandSize = 10
	magic       = 0xb5 // not ASCII, so a text protocol is refused at its first byte
)

// Limits of a room.
const (
	MaxPlayers  = 64
	MaxCommands = 255 // from one player in one turn
)

type kind byte

const (
	joinFrame  kind = iota + 1 // up: number is the room
	startFrame                 // down: seat is the player's own
	inputFrame                 // up: number is the turn that the player awaits
	turnFrame                  // down: number is the turn, from 1
)

// An Order is the game's own part of a command. Rooms never look inside.
type Order [commandSize - 1]byte

// A Command is an order and the player who gave it.
type Command struct {
	Seat  uint8
	Order Order
}

type frame struct {
	kind     kind
	seat     uint8
	number   uint32
	commands []Command
}

func (f frame) size() int { return headerSize + commandSize*len(f.commands) }

func (f frame) encode() []byte {
	b := append(make([]byte, 0, f.size()), magic, byte(f.kind), f.seat, 0)
	b = binary.BigEndian.AppendUint32(b, f.number)
	b = binary.BigEndian.AppendUint16(b, uint16(len(f.commands)))
	for _, c := range f.commands {
		b = append(append(b, c.Seat), c.Order[:]...)
	}
	return b
}

// A parser cuts a byte stream into frames, however the stream was split.
type parser struct {
	maxCommands int // in one frame, which bounds what the parser holds
	partial     []byte
}

// feed calls handle on each frame that data completes, and stops at the first
// error. After an error the stream cannot be resumed.
func (p *parser) feed(data []byte, handle func(frame) error) error {
	p.partial = append(p.partial, data...)
	rest := p.partial
	for {
		f, whole, err := parseFrame(rest, p.maxCommands)
		if err != nil {
			return err
		}
		if !whole {
			p.partial = append(p.partial[:0], rest...)
			return nil
		}
		rest = rest[f.size():]
		if err := handle(f); err != nil {
			return err
		}
	}
}

// parseFrame reads the frame that b starts with, if all of it is there.
func parseFrame(b []byte, maxCommands int) (f frame, whole bool, err error) {
	if len(b) > 0 && b[0] != magic {
		return frame{}, false, fmt.Errorf("not a lockstep frame: it starts with %#02x", b[0])
	}
	if len(b) < headerSize {
		return frame{}, false, nil
	}
	f = frame{kind: kind(b[1]), seat: b[2], number: binary.BigEndian.Uint32(b[4:])}
	count := int(binary.BigEndian.Uint16(b[8:]))
	switch {
	case f.kind < joinFrame || f.kind > turnFrame || b[3] != 0:
		return frame{}, false, fmt.Errorf("unknown frame header %x", b[:headerSize])
	case count > maxCommands:
		return frame{}, false, fmt.Errorf("a frame has %d commands, and the limit is %d", count, maxCommands)
	case len(b) < headerSize+commandSize*count:
		return frame{}, false, nil
	}
	for i := range count {
		c := b[headerSize+commandSize*i:]
		f.commands = append(f.commands, Command{c[0], Order(c[1:])})
	}
	return f, true, nil
}
