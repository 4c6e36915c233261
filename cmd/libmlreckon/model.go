package main

// #include "exports.h"
import "C"

import (
	"bytes"
	"cmp"

	"github.com/mlreckon/mlreckon/predictor"
)

// A model never changes, so it needs no lock.
var models = newTable[*predictor.Model](modelKind)

func loaded(m *predictor.Model, err error) (*predictor.Model, error) {
	return m, coded(C.MLR_ERR_MODEL, err)
}

//export mlr_model_load
func mlr_model_load(path *C.const_char, model *C.mlr_model) C.mlr_status {
	var args arguments
	name := args.text("path", path)
	return create(models, model, args, func() (*predictor.Model, error) { return loaded(predictor.Load(name)) })
}

//export mlr_model_read
func mlr_model_read(data *C.const_byte, size C.int32_t, model *C.mlr_model) C.mlr_status {
	var args arguments
	file := bytes.NewReader(args.bytes("bytes", data, size))
	return create(models, model, args, func() (*predictor.Model, error) { return loaded(predictor.Read(file)) })
}

//export mlr_model_baseline
func mlr_model_baseline(name *C.const_char, model *C.mlr_model) C.mlr_status {
	var args arguments
	baseline := args.text("name", name)
	return create(models, model, args, func() (*predictor.Model, error) { return loaded(predictor.Baseline(baseline)) })
}

//export mlr_model_client_file
func mlr_model_client_file(h C.mlr_model, buffer *C.uint8_t, capacity C.int32_t, size *C.int32_t) C.mlr_status {
	var args arguments
	room := args.bytes("buffer", buffer, capacity)
	output(&args, "size", size)
	return lookUp(models, h, args, func(m *predictor.Model) error {
		file := m.ClientFile()
		copy(room, file)
		return needs("buffer", len(file), len(room), size)
	})
}

// optionalModel returns nil for the handle 0.
func optionalModel(h C.mlr_model) (*predictor.Model, error) {
	if h == 0 {
		return nil, nil
	}
	return models.get(h)
}

//export mlr_config_defaults
func mlr_config_defaults(model C.mlr_model, config *C.mlr_config) C.mlr_status {
	return guard(func() error {
		var args arguments
		out := outputSized(&args, "config", config)
		m, err := optionalModel(model)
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
	model, err := optionalModel(c.model)
	a.err = cmp.Or(a.err, err)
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
	}
}
