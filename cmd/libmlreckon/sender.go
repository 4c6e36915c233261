package main

// #include "exports.h"
import "C"

import (
	"cmp"

	"github.com/mlreckon/mlreckon/predictor"
)

var senders = newTable[shared[*sender]](senderKind)

type sender struct {
	*predictor.Sender
	converter
	lock        *objectLock
	peers       map[C.mlr_peer]*peer // nil once freed
	mtu         int
	valueCounts []int // of each class
}

//export mlr_sender_new
func mlr_sender_new(config *C.const_config, h *C.mlr_sender) C.mlr_status {
	var args arguments
	cfg := args.config(config)
	if cfg.Model != nil {
		cfg.Classes = cfg.Model.Config().Classes
	}
	return create(senders, h, args, func() (shared[*sender], error) { return newSender(cfg) })
}

//export mlr_sender_new_snapshots
func mlr_sender_new_snapshots(config *C.const_config, classes *C.const_class, count C.int32_t, h *C.mlr_sender) C.mlr_status {
	var args arguments
	cfg := args.config(config)
	cfg.Classes = args.classes(classes, count)
	return create(senders, h, args, func() (shared[*sender], error) { return newSender(cfg) })
}

func newSender(cfg predictor.Config) (shared[*sender], error) {
	inner, err := predictor.NewSender(cfg)
	s := &sender{
		Sender: inner, lock: new(objectLock),
		peers: map[C.mlr_peer]*peer{}, mtu: cmp.Or(cfg.MTU, predictor.DefaultMTU),
	}
	for _, class := range cfg.Classes {
		s.valueCounts = append(s.valueCounts, valueCount(class.Fields))
	}
	return shared[*sender]{s.lock, s}, err
}

// freeSender works on a broken sender too, so it takes the mutex directly.
func freeSender(h C.mlr_sender) error {
	s, err := senders.remove(h)
	if err != nil {
		return err
	}
	s.lock.mu.Lock()
	defer s.lock.mu.Unlock()
	for p := range s.object.peers {
		_, _ = peers.remove(p) // another thread may just have freed it
	}
	s.object.peers = nil
	return nil
}

//export mlr_sender_set_model
func mlr_sender_set_model(h C.mlr_sender, model C.mlr_model) C.mlr_status {
	m, err := models.optional(model)
	return with(senders, h, arguments{err}, func(s *sender) error { return coded(C.MLR_ERR_MODEL, s.SetModel(m)) })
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
