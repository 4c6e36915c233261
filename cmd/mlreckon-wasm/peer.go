package main

import (
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// Packets returns all the packets that are due and fit in a budget, each after its size in 32 bits.
//
//go:wasmexport packets
func Packets(peer, budget int32) int32 {
	return peers.ask(peer, func(p *predictor.Peer) ([]byte, error) {
		const prefixBytes = 4
		out := buffer[:0]
		left := int(budget)
		for {
			start := len(out)
			out = binary.LittleEndian.AppendUint32(out, 0) // the size, once it is known
			out = p.AppendPacket(out, left)
			size := len(out) - start - prefixBytes
			if size == 0 {
				return out[:start], nil
			}
			binary.LittleEndian.PutUint32(out[start:], uint32(size))
			left -= size
		}
	})
}

// Ack takes a receiver's ack.
//
//go:wasmexport ack
func Ack(peer int32, now float64, size int32) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error { return p.Ack(duration(now), buffer[:size]) })
}

// Delivered takes a game's own ack.
//
//go:wasmexport delivered
func Delivered(peer int32, now float64, sequence int32) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error {
		p.Delivered(duration(now), uint16(sequence))
		return nil
	})
}

// SetRoundTrip takes the transport's round trip.
//
//go:wasmexport setRoundTrip
func SetRoundTrip(peer int32, rtt float64) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error {
		p.SetRoundTrip(duration(rtt))
		return nil
	})
}

// SetClientModel says which model the receiver holds.
//
//go:wasmexport setClientModel
func SetClientModel(peer int32, id uint32) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error {
		p.SetClientModel(id)
		return nil
	})
}

// Follow limits a peer to what is near an entity.
//
//go:wasmexport follow
func Follow(peer int32, id uint64) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error { return p.Follow(id) })
}

func readIDs(size int32) []uint64 {
	ids := make([]uint64, size/8)
	for i := range ids {
		ids[i] = binary.LittleEndian.Uint64(buffer[8*i:])
	}
	return ids
}

// SetRelevant takes ids.
//
//go:wasmexport setRelevant
func SetRelevant(peer, size int32) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error {
		p.SetRelevant(readIDs(size))
		return nil
	})
}

// Own takes ids.
//
//go:wasmexport own
func Own(peer, size int32) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error { return p.Own(readIDs(size)...) })
}

// Send takes a message.
//
//go:wasmexport send
func Send(peer, size int32) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error { return p.Send(buffer[:size]) })
}

// Relevant returns ids.
//
//go:wasmexport relevant
func Relevant(peer int32) int32 {
	return peers.ask(peer, func(p *predictor.Peer) ([]byte, error) {
		return binary.Append(buffer[:0], binary.LittleEndian, slices.Collect(p.Relevant()))
	})
}

// Rewind takes a view, and returns an entity's record, or nothing if the view did not show it.
//
//go:wasmexport rewind
func Rewind(peer int32, id uint64, size int32) int32 {
	return peers.ask(peer, func(p *predictor.Peer) ([]byte, error) {
		var view wire.View
		if err := view.UnmarshalBinary(buffer[:size]); err != nil {
			return nil, err
		}
		var e wire.Entity
		if !p.Rewind(view, id, &e) {
			return nil, nil
		}
		return appendEntity(buffer[:0], &e)
	})
}

// Stats returns PeerStats of the npm package, as JSON.
//
//go:wasmexport stats
func Stats(peer int32) int32 {
	return peers.ask(peer, func(p *predictor.Peer) ([]byte, error) {
		s := p.Stats()
		text, err := json.Marshal(map[string]float64{
			"packets": float64(s.Packets), "updates": float64(s.Updates), "payload": float64(s.Payload), "bytes": float64(s.Bytes),
			"modelBytes": float64(s.ModelBytes), "missedMessages": float64(s.MissedMessages),
			"roundTrip": 1000 * s.RoundTrip.Seconds(), "loss": s.Loss,
			"backlog": float64(s.Backlog), "overDelta": s.OverDelta,
		})
		return append(buffer[:0], text...), err
	})
}

// Leave ends a peer.
//
//go:wasmexport leave
func Leave(peer int32) int32 {
	return peers.tell(peer, func(p *predictor.Peer) error {
		p.Leave()
		return nil
	})
}
