package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/bench/split"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/train"
)

func init() {
	register("snapshots", "entropy beside delta, fitted code lengths, zstd and @colyseus/schema", compareSnapshots)
}

// A codec is the measures of one way to send a match: seconds for a snapshot, and bits for an avatar in one.
type codec struct {
	Encode, Decode, Bits float64
}

func compareSnapshots(ctx context.Context, s *setup) ([]result, error) {
	fit, test, model, err := prepareMatches(ctx, s)
	if err != nil {
		return nil, err
	}
	ours, err := measureSender(test, model)
	if err != nil {
		return nil, err
	}
	note := fmt.Sprintf("Snapshots carry %s of %.0f avatars, each against the one before, and sizes are for an avatar. "+
		"Times are CPU time, and only ours include rounding, framing and a checksum.", sim.Describe(test.config.Classes), test.rows()/float64(len(test.ticks)))
	var results []result
	add := func(peer string, theirs codec, target float64) {
		results = append(results,
			result{"Encode a snapshot with entropy", peer, measurement{Seconds: ours.Encode, Bits: ours.Bits}, measurement{Seconds: theirs.Encode, Bits: theirs.Bits}, target, note},
			result{"Decode it", peer, measurement{Seconds: ours.Decode}, measurement{Seconds: theirs.Decode}, target, ""})
	}

	deltaModel, err := predictor.Baseline("delta")
	if err != nil {
		return nil, err
	}
	delta, err := measureSender(test, deltaModel)
	if err != nil {
		return nil, err
	}
	add("our delta", delta, 0.5)
	delta.Bits -= bitsSavedByFitting(fit, test) / test.rows()
	add("delta with fitted code lengths", delta, 0)
	results[len(results)-1].note = "Fitted code lengths change only a table, so that size is summed from the lengths, and the times are delta's."

	for order, name := range []string{"zstd of differences", "zstd of second differences"} {
		theirs, err := measureZstd(fit, test, order == 1)
		if err != nil {
			return results, err
		}
		add(name, theirs, 0)
	}
	for _, kind := range colyseusTypes {
		theirs, err := measureColyseus(ctx, s, test, kind)
		if err != nil {
			return results, err
		}
		add("@colyseus/schema, as "+kind, theirs, 0)
	}
	return results, nil
}

// prepareMatches trains entropy on three quarters of the traces, and makes a match of those and another of the rest.
func prepareMatches(ctx context.Context, s *setup) (fit, test *match, model *predictor.Model, err error) {
	fitted, held, err := split.Sources(ctx, s.sources)
	if err != nil {
		return nil, nil, nil, err
	}
	trained, err := train.Run(ctx, fitted, train.Options{Models: []string{"entropy"}})
	if err != nil {
		return nil, nil, nil, err
	}
	model = trained.Models[slices.Index(train.Names(trained.Models), "entropy")]
	fit, fitErr := fillServer(ctx, fitted, model.Config())
	test, testErr := fillServer(ctx, held, model.Config())
	return fit, test, model, errors.Join(fitErr, testErr)
}

// measureSender sends a match to one receiver over a reliable link.
func measureSender(m *match, model *predictor.Model) (c codec, err error) {
	// A receiver for each run, since reading a model is no part of decoding.
	var receivers []*wire.Receiver
	var modelID uint32
	for range maxRuns {
		r := wire.NewReceiver(wire.ReceiverOptions{})
		receivers = append(receivers, r)
		if file := model.ClientFile(); file != nil {
			modelID, err = r.AddModel(file)
			if err != nil {
				return c, err
			}
		}
	}
	var sent stream
	c.Encode, err = leastCPU(func() error { return sent.encode(m, model, modelID) })
	if err != nil {
		return c, err
	}
	c.Decode, err = leastCPU(func() error {
		r := receivers[0]
		receivers = receivers[1:]
		return sent.replay(r)
	})
	ticks := float64(len(m.ticks))
	return codec{c.Encode / ticks, c.Decode / ticks, 8 * float64(sent.payload) / m.rows()}, err
}

// A stream is the packets that a sender made of a match.
type stream struct {
	bytes   []byte
	packets []streamPacket
	payload int64
}

type streamPacket struct {
	at       time.Duration
	from, to int
}

func (s *stream) encode(m *match, model *predictor.Model, modelID uint32) error {
	cfg := m.config
	cfg.Model = model
	cfg.NoLearning = true // the codec is timed, and not the first fits
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		return err
	}
	peer := sender.JoinReliable()
	peer.SetClientModel(modelID)
	s.bytes = s.bytes[:0]
	s.packets = s.packets[:0]
	for i, tick := range m.ticks {
		for _, id := range tick.Gone {
			sender.Remove(id)
		}
		now := time.Duration(i) * cfg.Tick
		if err := sender.Tick(now, tick.observations); err != nil {
			return err
		}
		for {
			from := len(s.bytes)
			s.bytes = peer.AppendPacket(s.bytes, math.MaxInt)
			if len(s.bytes) == from {
				break
			}
			s.packets = append(s.packets, streamPacket{now, from, len(s.bytes)})
		}
	}
	s.payload = peer.Stats().Payload
	return nil
}

func (s *stream) replay(r *wire.Receiver) error {
	for _, p := range s.packets {
		if err := r.Apply(p.at, s.bytes[p.from:p.to]); err != nil {
			return err
		}
	}
	return nil
}
