package main

// #include "exports.h"
import "C"

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// An entityArray is the caller's entities, with a row of values for each.
type entityArray struct {
	entities []C.mlr_entity
	values   []float64
	stride   int
}

func (a *arguments) entities(entities *C.mlr_entity, count C.int32_t, values *C.double, stride C.int32_t) entityArray {
	size := int64(count) * int64(stride)
	if stride < 0 || size > math.MaxInt32 {
		a.refuse("the stride is %d, for %d entities", stride, count)
		return entityArray{}
	}
	return entityArray{array(a, "entities", entities, count), array(a, "values", (*float64)(values), C.int32_t(size)), int(stride)}
}

// set stores an entity at index i, if there is room for that many.
func (a entityArray) set(i int, e *wire.Entity) error {
	if len(e.Values) > a.stride {
		return fmt.Errorf("the stride is %d, and class %d has %d values", a.stride, e.Class, len(e.Values))
	}
	if i < len(a.entities) {
		a.entities[i] = cEntity(e)
		copy(a.values[i*a.stride:], e.Values)
	}
	return nil
}

func cEntity(e *wire.Entity) C.mlr_entity {
	q := e.Rotation
	return C.mlr_entity{
		id: C.uint64_t(e.ID), class_index: C.int32_t(e.Class),
		position: cVec(e.Pos), velocity: cVec(e.Vel), facing: C.double(e.Facing),
		rotation: C.mlr_quaternion{C.double(q.X), C.double(q.Y), C.double(q.Z), C.double(q.W)},
	}
}

//export mlr_sender_tick_entities
func mlr_sender_tick_entities(
	h C.mlr_sender, micros C.int64_t, entities *C.const_entity, count C.int32_t, values *C.const_double, stride C.int32_t,
) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	batch := args.entities(entities, count, values, stride)
	return with(senders, h, args, func(s *sender) error { return s.Tick(now, s.convertEntities(batch)) })
}

// convertEntities leaves it to the tick to report an unknown class, or too few values.
func (s *sender) convertEntities(batch entityArray) []predictor.Observation {
	s.observations = s.observations[:0]
	s.values = append(s.values[:0], batch.values...)
	for i := range batch.entities {
		e := &batch.entities[i]
		o := predictor.Observation{
			ID: uint64(e.id), Class: int(e.class_index), Pos: goVec(e.position), Facing: float64(e.facing),
			Vel: goVec(e.velocity), HasVel: e.flags&C.MLR_HAS_VELOCITY != 0, Teleported: e.flags&C.MLR_TELEPORTED != 0,
		}
		q := &o.Rotation
		q.X, q.Y, q.Z, q.W = float64(e.rotation.x), float64(e.rotation.y), float64(e.rotation.z), float64(e.rotation.w)
		if o.Class >= 0 && o.Class < len(s.valueCounts) {
			o.Values = s.values[i*batch.stride:][:min(s.valueCounts[o.Class], batch.stride)]
		}
		s.observations = append(s.observations, o)
	}
	return s.observations
}

func viewBytes(view *C.mlr_view) []byte {
	return unsafe.Slice((*byte)(&view.bytes[0]), len(view.bytes))
}

//export mlr_receiver_entities
func mlr_receiver_entities(
	h C.mlr_receiver, micros C.int64_t, view *C.mlr_view,
	entities *C.mlr_entity, capacity C.int32_t, values *C.double, stride C.int32_t, count *C.int32_t,
) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	room := args.entities(entities, capacity, values, stride)
	output(&args, "view", view)
	output(&args, "count", count)
	return with(receivers, h, args, func(r *receiver) error {
		v := r.View(now)
		if _, err := v.AppendBinary(viewBytes(view)[:0]); err != nil {
			return err
		}
		n := 0
		for range r.Entities(v, &r.entity) {
			if err := room.set(n, &r.entity); err != nil {
				return err
			}
			n++
		}
		return needs("entities", n, len(room.entities), count)
	})
}

//export mlr_receiver_newest
func mlr_receiver_newest(
	h C.mlr_receiver, id C.uint64_t, micros *C.int64_t, entity *C.mlr_entity, values *C.double, stride C.int32_t, known *C.int32_t,
) C.mlr_status {
	var args arguments
	output(&args, "time_us", micros)
	output(&args, "entity", entity)
	output(&args, "known", known)
	room := args.entities(entity, 1, values, stride)
	return with(receivers, h, args, func(r *receiver) error {
		sent, ok := r.Newest(uint64(id), &r.entity)
		if !ok {
			return nil
		}
		if err := room.set(0, &r.entity); err != nil {
			return err
		}
		*micros = cMicros(sent)
		*known = 1
		return nil
	})
}

//export mlr_peer_rewind
func mlr_peer_rewind(
	h C.mlr_peer, view *C.const_view, ids *C.const_id, idCount C.int32_t,
	entities *C.mlr_entity, values *C.double, stride C.int32_t, count *C.int32_t,
) C.mlr_status {
	var args arguments
	asked := args.ids(ids, idCount)
	room := args.entities(entities, idCount, values, stride)
	required(&args, "view", view)
	output(&args, "count", count)
	return withPeer(h, args, func(p *peer) error {
		var v wire.View
		if err := v.UnmarshalBinary(viewBytes(view)); err != nil {
			return err
		}
		for _, id := range asked {
			if !p.Rewind(v, id, &p.entity) {
				continue
			}
			if err := room.set(int(*count), &p.entity); err != nil {
				return err
			}
			*count++
		}
		return nil
	})
}
