package predictor

import "errors"

// SetModel replaces the model of a running sender. No client is dropped. Nil
// stands for delta. After an error the sender is as it was.
func (s *Sender) SetModel(m *Model) error {
	if s.snapshots != nil {
		return s.setSnapshotModel(m)
	}
	return errors.New("only a sender of snapshots can change its model")
}
