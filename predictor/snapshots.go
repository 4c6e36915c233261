package predictor

import (
	"fmt"

	"github.com/mlreckon/mlreckon/internal/replication/recording"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
)

// A snapshotSender is the [replicator] of snapshots.
type snapshotSender struct {
	*snapshot.Sender
	learning
}

func newSnapshotSender(cfg Config) (*snapshotSender, error) {
	params, err := snapshotParams(cfg.Model)
	if err != nil {
		return nil, err
	}
	sender, err := snapshot.NewSender(snapshot.Options{
		Settings: cfg.Settings(), Classes: cfg.Classes, Axes: cfg.Axes,
		InterestRadius: cfg.InterestRadius, MaxNear: cfg.MaxNear, MTU: cfg.MTU,
		NoChecksum: cfg.NoChecksum, EngineDeltas: params.IsEngineDeltas(),
	})
	if err != nil {
		return nil, err
	}
	s := &snapshotSender{Sender: sender}
	if err := s.startLearning(cfg); err != nil {
		return nil, err
	}
	return s, s.setModel(cfg.Model)
}

// snapshotParams returns what a model holds for snapshots. With none, a sender learns.
func snapshotParams(m *Model) (*snapshot.Params, error) {
	if m == nil {
		return &snapshot.Params{Scheme: snapshot.Learning}, nil
	}
	params, ok := m.Params.(*snapshot.Params)
	if !ok {
		return nil, fmt.Errorf("model %s is for threshold updates, and a sender with Classes sends snapshots", m.Name)
	}
	if err := m.validate(); err != nil {
		return nil, fmt.Errorf("model %s: %w", m.Name, err)
	}
	return params, nil
}

func (s *snapshotSender) setModel(m *Model) error {
	params, err := snapshotParams(m)
	if err != nil {
		return err
	}
	if err := s.SetModel(params.Entropy, params.IsEngineDeltas()); err != nil {
		return fmt.Errorf("model %s: %w", m.Name, err)
	}
	s.learnBeside(m, params)
	return nil
}

func (s *snapshotSender) record(r *recording.Recorder) { s.SetRecorder(r) }
func (s *snapshotSender) join() stream                 { return s.Join() }
func (s *snapshotSender) Fallback() (int64, int64)     { return 0, 0 }

// Snapshots reports whether m codes snapshots, and not threshold updates.
func (m *Model) Snapshots() bool {
	_, ok := m.Params.(*snapshot.Params)
	return ok
}

// ClientFile returns what [wire.Receiver.AddModel] takes, or nil if m needs no model on the client.
func (m *Model) ClientFile() []byte {
	if coder, ok := m.Params.(*snapshot.Params); ok && coder.Entropy != nil {
		return coder.Entropy.Bytes()
	}
	return nil
}
