package main

import (
	"context"
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/bench/handwritten"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
)

// seed is that of the commands, so that "mlreckon sim" counts the same bytes.
const seed = 1

const handWritten = "hand-written"

// coders is in the order of the table's columns.
var coders = []string{handWritten, "delta", "chain", "entropy", "online"}

// traffic is bytes in whole packets, to the client and from it.
type traffic struct{ down, acks int64 }

// measure sends one world with each coder.
func (s *scenario) measure(ctx context.Context, entropy *predictor.Model, avatars int) (row, error) {
	test, err := s.test(ctx, avatars)
	if err != nil {
		return row{}, err
	}
	replay := sim.NewReplay(test.Trace)
	cfg := entropy.Config()
	cfg.Tick = replay.Tick(cfg)
	if err := entropy.Check(cfg); err != nil {
		return row{}, err
	}

	r := row{game: s.name, avatars: avatars, repeated: test.repeated, traffic: map[string]traffic{}}
	send := func(ctx context.Context, coder string) (traffic, error) {
		if coder != handWritten {
			return s.sendOurs(ctx, coder, cfg, replay)
		}
		sent, err := s.sendHandWritten(ctx, cfg, replay, avatars)
		r.ticks = sent.Ticks // every coder is fed the same ticks
		return traffic{sent.Bytes, sent.Acks}, err
	}
	err = parallel.Map(ctx, coders, send, func(t traffic) error {
		r.traffic[coders[len(r.traffic)]] = t
		return nil
	})
	if err != nil {
		return row{}, err
	}
	r.length = time.Duration(r.ticks) * cfg.Tick
	r.meanAvatars = float64(test.avatarSamples) / float64(r.ticks)
	return r, nil
}

func (s *scenario) sendHandWritten(ctx context.Context, cfg predictor.Config, test *sim.Replay, avatars int) (handwritten.Traffic, error) {
	training, err := s.tuning(ctx, avatars)
	if err != nil {
		return handwritten.Traffic{}, err
	}
	coder, err := handwritten.Tune(ctx, cfg, sim.NewReplay(training.Trace), s.link)
	if err != nil {
		return handwritten.Traffic{}, err
	}
	return coder.Run(ctx, test, s.link)
}

// sendOurs takes a configuration whose model is entropy. The client has that one from the start, and must be sent any other.
func (s *scenario) sendOurs(ctx context.Context, coder string, cfg predictor.Config, test *sim.Replay) (traffic, error) {
	network := sim.Network{Link: s.link, Seed: seed}
	if coder != "entropy" {
		model, err := predictor.Baseline(coder)
		if err != nil {
			return traffic{}, err
		}
		cfg.Model = model
		network.StreamModel = true
	}
	summary, err := test.Run(ctx, sim.Options{Config: cfg, Network: network})
	if err != nil {
		return traffic{}, fmt.Errorf("%s: %w", coder, err)
	}
	return traffic{summary.Wire, summary.Ack}, nil
}
