package main

// #include "exports.h"
import "C"

import (
	"cmp"

	"github.com/mlreckon/mlreckon/predictor"
)

var (
	senders = newTable[shared[*sender]](senderKind)
	peers   = newTable[shared[peer]](peerKind) // each shares its sender's turns
)

type sender struct {
	*predictor.Sender
	converter
	turns  *turns
	peers  map[C.mlr_peer]*predictor.Peer // nil once freed
	mtu    int
	packet []byte
}

type peer struct {
	*predictor.Peer
	sender *sender
}

//export mlr_sender_new
func mlr_sender_new(config *C.const_config, h *C.mlr_sender) C.mlr_status {
	var args arguments
	cfg := args.config(config)
	return create(senders, h, args, func() (shared[*sender], error) { return newSender(cfg) })
}

func newSender(cfg predictor.Config) (shared[*sender], error) {
	inner, err := predictor.NewSender(cfg)
	s := &sender{
		Sender: inner, turns: new(turns),
		peers: map[C.mlr_peer]*predictor.Peer{}, mtu: cmp.Or(cfg.MTU, predictor.DefaultMTU),
	}
	return shared[*sender]{s.turns, s}, err
}

// freeSender works on a broken sender too, so it does not wait for a turn in the usual way.
func freeSender(h C.mlr_sender) error {
	s, err := senders.remove(h)
	if err != nil {
		return err
	}
	s.turns.mu.Lock()
	defer s.turns.mu.Unlock()
	for p := range s.object.peers {
		_, _ = peers.remove(p) // another thread may just have freed it
	}
	s.object.peers = nil
	return nil
}

func freePeer(h C.mlr_peer) error {
	p, err := peers.remove(h)
	if err != nil {
		return err
	}
	return p.turns.take(func() error {
		delete(p.object.sender.peers, h)
		p.object.Leave()
		return nil
	})
}

//export mlr_sender_tick
func mlr_sender_tick(h C.mlr_sender, now C.int64_t, observations *C.const_observation, count C.int32_t) C.mlr_status {
	return tick(senders, h, now, observations, count)
}

//export mlr_sender_remove
func mlr_sender_remove(h C.mlr_sender, ids *C.const_id, count C.int32_t) C.mlr_status {
	return remove(senders, h, ids, count)
}

//export mlr_sender_updated
func mlr_sender_updated(h C.mlr_sender, ids *C.uint64_t, capacity C.int32_t, count *C.int32_t) C.mlr_status {
	var args arguments
	room := args.ids(ids, capacity)
	output(&args, "count", count)
	return with(senders, h, args, func(s *sender) error {
		copy(room, s.Updated())
		return needs("ids", len(s.Updated()), len(room), count)
	})
}

//export mlr_sender_join
func mlr_sender_join(h C.mlr_sender, joined *C.mlr_peer) C.mlr_status {
	var args arguments
	output(&args, "peer", joined)
	return with(senders, h, args, func(s *sender) error {
		if s.peers == nil {
			return failf(C.MLR_ERR_HANDLE, "another thread freed sender %#x during the call", h)
		}
		p := s.Join()
		*joined = peers.add(shared[peer]{s.turns, peer{p, s}})
		s.peers[*joined] = p
		return nil
	})
}

//export mlr_peer_follow
func mlr_peer_follow(h C.mlr_peer, id C.uint64_t) C.mlr_status {
	return with(peers, h, arguments{}, func(p peer) error { return p.Follow(uint64(id)) })
}

//export mlr_peer_set_relevant
func mlr_peer_set_relevant(h C.mlr_peer, ids *C.const_id, count C.int32_t) C.mlr_status {
	var args arguments
	relevant := args.ids(ids, count)
	return with(peers, h, args, func(p peer) error {
		p.SetRelevant(relevant)
		return nil
	})
}

//export mlr_peer_stats
func mlr_peer_stats(h C.mlr_peer, stats *C.mlr_stats) C.mlr_status {
	var args arguments
	output(&args, "stats", stats)
	return with(peers, h, args, func(p peer) error {
		s := p.Stats()
		*stats = C.mlr_stats{
			packets: C.int64_t(s.Packets), updates: C.int64_t(s.Updates),
			payload: C.int64_t(s.Payload), bytes: C.int64_t(s.Bytes),
		}
		return nil
	})
}
