package main

// #include "exports.h"
import "C"

import (
	"cmp"

	"github.com/mlreckon/mlreckon/predictor"
)

//export mlr_config_defaults
func mlr_config_defaults(model C.mlr_model, config *C.mlr_config) C.mlr_status {
	return guard(func() error {
		var args arguments
		out := outputSized(&args, "config", config)
		m, err := models.optional(model)
		if err := cmp.Or(err, args.err); err != nil {
			return err
		}
		var cfg predictor.Config
		if m != nil {
			cfg = m.Config()
		}
		out.set(C.mlr_config{
			model:           model,
			threshold:       C.double(cfg.Threshold),
			tick_us:         cMicros(cfg.Tick),
			heartbeat_us:    cMicros(cmp.Or(cfg.Heartbeat, predictor.DefaultHeartbeat)),
			lookahead_us:    cMicros(cfg.Lookahead),
			angle_threshold: C.double(cfg.AngleThreshold),
			rate:            C.double(cfg.Rate),
			teleport_speed:  C.double(cfg.TeleportSpeed),
			max_near:        predictor.DefaultMaxNear,
			mtu:             predictor.DefaultMTU,
			planar:          cBool(cfg.Planar),
		})
		return nil
	})
}

func (a *arguments) config(config *C.const_config) predictor.Config {
	c := readSized(a, "config", config)
	model, err := models.optional(c.model)
	a.err = cmp.Or(a.err, err)
	learner, err := learners.optional(c.learner)
	a.err = cmp.Or(a.err, err)
	if c.axes < C.MLR_Z_UP || c.axes > C.MLR_UNREAL {
		a.refuse("axes is %d, and must be from MLR_Z_UP to MLR_UNREAL", c.axes)
	}
	return predictor.Config{
		Model:          model,
		Threshold:      float64(c.threshold),
		Tick:           a.duration("tick_us", c.tick_us),
		Heartbeat:      a.duration("heartbeat_us", c.heartbeat_us),
		Lookahead:      a.duration("lookahead_us", c.lookahead_us),
		AngleThreshold: float64(c.angle_threshold),
		Rate:           float64(c.rate),
		TeleportSpeed:  float64(c.teleport_speed),
		InterestRadius: float64(c.interest_radius),
		MaxNear:        int(c.max_near),
		MTU:            int(c.mtu),
		Planar:         c.planar != 0,
		Learner:        learner,
		Axes:           predictor.Axes(c.axes),
		NoLearning:     c.no_learning != 0,
		NoChecksum:     c.no_checksum != 0,
	}
}
