package main

import (
	"sync"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// warmUp plays a tiny match until it has learned a model and used it. V8 compiles each function
// when it is first called, and makes it fast only once it has run for a while. Without this, the
// game's own ticks would wait for both.
var warmUp = sync.OnceValue(func() error {
	const (
		tick           = 50 * time.Millisecond
		ticks, avatars = 400, 16
	)
	fields, err := predictor.ParseFields("pos=0.01,facing=1")
	if err != nil {
		return err
	}
	sender, err := predictor.NewSender(predictor.Config{Tick: tick, Classes: []predictor.Class{{Fields: fields}}, Learner: new(predictor.Learner)})
	if err != nil {
		return err
	}
	peer := sender.JoinReliable()
	observations := make([]predictor.Observation, avatars)
	var packet []byte
	for n := range ticks {
		for id := range observations {
			facing := float64(n*(id+1)) / 100
			observations[id] = predictor.Observation{ID: uint64(id), Pos: trace.Toward(facing), Facing: facing}
		}
		if err := sender.Tick(time.Duration(n)*tick, observations); err != nil {
			return err
		}
		packet = peer.AppendPacket(packet[:0], predictor.DefaultMTU)
	}
	return nil
})
