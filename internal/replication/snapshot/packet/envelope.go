// Package packet is the bytes of snapshot format 3, which docs/snapshot-format.md describes.
//
// A packet is an [Envelope] round a body. The envelope can be read as soon as it arrives. The body
// starts with a [Header], may have to wait for the packets that it builds on, and is what parity protects.
package packet

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/parity"
)

// Version is the format's version, as a hello gives it. Other packets have a number from 4 to 7 in its place.
const Version = 3

// The bits of a packet's third byte.
const (
	flagsAt = 2

	helloLanes     = 1 << 3
	helloUnchecked = 1 << 4

	notHello  = 1 << 2
	protected = 1 << 0
	bareLanes = 1 << 1 // of a packet that is not protected
	// bareBits is where the body starts in that byte, if the packet is neither protected nor has lanes.
	bareBits  = 3
	codeShift = 5
)

// How a protected packet gives the size of its parity. Lower values give it
// as a difference from the size that the packet's own suggests.
const (
	sizeFollows         = 6
	sizeAndLanesFollow  = 7
	sizeBelowSuggestion = 2 // at most
)

// IsOurs reports whether a packet's version is this format's.
func IsOurs(version int) bool { return version >= Version }

// An Envelope is the parts of a packet.
type Envelope struct {
	Number uint16
	// Hello is set on a packet that a receiver can start from. Only a hello carries ID and Unchecked.
	Hello bool
	ID    uint16
	// Unchecked says that the transport checks integrity, so that only hellos have a checksum.
	Unchecked bool

	Lanes []byte // as [AppendSegment] wrote them; empty if there are none

	// Protected says that the parity of later packets covers the body. Only such a packet has parity.
	Protected bool
	Code      parity.Code
	Parity    []byte

	// Body starts with [Envelope.Lead] bits that are not its own.
	Body []byte
}

// Lead returns how many bits of the body's first byte are the envelope's.
func (e *Envelope) Lead() uint {
	if e.Hello || e.Protected || len(e.Lanes) > 0 {
		return 0
	}
	return bareBits
}

// checksumSize is larger where damage that went unseen would last.
func (e *Envelope) checksumSize() int {
	switch {
	case e.Hello:
		return 4
	case e.Unchecked:
		return 0
	case len(e.Lanes) > 0:
		return 4
	}
	return 2
}

// HeaderBits returns the size of all but the lanes, the parity and the body.
func (e *Envelope) HeaderBits() int {
	fixed := flagsAt + e.checksumSize()
	switch {
	case e.Hello:
		fixed += 3
	case e.Lead() == 0:
		fixed++
	}
	return 8*fixed + int(e.Lead())
}

// MaxOverhead is the most bytes that an envelope adds to its lanes, its parity and its body.
const MaxOverhead = 10

// Append appends the packet. The lead of its body must be zeros.
func (e *Envelope) Append(buf []byte) []byte {
	start := len(buf)
	buf = binary.LittleEndian.AppendUint16(buf, e.Number)
	switch {
	case e.Hello:
		buf = append(buf, Version|flag(len(e.Lanes) > 0, helloLanes)|flag(e.Unchecked, helloUnchecked))
		buf = binary.LittleEndian.AppendUint16(buf, e.ID)
	case e.Protected:
		buf = e.appendParitySize(buf)
	case len(e.Lanes) > 0:
		buf = append(buf, notHello|bareLanes)
	}
	buf = append(buf, e.Lanes...)
	buf = append(buf, e.Parity...)
	buf = append(buf, e.Body...)
	if e.Lead() > 0 {
		buf[start+flagsAt] |= notHello
	}
	end := len(buf) + e.checksumSize()
	if end == len(buf) {
		return buf
	}
	sum := checksum(buf[start:], e.ID)
	for ; len(buf) < end; sum >>= 8 {
		buf = append(buf, byte(sum))
	}
	return buf
}

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

