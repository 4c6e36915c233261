package main

// #include "exports.h"
import "C"

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
)

// An observer is a sender or an advisor.
type observer interface {
	Tick(now time.Duration, observations []predictor.Observation) error
	Remove(id uint64)
	convert(batch []C.const_observation) []predictor.Observation
}

// A converter keeps the memory for one tick's observations in Go's layout.
type converter struct {
	observations []predictor.Observation
	values       []float64 // a copy, since the observations outlive the call
}

func (c *converter) convert(batch []C.const_observation) []predictor.Observation {
	c.observations = c.observations[:0]
	for i := range batch {
		o := &batch[i]
		facing := math.NaN()
		if o.flags&C.MLR_HAS_FACING != 0 {
			facing = float64(o.facing)
		}
		c.observations = append(c.observations, predictor.Observation{
			ID: uint64(o.id), Pos: goVec(o.position), Facing: facing,
			Vel: goVec(o.velocity), HasVel: o.flags&C.MLR_HAS_VELOCITY != 0,
			Teleported: o.flags&C.MLR_TELEPORTED != 0,
		})
	}
	return c.observations
}

func tick[T observer](t *table[shared[T]], h C.mlr_handle, micros C.int64_t, observations *C.const_observation, count C.int32_t) C.mlr_status {
	var args arguments
	now := args.duration("now_us", micros)
	batch := array(&args, "observations", observations, count)
	return with(t, h, args, func(o T) error { return o.Tick(now, o.convert(batch)) })
}

func remove[T observer](t *table[shared[T]], h C.mlr_handle, ids *C.const_id, count C.int32_t) C.mlr_status {
	var args arguments
	gone := args.ids(ids, count)
	return with(t, h, args, func(o T) error {
		for _, id := range gone {
			o.Remove(id)
		}
		return nil
	})
}
