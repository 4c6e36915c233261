package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// options is SenderOptions in the npm package. Its times are milliseconds.
type options struct {
	Fields                                               string
	Classes                                              []predictor.Class
	Planar                                               *bool
	Tick, Heartbeat, Rate, TeleportSpeed, InterestRadius float64
	MaxNear, MTU                                         int
}

// config lays the options over what a model, if there is one, was trained for.
func (o *options) config(model *predictor.Model) (cfg predictor.Config, err error) {
	if model != nil {
		cfg = model.Config()
	}
	switch {
	case o.Fields != "" && o.Classes != nil:
		return cfg, errors.New("give fields or classes, not both")
	case o.Fields != "":
		cfg.Classes = make([]predictor.Class, 1)
		cfg.Classes[0].Fields, err = predictor.ParseFields(o.Fields)
	case len(o.Classes) > 0:
		cfg.Classes = o.Classes
	case len(cfg.Classes) == 0:
		return cfg, errors.New("a sender needs fields, classes or an entropy model")
	}
	if o.Planar != nil {
		cfg.Planar = *o.Planar
	}
	cfg.Tick = cmp.Or(trace.Duration(o.Tick/1000), cfg.Tick)
	cfg.Heartbeat = cmp.Or(trace.Duration(o.Heartbeat/1000), cfg.Heartbeat)
	cfg.Rate = cmp.Or(o.Rate, cfg.Rate)
	cfg.TeleportSpeed = cmp.Or(o.TeleportSpeed, cfg.TeleportSpeed)
	cfg.InterestRadius = o.InterestRadius
	cfg.MaxNear = o.MaxNear
	cfg.MTU = o.MTU
	return cfg, err
}

// readModel reads a model file, or returns nil if the size is negative.
func readModel(at, size int32) (*predictor.Model, error) {
	if size < 0 {
		return nil, nil
	}
	return predictor.Read(bytes.NewReader(buffer[at : at+size]))
}

// NewSender takes options as JSON, and then a model file unless its size is negative.
//
//go:wasmexport newSender
func NewSender(handle, optionsSize, modelSize int32) int32 {
	var o options
	decoder := json.NewDecoder(bytes.NewReader(buffer[:optionsSize]))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		return reply(nil, fmt.Errorf("options: %s", strings.TrimPrefix(err.Error(), "json: ")))
	}
	model, err := readModel(optionsSize, modelSize)
	if err != nil {
		return reply(nil, err)
	}
	cfg, err := o.config(model)
	if err != nil {
		return reply(nil, err)
	}
	sender, err := predictor.NewSender(cfg)
	if err == nil {
		senders[handle] = sender
	}
	return reply(nil, err)
}

// SetModel takes a model file, or a negative size for delta.
//
//go:wasmexport setModel
func SetModel(sender, size int32) int32 {
	return senders.tell(sender, func(s *predictor.Sender) error {
		model, err := readModel(0, size)
		if err != nil {
			return err
		}
		return s.SetModel(model)
	})
}

// Tick takes the observations, each as an entity's record.
//
//go:wasmexport tick
func Tick(sender int32, now float64, size int32) int32 {
	return senders.tell(sender, func(s *predictor.Sender) error { return s.Tick(duration(now), observed.read(buffer[:size])) })
}

// Remove ends an entity's life.
//
//go:wasmexport remove
func Remove(sender int32, id uint64) int32 {
	return senders.tell(sender, func(s *predictor.Sender) error {
		s.Remove(id)
		return nil
	})
}

// Join adds a peer.
//
//go:wasmexport join
func Join(sender, peer int32, reliable bool) int32 {
	return senders.tell(sender, func(s *predictor.Sender) error {
		if reliable {
			peers[peer] = s.JoinReliable()
		} else {
			peers[peer] = s.Join()
		}
		return nil
	})
}
