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
	Axes                                                 string
	Planar                                               *bool
	Tick, Heartbeat, Rate, TeleportSpeed, InterestRadius float64
	MaxNear, MTU                                         int
	NoLearning, NoChecksum                               bool
	Learner                                              int32 // a handle, or 0
}

var axesByName = map[string]predictor.Axes{
	"z-up": predictor.ZUp, "unity": predictor.Unity, "godot": predictor.Godot, "unreal": predictor.Unreal,
}

func parseOptions(text []byte) (*options, error) {
	o := &options{Axes: "z-up"}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(o); err != nil {
		return nil, fmt.Errorf("options: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, known := axesByName[o.Axes]; !known {
		return nil, fmt.Errorf("options: the axes must be z-up, unity, godot or unreal, not %q", o.Axes)
	}
	return o, nil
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
	cfg.Axes = axesByName[o.Axes]
	cfg.NoLearning = o.NoLearning
	cfg.NoChecksum = o.NoChecksum
	cfg.Learner = learners[o.Learner]
	return cfg, err
}
