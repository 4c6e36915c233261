package main

// #include "exports.h"
import "C"

import "github.com/mlreckon/mlreckon/predictor"

// A learner has a lock of its own.
var learners = newTable[*predictor.Learner](learnerKind)

//export mlr_learner_new
func mlr_learner_new(h *C.mlr_learner) C.mlr_status {
	return create(learners, h, arguments{}, func() (*predictor.Learner, error) { return new(predictor.Learner), nil })
}

//export mlr_sender_model
func mlr_sender_model(h C.mlr_sender, model *C.mlr_model) C.mlr_status {
	var args arguments
	output(&args, "model", model)
	return with(senders, h, args, func(s *sender) error {
		if m := s.Model(); m != nil {
			*model = models.add(m)
		}
		return nil
	})
}
