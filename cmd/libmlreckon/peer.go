package main

// #include "exports.h"
import "C"

import (
	"sync"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

var peers = newTable[shared[*peer]](peerKind) // each shares its sender's lock

type peer struct {
	*predictor.Peer
	sender *sender

	mu     sync.Mutex
	packet []byte
	entity wire.Entity
}

func (p *peer) locked(call func(*peer) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return call(p)
}

func withPeer(h C.mlr_peer, args arguments, call func(*peer) error) C.mlr_status {
	return withConcurrent(peers, h, args, func(p *peer) error { return p.locked(call) })
}

//export mlr_sender_join
func mlr_sender_join(h C.mlr_sender, joined *C.mlr_peer) C.mlr_status {
	return join(h, joined, (*predictor.Sender).Join)
}

//export mlr_sender_join_reliable
func mlr_sender_join_reliable(h C.mlr_sender, joined *C.mlr_peer) C.mlr_status {
	return join(h, joined, (*predictor.Sender).JoinReliable)
}

func join(h C.mlr_sender, joined *C.mlr_peer, add func(*predictor.Sender) *predictor.Peer) C.mlr_status {
	var args arguments
	output(&args, "peer", joined)
	return with(senders, h, args, func(s *sender) error {
		if s.peers == nil {
			return failf(C.MLR_ERR_HANDLE, "another thread freed sender %#x during the call", h)
		}
		p := &peer{Peer: add(s.Sender), sender: s}
		*joined = peers.add(shared[*peer]{s.lock, p})
		s.peers[*joined] = p
		return nil
	})
}

func freePeer(h C.mlr_peer) error {
	p, err := peers.remove(h)
	if err != nil {
		return err
	}
	return p.lock.exclusive(func() error {
		delete(p.object.sender.peers, h)
		p.object.Leave()
		return nil
	})
}

//export mlr_peer_follow
func mlr_peer_follow(h C.mlr_peer, id C.uint64_t) C.mlr_status {
	return withPeer(h, arguments{}, func(p *peer) error { return p.Follow(uint64(id)) })
}

//export mlr_peer_set_relevant
func mlr_peer_set_relevant(h C.mlr_peer, ids *C.const_id, count C.int32_t) C.mlr_status {
	var args arguments
	relevant := args.ids(ids, count)
	return withPeer(h, args, func(p *peer) error {
		p.SetRelevant(relevant)
		return nil
	})
}

//export mlr_peer_own
func mlr_peer_own(h C.mlr_peer, ids *C.const_id, count C.int32_t) C.mlr_status {
	var args arguments
	owned := args.ids(ids, count)
	return withPeer(h, args, func(p *peer) error { return p.Own(owned...) })
}

//export mlr_peer_set_round_trip
func mlr_peer_set_round_trip(h C.mlr_peer, micros C.int64_t) C.mlr_status {
	var args arguments
	roundTrip := args.span("round_trip_us", micros)
	return withPeer(h, args, func(p *peer) error {
		p.SetRoundTrip(roundTrip)
		return nil
	})
}

//export mlr_peer_set_client_model
func mlr_peer_set_client_model(h C.mlr_peer, id C.uint32_t) C.mlr_status {
	return withPeer(h, arguments{}, func(p *peer) error {
		p.SetClientModel(uint32(id))
		return nil
	})
}

//export mlr_peer_dashboard
func mlr_peer_dashboard(h C.mlr_peer, figures *C.mlr_peer_figures) C.mlr_status {
	var args arguments
	out := outputSized(&args, "figures", figures)
	return withPeer(h, args, func(p *peer) error {
		s := p.Stats()
		out.set(C.mlr_peer_figures{
			packets: C.int64_t(s.Packets), updates: C.int64_t(s.Updates), payload: C.int64_t(s.Payload), bytes: C.int64_t(s.Bytes),
			round_trip_us: cMicros(s.RoundTrip), backlog: C.int32_t(s.Backlog),
			loss: C.double(s.Loss), over_delta: C.double(s.OverDelta),
			model_bytes: C.int64_t(s.ModelBytes), missed_messages: C.int64_t(s.MissedMessages),
		})
		return nil
	})
}