func (e *Envelope) appendParitySize(buf []byte) []byte {
	form := len(e.Parity) - leastParity(e.Code, len(e.Parity)+len(e.Body))
	switch {
	case len(e.Lanes) > 0:
		form = sizeAndLanesFollow
	case e.Code == 0:
		form = 0
	case form < 0 || form >= sizeFollows:
		form = sizeFollows
	}
	// The form's three bits lie on either side of notHello.
	buf = append(buf, protected|byte(form&1)<<1|notHello|byte(form>>1)<<3|byte(e.Code)<<codeShift)
	if form >= sizeFollows {
		buf = binary.AppendUvarint(buf, uint64(len(e.Parity)))
	}
	return buf
}

// leastParity returns the smallest parity whose size need not follow, in a packet with this many bytes of parity and body.
func leastParity(code parity.Code, size int) int { return size/(code.Parts()+1) - sizeBelowSuggestion }

func checksum(bytes []byte, id uint16) uint32 { return crc32.ChecksumIEEE(bytes) ^ uint32(id) }

// IsHello reports whether a packet of this format is a hello.
func IsHello(packet []byte) bool { return len(packet) > flagsAt && packet[flagsAt]&notHello == 0 }

// Open checks a packet and finds its parts, which stay in the packet's memory.
// Unless it is a hello, ID and Unchecked must be those of its connection.
func (e *Envelope) Open(packet []byte) error {
	if len(packet) <= flagsAt {
		return connection.ErrMalformed
	}
	*e = Envelope{Number: connection.Number(packet), Hello: IsHello(packet), ID: e.ID, Unchecked: e.Unchecked}
	flags, rest := packet[flagsAt], packet[flagsAt+1:]
	form := int(flags>>1&1 | flags>>3&3<<1)
	var hasLanes bool
	switch {
	case e.Hello && (flags&7 != Version || len(rest) < 2):
		return connection.ErrMalformed
	case e.Hello:
		hasLanes, e.Unchecked = flags&helloLanes != 0, flags&helloUnchecked != 0
		e.ID, rest = binary.LittleEndian.Uint16(rest), rest[2:]
	case flags&protected != 0:
		e.Protected, e.Code = true, parity.Code(flags>>codeShift)
		hasLanes = form == sizeAndLanesFollow
	case flags&bareLanes != 0:
		hasLanes = true
	default:
		rest = packet[flagsAt:]
	}
	if hasLanes {
		e.Lanes = rest // until their end is known
	}
	size := e.checksumSize()
	if len(rest) <= size || !e.verify(packet, size) || !e.split(rest[:len(rest)-size], form) {
		return connection.ErrMalformed
	}
	return nil
}

func (e *Envelope) verify(packet []byte, size int) bool {
	if size == 0 {
		return true
	}
	end := len(packet) - size
	sum := checksum(packet[:end], e.ID)
	for i, b := range packet[end:] {
		if b != byte(sum>>(8*i)) {
			return false
		}
	}
	return true
}

// split divides what lies between the flags and the checksum.
func (e *Envelope) split(rest []byte, form int) bool {
	size := 0
	switch {
	case e.Protected && form >= sizeFollows:
		var ok bool
		size, rest, ok = cutSize(rest, connection.MaxPacket)
		if !ok {
			return false
		}
	case e.Code != 0:
		size = leastParity(e.Code, len(rest)) + form
	}
	if len(e.Lanes) > 0 {
		end, ok := lanesSize(rest)
		if !ok {
			return false
		}
		e.Lanes, rest = rest[:end], rest[end:]
	}
	if size < 0 || size >= len(rest) {
		return false
	}
	e.Parity, e.Body = rest[:size], rest[size:]
	return true
}

// cutSize reads a varint of at most three bytes that is no larger than limit.
func cutSize(bytes []byte, limit int) (size int, rest []byte, ok bool) {
	v, n := binary.Uvarint(bytes)
	if n <= 0 || n > 3 || v > uint64(limit) {
		return 0, nil, false
	}
	return int(v), bytes[n:], true
}

// NewBodyReader returns a reader at the start of a body.
func NewBodyReader(body []byte, lead uint) bitio.Reader {
	r := bitio.NewReader(body)
	r.Skip(lead)
	return r
}
