package handwritten

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
)

// A packet's header holds the tick's low 16 bits, and then a byte each for the age of the base,
// the fragment's index and the number of fragments. An age of 0 is a full snapshot.
// A snapshot is lost if any of its fragments is. An ack is the low 16 bits of the newest whole snapshot.
const (
	headerBytes  = 5
	maxAge       = math.MaxUint8
	maxFragments = math.MaxUint8
)

// A history holds the worlds of the last ticks. Ticks count from 1.
type history [maxAge + 1]world

func (h *history) at(tick int) *world { return &h[tick%len(h)] }

// nearestTick returns the tick with these low 16 bits that is nearest to another.
func nearestTick(low uint16, near int) int { return near + int(int16(low-uint16(near))) }

// A server sends a game to one client.
type server struct {
	*Coder
	entities map[uint64]entity
	sent     history
	tick     int
	acked    int // 0 until an ack comes
	payload  []byte
}

func (s *server) observe(o *predictor.Observation) error {
	class := &s.classes[o.Class]
	var previous []int32
	if e, known := s.entities[o.ID]; known && e.class == o.Class {
		previous = e.numbers
	}
	numbers := make([]int32, class.Width)
	state := field.State{Pos: o.Pos, Vel: o.Vel, Facing: o.Facing, Rotation: o.Rotation, Values: o.Values}
	if err := class.Quantise(numbers, previous, &state); err != nil {
		return fmt.Errorf("entity %d: %w", o.ID, err)
	}
	for n, turn := range class.Turns {
		if unknown := int32(turn); numbers[n] == unknown {
			numbers[n] = 0
		}
	}
	s.entities[o.ID] = entity{o.ID, o.Class, numbers}
	return nil
}

// snapshot ends a tick, and returns its packets.
func (s *server) snapshot() ([][]byte, error) {
	s.tick++
	now := make(world, 0, len(s.entities))
	for _, e := range s.entities {
		now = append(now, e)
	}
	slices.SortFunc(now, byID)
	*s.sent.at(s.tick) = now

	var base world
	age := 0
	if s.acked > 0 && s.tick-s.acked <= maxAge {
		base = *s.sent.at(s.acked)
		age = s.tick - s.acked
	}
	s.payload = s.encode(s.payload[:0], base, now, age)

	room := cmp.Or(s.config.MTU, predictor.DefaultMTU) - headerBytes
	fragments := slices.Collect(slices.Chunk(s.payload, room))
	if len(fragments) > maxFragments {
		return nil, fmt.Errorf("a snapshot of %d bytes needs over %d packets", len(s.payload), maxFragments)
	}
	packets := make([][]byte, len(fragments))
	for i, fragment := range fragments {
		header := binary.LittleEndian.AppendUint16(nil, uint16(s.tick))
		header = append(header, byte(age), byte(i), byte(len(fragments)))
		packets[i] = append(header, fragment...)
	}
	return packets, nil
}

func (s *server) ack(ack []byte) {
	s.acked = max(s.acked, nearestTick(binary.LittleEndian.Uint16(ack), s.tick))
}

// A client rebuilds the server's snapshots.
type client struct {
	*Coder
	received history
	newest   int              // the tick of the newest whole snapshot
	partial  map[int][][]byte // the fragments so far of later ones, by tick
}

// apply takes a packet, and reports whether it completed a snapshot that is now the newest.
func (c *client) apply(packet []byte) bool {
	tick := nearestTick(binary.LittleEndian.Uint16(packet), c.newest)
	age := int(packet[2])
	index := packet[3]
	count := packet[4]
	if tick <= c.newest {
		return false
	}
	if c.partial[tick] == nil {
		c.partial[tick] = make([][]byte, count)
	}
	fragments := c.partial[tick]
	fragments[index] = slices.Clone(packet[headerBytes:])
	if slices.ContainsFunc(fragments, func(fragment []byte) bool { return fragment == nil }) {
		return false
	}

	var base world
	if age > 0 {
		base = *c.received.at(tick - age)
	}
	*c.received.at(tick) = c.decode(slices.Concat(fragments...), base, age)
	c.newest = tick
	maps.DeleteFunc(c.partial, func(older int, _ [][]byte) bool { return older <= tick })
	return true
}

func (c *client) ack() []byte { return binary.LittleEndian.AppendUint16(nil, uint16(c.newest)) }
