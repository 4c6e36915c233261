package main

import (
	"bytes"

	"github.com/mlreckon/mlreckon/predictor"
)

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
	o, err := parseOptions(buffer[:optionsSize])
	if err != nil {
		return reply(nil, err)
	}
	model, err := readModel(optionsSize, modelSize)
	if err != nil {
		return reply(nil, err)
	}
	cfg, err := o.config(model)
	if err != nil {
		return reply(nil, err)
	}
	if !cfg.NoLearning {
		if err := warmUp(); err != nil {
			return reply(nil, err)
		}
	}
	sender, err := predictor.NewSender(cfg)
	if err == nil {
		senders[handle] = sender
	}
	return reply(nil, err)
}

// NewLearner makes a learner for senders to share.
//
//go:wasmexport newLearner
func NewLearner(handle int32) { learners[handle] = new(predictor.Learner) }

// Model returns the file of a sender's best model, or nothing if it has none.
//
//go:wasmexport model
func Model(sender int32) int32 {
	return senders.ask(sender, func(s *predictor.Sender) ([]byte, error) {
		model := s.Model()
		if model == nil {
			return nil, nil
		}
		file := bytes.NewBuffer(buffer[:0])
		_, err := model.WriteTo(file)
		return file.Bytes(), err
	})
}

// SetModel takes a model file, or a negative size for none.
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

// Broadcast takes a message for the peers that see an entity.
//
//go:wasmexport broadcast
func Broadcast(sender int32, id uint64, size int32) int32 {
	return senders.tell(sender, func(s *predictor.Sender) error { return s.Broadcast(id, buffer[:size]) })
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
