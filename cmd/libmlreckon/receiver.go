package main

// #include "exports.h"
import "C"

import "github.com/mlreckon/mlreckon/predictor/wire"

var receivers = newTable[shared[*receiver]](receiverKind)

type receiver struct {
	*wire.Receiver
	entity wire.Entity
}

//export mlr_receiver_new
func mlr_receiver_new(options *C.const_receiver_options, h *C.mlr_receiver) C.mlr_status {
	var args arguments
	opts := args.receiverOptions(options)
	return create(receivers, h, args, func() (shared[*receiver], error) {
		return share(&receiver{Receiver: wire.NewReceiver(opts)}), nil
	})
}

func (a *arguments) receiverOptions(options *C.const_receiver_options) wire.ReceiverOptions {
	if options == nil {
		return wire.ReceiverOptions{}
	}
	o := readSized(a, "options", options)
	return wire.ReceiverOptions{
		ViewDelay:    a.span("view_delay_us", o.view_delay_us),
		Smoothing:    a.span("smoothing_us", o.smoothing_us),
		MaxViewDelay: a.span("max_view_delay_us", o.max_view_delay_us),
	}
}

//export mlr_receiver_add_model
func mlr_receiver_add_model(h C.mlr_receiver, data *C.const_byte, size C.int32_t, id *C.uint32_t) C.mlr_status {
	var args arguments
	file := args.bytes("bytes", data, size)
	output(&args, "model_id", id)
	return with(receivers, h, args, func(r *receiver) error {
		added, err := r.AddModel(file)
		*id = C.uint32_t(added)
		return coded(C.MLR_ERR_MODEL, err)
	})
}

//export mlr_receiver_apply
func mlr_receiver_apply(h C.mlr_receiver, micros C.int64_t, packet *C.const_byte, size C.int32_t) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	data := args.bytes("packet", packet, size)
	return with(receivers, h, args, func(r *receiver) error { return coded(C.MLR_ERR_PACKET, r.Apply(now, data)) })
}

//export mlr_receiver_ack
func mlr_receiver_ack(h C.mlr_receiver, micros C.int64_t, buffer *C.uint8_t, capacity C.int32_t, size *C.int32_t) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	room := args.bytes("buffer", buffer, capacity)
	output(&args, "size", size)
	return with(receivers, h, args, func(r *receiver) error {
		// An ack is written once, so the room is checked first.
		if len(room) < C.MLR_MAX_ACK {
			return failf(C.MLR_ERR_SHORT_BUFFER, "buffer has room for %d, and needs MLR_MAX_ACK, which is %d", len(room), C.MLR_MAX_ACK)
		}
		return needs("buffer", len(r.AppendAck(room[:0], now)), len(room), size)
	})
}

//export mlr_receiver_poses
func mlr_receiver_poses(h C.mlr_receiver, micros C.int64_t, poses *C.mlr_pose, capacity C.int32_t, count *C.int32_t) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	room := array(&args, "poses", poses, capacity)
	output(&args, "count", count)
	return with(receivers, h, args, func(r *receiver) error {
		n := 0
		for id, pose := range r.All(now) {
			if n < len(room) {
				room[n] = cPose(id, pose)
			}
			n++
		}
		return needs("poses", n, len(room), count)
	})
}

//export mlr_receiver_pose
func mlr_receiver_pose(h C.mlr_receiver, micros C.int64_t, id C.uint64_t, pose *C.mlr_pose, known *C.int32_t) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	output(&args, "pose", pose)
	output(&args, "known", known)
	return with(receivers, h, args, func(r *receiver) error {
		found, ok := r.At(uint64(id), now)
		*pose = cPose(uint64(id), found)
		*known = cBool(ok)
		return nil
	})
}

//export mlr_receiver_dashboard
func mlr_receiver_dashboard(h C.mlr_receiver, micros C.int64_t, figures *C.mlr_receiver_figures) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	out := outputSized(&args, "figures", figures)
	return with(receivers, h, args, func(r *receiver) error {
		s := r.Stats(now)
		out.set(C.mlr_receiver_figures{
			packets: C.int64_t(s.Packets), bytes: C.int64_t(s.Bytes), round_trip_us: cMicros(s.RoundTrip), loss: C.double(s.Loss),
			view_delay_us: cMicros(s.ViewDelay), stalls: C.int64_t(s.Stalls), stalled: cBool(s.Stalled),
			backlog: C.int32_t(s.Backlog), over_delta: C.double(s.OverDelta),
		})
		return nil
	})
}

func cPose(id uint64, pose wire.Pose) C.mlr_pose {
	return C.mlr_pose{id: C.uint64_t(id), position: cVec(pose.Pos), facing: C.double(pose.Facing)}
}
