package main

// #include "exports.h"
import "C"

import (
	"cmp"
	"fmt"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

// withPeer runs call on one of the sender's own peers.
func (s *sender) withPeer(h C.mlr_peer, args arguments, call func(*peer) error) error {
	p := s.peers[h]
	if p == nil {
		_, err := peers.get(h)
		return cmp.Or(err, failf(C.MLR_ERR_HANDLE, "peer %#x belongs to another sender", h))
	}
	if args.err != nil {
		return args.err
	}
	return p.locked(call)
}

// batchErrors keeps the first bad item of a batch.
type batchErrors struct{ first error }

func (b *batchErrors) note(name string, index int, err error) {
	if err != nil && b.first == nil {
		b.first = fmt.Errorf("%s[%d]: %w", name, index, err)
	}
}

// An outbox is the caller's room for packets.
type outbox struct {
	buffer      []byte
	packets     []C.mlr_packet
	used, count int
}

//export mlr_sender_packets
func mlr_sender_packets(
	h C.mlr_sender, budgets *C.mlr_budget, budgetCount C.int32_t, next *C.int32_t,
	buffer *C.uint8_t, bufferSize C.int32_t, packets *C.mlr_packet, packetCapacity C.int32_t, packetCount *C.int32_t,
) C.mlr_status {
	var args arguments
	batch := array(&args, "budgets", budgets, budgetCount)
	out := outbox{buffer: args.bytes("buffer", buffer, bufferSize), packets: array(&args, "packets", packets, packetCapacity)}
	required(&args, "next", next)
	output(&args, "packet_count", packetCount)
	return withConcurrent(senders, h, args, func(s *sender) error {
		switch {
		case *next < 0 || *next > budgetCount:
			return fmt.Errorf("next is %d, outside 0 to budget_count, which is %d", *next, budgetCount)
		case len(out.buffer) < s.mtu || len(out.packets) == 0:
			return failf(C.MLR_ERR_SHORT_BUFFER, "there is room for %d bytes and %d packets, and one packet of %d bytes must fit",
				bufferSize, packetCapacity, s.mtu)
		}
		var bad batchErrors
		for ; *next < budgetCount; *next++ {
			done, err := s.drain(&batch[*next], &out)
			bad.note("budgets", int(*next), err)
			if err == nil && !done {
				break
			}
		}
		*packetCount = C.int32_t(out.count)
		return bad.first
	})
}

// drain writes a peer's packets, and reports false if the outbox filled first.
func (s *sender) drain(budget *C.mlr_budget, out *outbox) (done bool, err error) {
	var args arguments
	if budget.bytes < 0 {
		args.refuse("the budget is negative: %d bytes", budget.bytes)
	}
	err = s.withPeer(budget.peer, args, func(p *peer) error {
		done = out.fill(p, budget)
		return nil
	})
	return done, err
}

func (out *outbox) fill(p *peer, budget *C.mlr_budget) (done bool) {
	// With less room than the MTU, a packet would be cut short and cost an extra header.
	for out.count < len(out.packets) && len(out.buffer)-out.used >= p.sender.mtu {
		// Not in place: an append that outgrew the caller's buffer would move to the Go heap.
		p.packet = p.AppendPacket(p.packet[:0], int(budget.bytes))
		if len(p.packet) == 0 {
			return true
		}
		size := copy(out.buffer[out.used:], p.packet)
		out.packets[out.count] = C.mlr_packet{
			peer: budget.peer, offset: C.int32_t(out.used), size: C.int32_t(size),
			sequence: C.uint16_t(wire.Sequence(p.packet)),
		}
		out.used += size
		out.count++
		budget.bytes -= C.int32_t(size)
	}
	return false
}

//export mlr_sender_acks
func mlr_sender_acks(h C.mlr_sender, acks *C.const_ack, count C.int32_t, buffer *C.const_byte, bufferSize C.int32_t) C.mlr_status {
	var args arguments
	batch := array(&args, "acks", acks, count)
	data := args.bytes("buffer", buffer, bufferSize)
	return withConcurrent(senders, h, args, func(s *sender) error {
		var bad batchErrors
		for i := range batch {
			bad.note("acks", i, s.ack(&batch[i], data))
		}
		return bad.first
	})
}

func (s *sender) ack(ack *C.const_ack, data []byte) error {
	var args arguments
	arrived := args.duration("arrived_us", ack.arrived_us)
	offset, size := int(ack.offset), int(ack.size)
	if offset < 0 || size < 0 || size > len(data)-offset {
		args.refuse("%d bytes at offset %d are outside the buffer of %d", size, offset, len(data))
	}
	return s.withPeer(ack.peer, args, func(p *peer) error {
		return coded(C.MLR_ERR_PACKET, p.Ack(arrived, data[offset:][:size]))
	})
}

//export mlr_sender_delivered
func mlr_sender_delivered(h C.mlr_sender, deliveries *C.const_delivery, count C.int32_t) C.mlr_status {
	var args arguments
	batch := array(&args, "deliveries", deliveries, count)
	return withConcurrent(senders, h, args, func(s *sender) error {
		var bad batchErrors
		for i := range batch {
			bad.note("deliveries", i, s.delivered(&batch[i]))
		}
		return bad.first
	})
}

func (s *sender) delivered(d *C.const_delivery) error {
	var args arguments
	learned := args.duration("learned_us", d.learned_us)
	return s.withPeer(d.peer, args, func(p *peer) error {
		p.Delivered(learned, uint16(d.sequence))
		return nil
	})
}
