package main

// #include "exports.h"
import "C"

import (
	"errors"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

//export mlr_peer_send
func mlr_peer_send(h C.mlr_peer, data *C.const_byte, size C.int32_t) C.mlr_status {
	var args arguments
	message := args.bytes("message", data, size)
	return withPeer(h, args, func(p *peer) error { return codedBacklog(p.Send(message)) })
}

//export mlr_sender_broadcast
func mlr_sender_broadcast(h C.mlr_sender, id C.uint64_t, data *C.const_byte, size C.int32_t) C.mlr_status {
	var args arguments
	message := args.bytes("message", data, size)
	return with(senders, h, args, func(s *sender) error { return codedBacklog(s.Broadcast(uint64(id), message)) })
}

func codedBacklog(err error) error {
	if errors.Is(err, predictor.ErrBacklog) {
		return coded(C.MLR_ERR_BACKLOG, err)
	}
	return err
}

//export mlr_receiver_event
func mlr_receiver_event(h C.mlr_receiver, micros C.int64_t, event *C.mlr_event, buffer *C.uint8_t, capacity C.int32_t) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	out := outputSized(&args, "event", event)
	room := args.bytes("buffer", buffer, capacity)
	return with(receivers, h, args, func(r *receiver) error {
		// An event is given once, so the room is checked first.
		if len(room) < C.MLR_MAX_MESSAGE {
			return failf(C.MLR_ERR_SHORT_BUFFER, "buffer has room for %d, and needs MLR_MAX_MESSAGE, which is %d", len(room), C.MLR_MAX_MESSAGE)
		}
		for e := range r.Events(r.View(now)) {
			size := copy(room, e.Data)
			out.set(C.mlr_event{kind: C.int32_t(e.Kind), time_us: cMicros(e.Time), entity: r.entityOf(e), message_size: C.int32_t(size)})
			break
		}
		return nil
	})
}

// entityOf draws an entity as it appeared, since it may be gone by the frame's own view.
func (r *receiver) entityOf(e wire.Event) C.mlr_entity {
	if e.Kind == wire.Appeared && r.Draw(wire.View{Time: e.Time}, e.ID, &r.entity) {
		return cEntity(&r.entity)
	}
	return C.mlr_entity{id: C.uint64_t(e.ID), class_index: C.int32_t(e.Class)}
}
