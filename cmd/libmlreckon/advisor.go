package main

// #include "exports.h"
import "C"

import "github.com/mlreckon/mlreckon/predictor"

var advisors = newTable[shared[*advisor]](advisorKind)

type advisor struct {
	*predictor.Advisor
	converter
}

//export mlr_advisor_new
func mlr_advisor_new(config *C.const_config, h *C.mlr_advisor) C.mlr_status {
	var args arguments
	cfg := args.config(config)
	return create(advisors, h, args, func() (shared[*advisor], error) {
		inner, err := predictor.NewAdvisor(cfg)
		return share(&advisor{Advisor: inner}), err
	})
}

//export mlr_advisor_tick
func mlr_advisor_tick(h C.mlr_advisor, now C.int64_t, observations *C.const_observation, count C.int32_t) C.mlr_status {
	return tick(advisors, h, now, observations, count)
}

//export mlr_advisor_remove
func mlr_advisor_remove(h C.mlr_advisor, ids *C.const_id, count C.int32_t) C.mlr_status {
	return remove(advisors, h, ids, count)
}

//export mlr_advisor_velocities
func mlr_advisor_velocities(h C.mlr_advisor, ids *C.const_id, count C.int32_t, advice *C.mlr_advice) C.mlr_status {
	var args arguments
	asked := args.ids(ids, count)
	answers := array(&args, "advice", advice, count)
	return with(advisors, h, args, func(v *advisor) error {
		for i, id := range asked {
			velocity, known := v.Velocity(id)
			answers[i] = C.mlr_advice{velocity: cVec(velocity), known: cBool(known)}
		}
		return nil
	})
}
